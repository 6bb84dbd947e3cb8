"""A grades folder in memory: its record, and the grades that follow from it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from graders.checks.text import count, listed

from .assignment import Assignment
from .grades.changes import change_between
from .grades.grade import Answer, Grade, work_digest
from .grades.marks import REVIEW, TOTAL, About, Decision, Given, Marking, SavedComment, marking_of
from .grades.policy import PERSONAL, Policy, time_text
from .grades.scoring import grade_of
from .names import free_name
from .record.log import Entry, Step
from .record.record import Record
from .roster import Roster, members_of, possible_duplicates
from .students import Attempt
from .terminal import points_text


class Book(Record):
    """Change it with `log.put` or a `put_` method, and then call `commit`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.assignment = Assignment("", "", ())
        self.warnings: list[str] = []
        self.unmerged: dict[str, list[str]] = {}  # by student: marks in copies of marks.csv
        self.marks_fault = ""  # why marks.csv could not be taken in
        self.merging: Path | None = None  # a copy of it that is about to be taken in
        self.opened_at = ""  # the last step before those files were read
        self._unmarked: dict[str, dict[str, Answer]] = {}  # by result; kept only for speed

    def load(self) -> None:
        super().load()
        self.grades: dict[str, Grade] = {}  # of each submission, by id, in the order of the names
        self.with_members: dict[str, Grade] = {}  # the same, and that of each member of a group
        self.marks_seen: object = None  # marks.csv and its copies, when they were last read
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
        return [grade for grade in self.with_members.values() if not grade.members]

    @property
    def awaited(self) -> list[str]:
        """The names that have an extension, and that nobody has submitted under."""
        return [name for name in self.policy.extensions if name not in self.roster.works]

    @property
    def scaled_to(self) -> float | None:
        """The points of the gradebook's column at the last export, if they are not the same."""
        points = self.notes.column_points.get(self.notes.column)
        return None if points == self.points else points

    def commit(self, text: str, **details: Any) -> Step | None:
        """Makes one step of all that has been put, with how it changed each grade."""
        if not (self.log.pending or details):
            return None
        step, before, changes = self.log.finish(text, **details), dict(self.with_members), []
        self.refresh(self._students_affected_by(step))
        for id, grade in (before | self.with_members).items():
            if (old := before.get(id)) is not (new := self.with_members.get(id)):
                changes.append(change_between(old, new, id, self.roster.shown(grade.student)))
        self.log.store(step := replace(step, changes=tuple(filter(None, changes))))
        self.db.commit()
        return step

    def _students_affected_by(self, step: Step) -> set[str] | None:
        """None if it can change anyone's grade."""
        places, ids = self.log.places(step), set()
        if any(kind not in ("comment", "mark", *PERSONAL) for kind, _, _ in places):
            return None
        for kind, whose, name in places:
            if kind == "comment":
                ids |= {id for id, grade in self.grades.items() if _may_have_comment(grade, name)}
            elif work := self.roster.works.get(whose or self.roster.id_or_name(name)):
                ids.add(work.submitter.id)
            else:  # an extension for a name that may be a misspelling of anyone's
                return None
        return ids

    def refresh(self, ids: Iterable[str] | None = None) -> None:
        """Works out the grades of those students again, or else reads the whole class again."""
        if ids is None:
            self._read_class()
            self.grades, self.with_members, ids = {}, {}, self.students
        self.policy = Policy(self.log, self.roster.id_or_name)
        self.comments: dict[str, SavedComment] = self.log.values("comment")
        self.disputed_comments = set()  # those to which two TAs gave different points
        for label in self.log.entries["comment", ""]:
            entries = self.log.current(("comment", "", label))
            if len({entry.value and entry.value.points for entry in entries}) > 1:
                self.disputed_comments.add(label)
        for id in ids:
            if self.students[id].active_attempts:
                self.grades[id] = self.with_members[id] = grade_of(self, self.students[id])
                self.with_members |= {each.student.id: each for each in self.grades[id].members}

    def _read_class(self) -> None:
        facts, pages, works = self.facts, set[str](), []
        if facts.assignment != self.assignment:
            self.assignment, self._unmarked = facts.assignment, {}
        self.site, self.key, self.points = facts.site, facts.key, facts.assignment.points
        self.questions = {question.id: question for question in self.assignment.questions}
        for work in self.works():
            # Each page needs a name that is free even on a file system that ignores case.
            page = free_name(work.page, lambda name: name.casefold() in pages)
            pages.add(page.casefold())
            full_name = self.notes.full_names.get(work.student.id, "")
            works.append(replace(work, page=page, full_name=full_name))
        works.sort(key=lambda work: (str(work.student).casefold(), work.student.id))
        self.students = {work.student.id: work for work in works}
        active = [work for work in works if work.active_attempts]
        self.duplicates = possible_duplicates([w.student for w in active], self.assignment.name)
        self.members = members_of(active, self.log.values("groups").get("", ()))
        self.roster = Roster([*works, *(m for members in self.members.values() for m in members)])

    def is_outdated(self, id: str, attempt: Attempt) -> bool:
        """After a merge, an attempt may have the results of two different keys."""
        runs = self.log.current(("attempt", id, attempt.id))
        totals = (self.result(run.value).total for run in runs if run.value.result)
        return attempt.key != self.key or (len(runs) > 1 and len(set(totals)) > 1)

    def unmarked_answers(self, attempt: Attempt) -> dict[str, Answer]:
        """By question, with the autograder's scores alone."""
        if not (answers := self._unmarked.setdefault(attempt.result, {})):
            result = self.result(attempt)
            outcomes = {outcome.id: outcome for outcome in result.outcomes}
            for id, question in self.questions.items():
                text, drawn = result.written.get(id, ""), result.figures.get(id, "")
                by_hand = None if text or drawn or result.held else 0  # a blank needs no marking
                score = outcomes[id].score if id in outcomes else by_hand
                answers[id] = Answer(question, outcomes.get(id), text, drawn, score)
        return answers

    def about(self, subject: str, attempt: Attempt, reviews: Sequence[str] = ()) -> About:
        """What a mark on that subject is tied to. A review is tied to its reasons too."""
        if subject in self.questions:
            return self.unmarked_answers(attempt)[subject].about(attempt)
        whole = work_digest(attempt.files_digest, *(reviews if subject == REVIEW else ()))
        if subject == TOTAL:
            return About(whole, whole, self.result(attempt).total, self.points)
        return About(whole, whole)

    def marking(self, id: str, subject: str) -> Marking:
        """On the attempt that counts."""
        grade = self.with_members[id]
        about = self.about(subject, grade.attempt, grade.reviews)
        return grade.markings.get(subject) or marking_of(self, id, subject, about)

    def marks_on(self, id: str, subject: str, about: About) -> list[Entry]:
        entries = self.log.current(("mark", id, subject))
        return [entry for entry in entries if entry.value.may_be_for(about)]

    def put_mark(self, id: str, subject: str, given: Given, is_conflict: bool = False) -> None:
        """It replaces the marks on the same work, unless its author had not seen them."""
        there = self.marks_on(id, subject, given.about)
        if not is_conflict or all(entry.value.mark != given.mark for entry in there):
            self.log.put(("mark", id, subject), given, [] if is_conflict else there)

    def decisions(self) -> list[Decision]:
        """Those that are waiting come first."""
        found, students = {}, Counter[str]()
        for grade in self.with_members.values():
            own = [marking.decision for marking in grade.markings.values()]
            if grade.result.asked_differently:
                own += [answer.decision for answer in grade.answers]
            for decision in filter(None, own):
                found[decision.name] = decision
                students[decision.name] += not grade.members
        whole = (replace(found[name], students=students[name]) for name in sorted(found))
        return sorted(whole, key=lambda decision: bool(decision.chosen))

    def history(self, id: str = "") -> list[Step]:
        """The oldest first. With a student's id, only what changed their grade."""
        steps = []
        for step in self.log.steps.values():
            changes = tuple(c for c in step.changes if c.student == id) if id else step.changes
            if step.merged_by:  # those totals were another folder's. The merge has this one's
                changes = tuple(replace(c, before="", after="") for c in changes if c.detail)
            if changes or not id:
                steps.append(replace(step, changes=changes))
        return steps

    def policy_lines(self) -> list[str]:
        policy, shown = self.policy, self.roster.shown
        start = ", which is the start of that day" * (policy.due[11:16] == "00:00")
        lines = [f"Due {time_text(policy.due)}{start}"] if policy.due else []
        zones = {f"UTC{g.attempt.time[16:]}" for g in self.grades.values() if g.attempt.time[16:]}
        if zones and any(len(time) == 16 for time in (policy.due, *policy.extensions.values())):
            lines.append(
                f"Times with no zone are in {listed(sorted(zones), 'or')}, as the download is"
            )
        if policy.late_penalty:
            cost = count(round(policy.late_penalty / 100 * self.points, 2), "point")
            rate = f"{policy.late_penalty:g}% of {points_text(self.points)}"
            lines.append(f"Each day late, or part of a day, costs {cost} ({rate})")
        for id, time in policy.extensions.items():
            awaited = "" if id in self.roster.works else " (nobody of that name has submitted yet)"
            lines.append(f"{shown(id)} has until {time_text(time)}{awaited}")
        for id, adjustment in policy.adjustments.items():
            lines.append(f"{shown(id)} has a point adjustment of {adjustment}")
        for id, points in policy.everyone.items():
            lines.append(f"Everyone gets at least {points_text(points)} for {id}")
        decided = (decision for decision in self.decisions() if decision.chosen)
        lines += [f'{d.text}: "{d.chosen}" {d.choices[d.chosen]}' for d in decided]
        for id, members in self.members.items():
            lines.append(f"{listed(each.name for each in members)} share the grade of {shown(id)}")
        return lines


def _may_have_comment(grade: Grade, label: str) -> bool:
    """On any attempt, since a comment's points can change which attempt counts."""
    marks = [marking.mark or marking.stale for marking in grade.markings.values()]
    has_it = any(mark and label in mark.labels for mark in marks)
    return has_it or bool(grade.members) or len(grade.attempts) > 1
