"""A grades folder in memory: its record, and the grades that follow from it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from graders.checks.text import listed

from .assignment import Assignment
from .grades.changes import Change, change_between
from .grades.grade import Answer, Decision, Grade, Marking
from .grades.markings import about_of, marking_of
from .grades.marks import REVIEW, About, Given, SavedComment, about_attempt
from .grades.policy import Policy, time_text
from .grades.scoring import grade_of, unmarked_answers
from .names import free_name
from .record.log import Entry, Step
from .record.record import Record
from .roll import Roll, doubles, members_of
from .students import Attempt, Student
from .terminal import points_text

POLICIES = ("due", "late penalty", "extension", "adjustment", "everyone", "decision", "groups")
PERSONAL = ("extension", "adjustment")


class Book(Record):
    """Change it with `log.put` or a `put_` method, and then call `commit`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.grades: dict[str, Grade] = {}  # by student id, in the order of their names
        self.warnings: list[str] = []
        self.unmerged: dict[str, list[str]] = {}  # by student: marks in copies of marks.csv
        self.marks_seen: object = None  # marks.csv and its copies, when they were last read
        self.marks_fault = ""  # why marks.csv could not be taken in
        self.merging: Path | None = None  # a copy of it that is about to be taken in
        self.opened_at = ""  # the last step before those files were read
        self.assignment = Assignment("", "", ())
        self._answers: dict[str, tuple[Answer, ...]] = {}  # both are kept only for speed
        self._abouts: dict[object, About] = {}

    def load(self) -> None:
        super().load()
        self.grades, self.marks_seen = {}, None
        if not self.is_new:
            self.refresh()

    @property
    def is_new(self) -> bool:
        return not self.log.values("facts")

    @property
    def version(self) -> str:
        """Changes with every step."""
        return next(reversed(self.log.steps), "")

    @property
    def everyone(self) -> list[Grade]:
        """Each student's grade, with a group's members in place of the group."""
        return [each for grade in self.grades.values() for each in grade.members or [grade]]

    @property
    def scaled_to(self) -> float | None:
        """The points of the gradebook's column at the last export, if they are not the same."""
        points = float(self.note(self.note("column")) or self.points)
        return None if points == self.points else points

    def commit(self, text: str, **details: Any) -> Step | None:
        """Makes one step of all that has been put, with how it changed each grade."""
        if not (self.log.pending or details):
            return None
        step, before = self.log.finish(text, **details), dict(self.grades)
        touched = self._touched(step)
        self.refresh(touched)
        pairs = ((before.get(id), self.grades.get(id)) for id in self.grades | before)
        changes = (change for old, new in pairs if old is not new for change in _changes(old, new))
        self.log.store(step := replace(step, changes=tuple(changes)))
        self.db.commit()
        return step

    def _touched(self, step: Step) -> set[str] | None:
        """The students whose grades that step can change, or None for anyone's."""
        places, ids = self.log.reach(step), set()
        if any(kind not in ("comment", "mark", *PERSONAL) for kind, _, _ in places):
            return None
        for kind, whose, name in places:
            if kind == "comment":
                ids |= {id for id, grade in self.grades.items() if _has_label(grade, name)}
            elif work := self.roll.works.get(whose or self.roll.id_or_name(name)):
                ids.add((work.group or work.student).id)
        return ids

    def refresh(self, ids: Iterable[str] | None = None) -> None:
        """Works out the grades of those students again, or else reads the whole class again."""
        if ids is None:
            self._read_class()
        self._read_policy()
        if ids is None:
            self.grades, ids = {}, self.students
        for id in ids:
            if self.students[id].standing_attempts:
                self.grades[id] = grade_of(self, self.students[id])

    def _read_class(self) -> None:
        facts = self.facts
        if facts.assignment != self.assignment:
            self.assignment, self._answers, self._abouts = facts.assignment, {}, {}
        self.site, self.key = facts.site, facts.key
        self.confinement, self.points = facts.confinement, facts.assignment.points
        self.questions = {question.id: question for question in self.assignment.questions}
        names, pages, works = json.loads(self.note("names") or "{}"), set[str](), []
        for work in self.works():
            # Each page needs a name that is free even on a file system that ignores case.
            page = free_name(work.page, lambda name: name.casefold() in pages)
            pages.add(page.casefold())
            works.append(replace(work, page=page, full_name=names.get(work.student.id, "")))
        works.sort(key=lambda work: (str(work.student).casefold(), work.student.id))
        self.students = {work.student.id: work for work in works}
        standing = [work for work in works if work.standing_attempts]
        self.doubles = doubles([work.student for work in standing], self.assignment.name)
        self.members = members_of(standing, self.log.values("groups").get("", ()))
        self.roll = Roll([*works, *(m for members in self.members.values() for m in members)])

    def _read_policy(self) -> None:
        log = self.log
        self.comments: dict[str, SavedComment] = log.values("comment")
        self.disputed_comments = {
            label
            for label in log.entries["comment", ""]
            if len({e.value and e.value.points for e in log.current(("comment", "", label))}) > 1
        }
        extensions = {self.whose(name): time for name, time in log.values("extension").items()}
        due, penalty = log.values("due").get("", ""), log.values("late penalty").get("", 0)
        others = log.values("adjustment"), log.values("everyone")
        self.policy = Policy(due, penalty if due else 0, extensions, *others)
        self.conflicts: dict[str, list[str]] = defaultdict(list)  # by student; "" for everyone
        for kind in POLICIES:
            values: dict[str, dict[object, None]] = defaultdict(dict)
            for name in log.entries[kind, ""]:
                current = (entry.value for entry in log.current((kind, "", name)))
                values[self.whose(name) if kind in PERSONAL else name] |= dict.fromkeys(current)
            for name, rivals in values.items():
                if len(rivals) > 1:
                    self.conflicts[name if kind in PERSONAL else ""] += [_clash(kind, name, rivals)]

    def whose(self, name: str) -> str:
        """The student's id for a name in a policy, once someone of that name has submitted."""
        return name if name in self.roll.works else self.roll.id_or_name(name)

    def find(self, text: str) -> Student:
        return self.roll.find(text)

    def chosen(self, subject: str, topic: str) -> str:
        return str(self.log.values("decision").get(f"{subject}: {topic}", ""))

    def is_outdated(self, id: str, attempt: Attempt) -> bool:
        """After a merge, an attempt may have the results of two different keys."""
        runs = [entry.value for entry in self.log.current(("attempt", id, attempt.id))]
        disagree = len(runs) > 1 and len({self.result(r).total for r in runs if r.result}) > 1
        return disagree or attempt.key != self.key

    def unmarked_answers(self, attempt: Attempt) -> tuple[Answer, ...]:
        if attempt.result not in self._answers:
            self._answers[attempt.result] = unmarked_answers(self.assignment, self.result(attempt))
        return self._answers[attempt.result]

    def about(self, subject: str, attempt: Attempt) -> About:
        key = subject, attempt.result, attempt.former_work or attempt.work
        if key not in self._abouts:
            self._abouts[key] = about_of(self, subject, attempt)
        return self._abouts[key]

    def grade(self, id: str) -> Grade | None:
        """A student's or a group's, or that of a member of a group."""
        if (work := self.roll.works.get(id)) and work.group:
            return next(m for m in self.grades[work.group.id].members if m.student.id == id)
        return self.grades.get(id)

    def about_grade(self, subject: str, grade: Grade) -> About:
        if subject == REVIEW:
            return about_attempt(grade.attempt, *grade.reviews)
        return self.about(subject, grade.attempt)

    def marking(self, id: str, subject: str) -> Marking:
        grade = self.grade(id)
        assert grade
        found = grade.markings.get(subject)
        return found or marking_of(self, id, subject, self.about_grade(subject, grade))

    def marks_on(self, id: str, subject: str, about: About) -> list[Entry]:
        entries = self.log.current(("mark", id, subject))
        return [entry for entry in entries if entry.value.may_be_for(about)]

    def put_mark(self, id: str, subject: str, given: Given, is_rival: bool = False) -> None:
        """It replaces the marks on the same work, unless its author had not seen them."""
        there = self.marks_on(id, subject, given.about)
        if not is_rival or all(entry.value.mark != given.mark for entry in there):
            self.log.put(("mark", id, subject), given, [] if is_rival else there)

    def decisions(self) -> list[Decision]:
        """Those that are waiting come first."""
        found, students = {}, defaultdict(list)
        for grade in self.grades.values():
            for key, decision in {(d.subject, d.topic): d for d in grade.decisions}.items():
                found[key] = decision
                students[key].append(grade.student)
        whole = (replace(found[key], students=tuple(students[key])) for key in found)
        return sorted(whole, key=lambda decision: bool(decision.chosen))

    def history(self, id: str = "") -> list[Step]:
        """The oldest first. With a student's id, only what changed their grade."""
        steps = []
        for step in self.log.steps.values():
            changes = tuple(c for c in step.changes if c.student == id) if id else step.changes
            if step.merged_by:  # those totals were another folder's. The merge has this one's
                changes = tuple(replace(c, was="", now="") for c in changes if c.detail)
            if changes or not id:
                steps.append(replace(step, changes=changes, is_undone=step.id in self.log.undone))
        return steps

    def policy_lines(self) -> list[str]:
        policy, shown = self.policy, self.roll.shown
        start = ", which is the start of that day" * (policy.due[11:16] == "00:00")
        lines = [f"Due {time_text(policy.due)}{start}"] if policy.due else []
        if policy.late_penalty:
            cost = points_text(policy.late_penalty / 100 * self.points)
            rate = f"{policy.late_penalty:g}% of {points_text(self.points)}"
            lines.append(f"Each day late, or part of a day, costs {cost} points ({rate})")
        for id, time in policy.extensions.items():
            awaited = "" if id in self.roll.works else " (nobody of that name has submitted yet)"
            lines.append(f"{shown(id)} has until {time_text(time)}{awaited}")
        lines += [
            f"{shown(id)} has a point adjustment of {each}"
            for id, each in policy.adjustments.items()
        ]
        for id, points in policy.everyone.items():
            lines.append(f"Everyone gets at least {points_text(points)} for {id}")
        decided = (decision for decision in self.decisions() if decision.chosen)
        lines += [f'{d.text}: "{d.chosen}" {d.choices[d.chosen]}' for d in decided]
        for id, members in self.members.items():
            lines.append(f"{listed(each.name for each in members)} share the grade of {shown(id)}")
        return lines


def _has_label(grade: Grade, label: str) -> bool:
    """On any attempt, since a comment's points can change which attempt counts."""
    if grade.members or len(grade.attempts) > 1:
        return True
    return any(
        label in m.labels for each in grade.markings.values() if (m := each.mark or each.stale)
    )


def _changes(old: Grade | None, new: Grade | None) -> Iterator[Change]:
    yield from filter(None, [change_between(old, new)])
    earlier = {member.student: member for member in old.members} if old else {}
    for member in new.members if new else ():
        yield from filter(None, [change_between(earlier.get(member.student), member)])


def _clash(kind: str, name: str, rivals: Iterable[object]) -> str:
    values = " and ".join(str(value or "none") for value in rivals) if kind != "groups" else "lists"
    command = "decide" if kind == "decision" else "policy"
    what = f"{kind} {name}".strip() if kind not in PERSONAL else kind
    return f"two TAs set the {what} differently ({values}). Set it again with `stat418 {command}`"
