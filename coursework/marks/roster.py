"""The class: everybody whose work the folder has been given, with a copy of that work.

So a late file can be graded alone, and a corrected test reaches every student.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from coursework.intake.submissions import Submission
from coursework.marks.log import WORK, Log


def names(log: Log) -> dict[str, str]:
    """The code of every name that a student has had. Today's names come last."""
    works = log.facts["work"]
    past = {work["student"]: code for code in works for work in works[code] if work}
    return past | {w[-1]["student"]: code for code, w in works.items() if w[-1]}


def join(
    log: Log, given: list[Submission], alone: bool, remove: Sequence[str]
) -> tuple[list[Submission], dict[str, list[str]]]:
    """The class with this work added, and the lists for the account.

    Work that was replaced comes back only if its notebook is given ``alone``.
    """
    works = log.facts["work"]
    latest = {code: records[-1] for code, records in works.items() if records[-1]}
    members = {code: Submission.stored(latest[code], log.out / WORK) for code in latest}
    for code, count in Counter(work.code for work in given).items():
        if count > 1:
            who = " and ".join(work.student for work in given if work.code == code)
            raise ValueError(
                f"{who} have the same number: keep one, or add --names plain"
            )
    known, renamed, outdated, present = names(log), [], [], set()
    for work in given:
        code = work.code if work.number else known.get(work.student, work.code)
        old = members.get(code)
        records = [record for record in works.get(code, []) if record]
        if records and not work.number:  # it is named as the student was in grades.csv
            last = Submission.stored(records[-1], log.out / WORK)
            work = replace(work, system=last.system, number=last.number)
            work = replace(work, came_as=last.came_as) if last.number else work
        if old and alone and not work.beside:
            work = replace(work, beside=old.beside, at_hand=old.at_hand)
        present.add(work.code)
        seen = {record["version"] for record in records}
        if old and not alone and work.version in seen - {old.version}:
            outdated.append(old.student)
            continue
        if old and old.student != work.student:
            renamed.append(f"{work.student} (was {old.student})")
        members[work.code] = work
        log.record("work", work.code, work.record())
    for name in remove:
        if known.get(name) in present or (known and name not in known):
            raise ValueError(
                f"--remove {name}: name a student as in grades.csv, whose work is not "
                "among the files that you give"
            )
        if members.pop(known.get(name, ""), None):
            log.record("work", known[name], None)
    absent = sorted(
        work.student for code, work in members.items() if code not in present
    )
    ordered = sorted(members.values(), key=lambda work: work.student)
    return ordered, {"renamed": renamed, "outdated": outdated, "absent": absent}


def share(
    log: Log, team: Sequence[str] | None, waiting: dict[str, list[str]]
) -> tuple[Sequence[str], dict[str, dict[str, str]]]:
    """The markers, and for each question the marker of each student's answer.

    A new answer goes to the marker with the fewest. Only a new team moves an answer.
    """
    before = log.latest("team", default=[])
    team = before if team is None else team
    shares: dict[str, dict[str, str]] = {}
    for question, students in waiting.items():
        moved = students if set(team) != set(before) else []
        held = log.latest("shares", question, {}).items()
        own = shares[question] = {s: m for s, m in held if m in team and s not in moved}
        for student in [s for s in students if team and s not in own]:
            here = Counter(own.values())
            total = Counter(m for share in shares.values() for m in share.values())
            own[student] = min(team, key=lambda name: (here[name], total[name]))
        log.record("shares", question, own)
    log.record("team", "", team)
    return team, shares
