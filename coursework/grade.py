"""The grade command, step by step."""

from pathlib import Path

from coursework.intake.submissions import find
from coursework.intake.uploads import is_alone
from coursework.marks import edits, form, roster, sheets
from coursework.marks.grades import Grade, answer_hashes, grade_of
from coursework.marks.log import Log, locked
from coursework.marks.older import Older
from coursework.options import Options
from coursework.problem_set import SETS, ProblemSet
from coursework.reports import account, exports, folder, gradebook
from coursework.running.batch import Batch, Work
from coursework.running.sandbox import Sandbox, choose


def _take_marks(
    log: Log, problem_set: ProblemSet, works: list[Work], older: Older
) -> tuple[list[Grade], account.Lists]:
    """Put the sheets' rows in the log, and only then write the form afresh."""
    hashes = {w.submission.code: answer_hashes(log, problem_set, w) for w in works}
    rows = sheets.read(log.out)
    submitted = edits.parse(older.rows(rows), problem_set, older.names)
    to_report = edits.submit(log, submitted, hashes)
    older.adopt(hashes)
    log.save()
    grades = [grade_of(log, problem_set, w, hashes[w.submission.code]) for w in works]
    form.write(log, grades, rows)
    unused = account.unused(to_report, grades)
    return grades, {"unused": unused, "unread": sheets.unread(log.out)}


def grade(problem_set: ProblemSet, handed_in: Path, options: Options) -> str:
    """Grade a folder, a zip or one notebook, and return an account of the run."""
    out, team = options.out, options.markers
    private = [SETS, SETS.parents[1], Path.cwd(), problem_set.path, handed_in, out]
    sandbox = choose(options.sandbox, private) if options.isolate else Sandbox()
    given, passed_over = find(handed_in, problem_set, out, options.names)
    with locked(out, problem_set.name) as log:
        # Check all the input before anything is run or saved.
        members, lists = roster.join(log, given, is_alone(handed_in), options.remove)
        older = Older(log, members, options.remove)
        edits.parse(older.rows(sheets.read(out)), problem_set, older.names)
        if options.gradebook:
            export = exports.read(options.gradebook, problem_set, options.column)
            rows = gradebook.match(log, export, members)

        batch = Batch(problem_set, out / "state" / "results", options.limits, sandbox)
        works, ran = batch.run(members, options.jobs)
        # The sheets are read again, since marking may have gone on meanwhile.
        grades, about_sheets = _take_marks(log, problem_set, works, older)
        roster.store(members, out)

        lists |= about_sheets | account.of_grades(log, grades)
        lists["passed over"] = [str(note) for note in passed_over]
        lists["to mark"] = folder.write_marking(log, problem_set, grades, team, older)
        lists["by hand"] = folder.write_feedback(out, problem_set, grades)
        if options.gradebook:
            lists |= gradebook.write(log, export, rows, grades, options.replace)
        elif log.facts["exported"]:  # it would be out of date
            (out / gradebook.NAME).unlink(missing_ok=True)
        folder.write_overview(log, problem_set, grades, account.ordered(lists))
        log.save()
    return account.text(lists, grades, ran, out)
