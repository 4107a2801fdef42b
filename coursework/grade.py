"""The grade command, step by step."""

from pathlib import Path

from coursework.intake.submissions import find
from coursework.intake.uploads import is_alone
from coursework.marks import edits, roster, sheets
from coursework.marks.grades import Grade, answer_hashes
from coursework.marks.log import WORK, Log, locked
from coursework.marks.older import Older
from coursework.options import Options
from coursework.problem_set import SETS, ProblemSet
from coursework.reports import account, folder, gradebook, marking, overview, tables
from coursework.reports.exports import Export
from coursework.running.batch import Batch
from coursework.running.sandbox import Sandbox, choose


def grade(problem_set: ProblemSet, handed_in: Path, options: Options) -> str:
    """Grade a folder, a zip or one notebook, and return an account of the run."""
    out, export = options.out, None
    private = [SETS, SETS.parents[1], Path.cwd(), problem_set.path, handed_in, out]
    sandbox = choose(options.sandbox, private) if options.isolate else Sandbox()
    given, passed_over = find(handed_in, problem_set, out, options.names)
    with locked(out):
        # Check all the input before anything is run or saved.
        log = Log(out, problem_set.name)
        members, lists = roster.join(log, given, is_alone(handed_in), options.remove)
        older = Older(log, members, options.remove)
        edits.parse(older.upgrade(sheets.read(out)), problem_set, older.names)
        if unknown := set(options.replace) - {"all", *(m.student for m in members)}:
            raise ValueError(f"--replace {min(unknown)}: grades.csv has no such name")
        if options.gradebook:
            export = Export(options.gradebook, problem_set, options.column)
            rows = gradebook.match(log, export, members)

        batch = Batch(problem_set, out / "state" / "results", options.limits, sandbox)
        works, ran = batch.run(members, options.jobs)

        # Read the sheets again, since marking may have gone on meanwhile, and log them.
        hashes = {w.submission.code: answer_hashes(log, problem_set, w) for w in works}
        typed = sheets.read(out)
        new = edits.parse(older.upgrade(typed), problem_set, older.names)
        submitted = edits.submit(log, new, hashes)
        older.adopt(hashes)
        log.save()
        for member in members:
            member.store(out / WORK)

        grades = [Grade(log, problem_set, w, hashes[w.submission.code]) for w in works]
        tables.write_form(log, grades, typed, older.names)
        tables.write_grades(log, problem_set.points(), grades)
        tables.write_history(log, grades)
        lists |= account.lists(log, grades, submitted)
        lists["passed over"] = passed_over
        lists["to mark"] = marking.write(log, problem_set, grades, options.markers)
        lists["by hand"] = folder.hand_back(out, problem_set, grades)
        if export:
            lists |= gradebook.write(log, export, rows, grades, options.replace)
        elif log.facts["exported"]:  # it would be out of date
            (out / gradebook.NAME).unlink(missing_ok=True)
        overview.write(out, problem_set, grades, account.ordered(lists))
        log.save()
    return account.text(lists, grades, ran, out)
