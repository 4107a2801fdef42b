"""Add the markers' marks to what grading found, and write every report."""

from coursework import files
from coursework.intake.submissions import Submission
from coursework.options import Names, Options
from coursework.problem_set import ProblemSet
from coursework.reports import answers, folder, gradebook, overview, rubric, words
from coursework.reports.grades import Grade, automatic
from coursework.reports.ledger import PLACE, Ledger
from coursework.reports.marks import ADJUSTMENT, Mark, Marks
from coursework.running.batch import Graded, Work

WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def _number(submission: Submission, system: str) -> str:
    """Canvas's anonymous codes are no students' numbers, even if they are digits."""
    hidden = system == Names.CANVAS and submission.student.startswith("anon_")
    return submission.number if submission.system == system and not hidden else ""


class Reports:
    """Made before any notebook runs, so that a slip in a sheet is reported at once."""

    def __init__(
        self, problem_set: ProblemSet, submissions: list[Submission], options: Options
    ) -> None:
        self.problem_set, self.options, self.out = problem_set, options, options.out
        self.students = [submission.student for submission in submissions]
        self.questions = rubric.questions(problem_set)
        self.ledger = Ledger.load(self.out, problem_set.name)
        self.renamed = self.ledger.follow(submissions)
        self._read_marks()
        self.book, self.filled = None, self.out / "gradebook.csv"
        if export := options.gradebook:
            if self.filled.exists() and self.filled.samefile(export):
                raise ValueError(f"{export} would be overwritten: give it another name")
            most = sum(problem_set.points().values())
            self.book = gradebook.read(export, problem_set.name, options.column, most)
            self.numbers = {
                s.student: _number(s, self.book.system) for s in submissions
            }
            self.book.check(self.numbers)

    def _read_marks(self) -> Marks:
        return Marks(
            self.out,
            self.problem_set.name,
            self.students,
            self.problem_set.points(),
            trust_format_1=self.ledger.format_1,
            former=self.ledger.former,
        )

    def _warnings(self, marks: Marks) -> list[str]:
        warnings = list(marks.warnings)
        if marks.has_format_1 and not (self.out / PLACE).exists():
            warnings.append(
                f"a sheet in {self.out} does not name its set, and was taken to be "
                f"{self.problem_set.name}'s. If it is not, move it out and run again."
            )
        if vanished := self.ledger.vanished(marks, self.students):
            warnings.append(
                f"marks have gone from the sheets for {', '.join(vanished)}. Earlier "
                f"versions of them are in {self.out / 'marks-history'}."
            )
        if gone := sorted(set(self.ledger.digests) - set(self.students)):
            warnings.append(f"graded before, but not in this folder: {', '.join(gone)}")
        unread = [p for p in self.out.glob("marks*") if p.suffix in WORKBOOKS]
        for path in [*unread, *self.out.glob("marking/**/marks*.csv")]:
            warnings.append(f"{path} is not read: save it as a CSV file in {self.out}")
        if self.book:
            warnings += self.book.table.warnings
        elif self.filled.exists():
            warnings.append(f"{self.filled} is not brought up to date: add --gradebook")
        return warnings

    def _grade(self, work: Work, marks: Marks) -> Grade:
        submission, points = work.submission, self.problem_set.points()
        student, written = submission.student, [q.name for q in self.questions]
        given = {question: marks.of(student, question) for question in points}
        entry = self.book and self.book.roll.get(self.numbers[student])
        if entry and entry.late is not None:
            self.ledger.late[student] = entry.late
        named = submission.system == Names.CANVAS
        fingerprint = answers.fingerprint(submission, work.digest)
        self.ledger.widen(student, work.digest, fingerprint)
        return Grade(
            work,
            points,
            automatic(work, self.problem_set.points("test"), written),
            given,
            Mark() if ADJUSTMENT in points else marks.of(student, ADJUSTMENT),
            fingerprint,
            outdated=self.ledger.record(student, fingerprint, given),
            late=submission.late if named else self.ledger.late.get(student),
        )

    def write(self, graded: Graded) -> str:
        """Write the output folder, and return a summary for the instructor."""
        marks = self._read_marks()  # again, for marking may have gone on meanwhile
        warnings = [*map(words.say, graded.passed_over), *self._warnings(marks)]
        marks.keep_copies(self.out / "marks-history")
        marks.add_rows([(s, q.name) for q in self.questions for s in self.students])
        if not (self.out / PLACE).exists():
            self.ledger.format_1 = marks.has_format_1
        if self.options.markers is not None:
            self.ledger.choose_markers(list(self.options.markers), marks)
        changed = self.ledger.changed(marks, self.students)
        grades = [self._grade(work, marks) for work in graded.works]

        folder.write_grades(self.out, self.problem_set.points(), grades)
        left = folder.write_marking(
            self.out, self.questions, grades, marks, self.ledger
        )
        if by_hand := folder.write_feedback(self.out, self.problem_set.name, grades):
            warnings.append(
                "Canvas would give feedback the wrong ending, so feedback.zip leaves "
                f"out {', '.join(by_hand)}: attach theirs to a comment"
            )
        names = folder.page_names(self.students)
        page = overview.page(self.problem_set, self.questions, grades, names)
        files.write(self.out / "overview.html", page)
        lists = {"Late": [grade.student for grade in grades if grade.late]}
        lists["Renamed, with their marks"] = self.renamed
        lists["Marks changed since the last run"] = changed
        if self.book:
            scores = {grade.student: grade.final for grade in grades}
            text, others = self.book.fill(self.numbers, scores)
            files.write(self.filled, text)
            lists |= others
        self.ledger.save(self.out)

        odd = [g for g in grades if g.work.result.refusal or words.unusual(g)]
        lines = [f"{grade.student}: {words.status(grade)}" for grade in odd]
        lines += [f"warning: {warning}" for warning in warnings]
        lines += [f"{title}: {'; '.join(who)}" for title, who in lists.items() if who]
        return "\n".join(lines + self._progress(grades, left, graded.ran))

    def _progress(self, grades: list[Grade], left: list[str], ran: int) -> list[str]:
        scored = [grade for grade in grades if grade.score is not None]
        lines = [
            f"Students: {len(grades)}. Without a score: {len(grades) - len(scored)}. "
            f"Notebooks read or run this time: {ran}."
        ]
        if left:
            each = ", ".join(f"{m} {left.count(m)}" for m in self.ledger.markers)
            lines.append(
                f"Written answers to mark: {len(left)}{each and f' ({each})'}. Mark "
                f"them in the pages in {self.out / 'marking'}, put the downloaded "
                f"sheets in {self.out}, and run this command again."
            )
        wrote = "grades.csv, " + "gradebook.csv, " * bool(self.book)
        return [*lines, f"Wrote {wrote}overview.html and the feedback in {self.out}"]
