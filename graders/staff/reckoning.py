"""Works out each student's grade, and everything that leaves it in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass

from graders.marking.result import Result

from .assignment import Item
from .folder import Folder
from .grade import Doubt, Grade, Line
from .marks import REVIEW, TOTAL, Mark
from .marks_file import MarksFile
from .mix_ups import mix_ups
from .roll import doubles
from .students import Attempt, Record, Student
from .terminal import count, figure
from .versions import holds, version_of_answer, version_of_review, version_of_total


@dataclass(frozen=True)
class Contender:
    """One of a student's attempts, as it would be scored if it counted."""

    attempt: Attempt
    result: Result
    lines: tuple[Line, ...]
    days_late: int
    penalty: float

    def worth(self, marks: dict[str, Mark]) -> float:
        """For choosing among attempts. A mark is guessed to hold for every attempt's answer, or
        else marking one attempt would hand the choice to another, and so on for ever.
        """

        def score(line: Line) -> float:
            if not (line.outcome or line.is_written_or_drawn):
                return (line.score or 0) if line.lifted else 0
            guess = None if line.lifted else marks.get(line.question.id, Mark()).points
            return next(x for x in (guess, line.score, line.question.points) if x is not None)

        return round(sum(map(score, self.lines)) - self.penalty, 2)

    @property
    def ceiling(self) -> float:
        """If every answer that has no score earned all of its points."""
        scores = (x.question.points if x.score is None else x.score for x in self.lines)
        return round(sum(scores) - self.penalty, 2)

    @property
    def answered(self) -> int:
        outcomes = sum(outcome.verdict != "not answered" for outcome in self.result.outcomes)
        return outcomes + sum(line.is_written_or_drawn for line in self.lines)


class Reckoner:
    def __init__(self, folder: Folder, marks: MarksFile) -> None:
        self.folder, self.marks = folder, marks
        self.assignment, self.policy = folder.facts.assignment, folder.facts.policy
        self.doubles = doubles(r.student for r in folder.records() if r.standing_attempts)

    def grades(self) -> Iterator[Grade]:
        """By name, and one at a time."""
        return (self.grade(record) for record in self.folder.records() if record.standing_attempts)

    def grade(self, record: Record) -> Grade:
        student = record.student
        marks, due = self.marks.marks_of(student), self.policy.due_for(student.id)
        contenders = [self._contender(student, a, marks) for a in record.standing_attempts]
        chosen = contenders[-1]
        is_timed = bool(due) and all(contender.attempt.time for contender in contenders)
        if is_timed and (graded := [each for each in contenders if not each.result.held]):
            chosen = max(reversed(graded), key=lambda contender: contender.worth(marks))

        whole, mark = version_of_total(student, chosen.attempt, chosen.result), marks.get(TOTAL)
        overall = mark if mark and holds(mark, whole, self.assignment.points) else None
        reviews = list(mix_ups(record, self.doubles.get(student.id, []), self.assignment.name))
        doubts = []
        if overall and overall.points is not None:  # nothing else can change the grade now
            earned, penalty = overall.points, 0.0
        else:
            earned, penalty = sum(line.score or 0 for line in chosen.lines), chosen.penalty
            if mark and mark.decides and not overall:
                reason = "the work or its score has changed since its total"
                doubts.append(Doubt("changed", TOTAL, reason, whole))
            elif chosen.result.held and any(line.score is None for line in chosen.lines):
                doubts.append(Doubt("held", TOTAL, chosen.result.held, whole))
            doubts += self._of_answers(student, chosen, contenders, marks)
            reviews += self._of_attempt(student, chosen, contenders, is_timed)
        if reviews:
            version = version_of_review(student, REVIEW, chosen.attempt, *reviews)
            review = marks.get(REVIEW)
            if not (review and review.settled and holds(review, version)):
                doubts.append(Doubt("review", REVIEW, ". ".join(reviews), version))
        doubts.sort(key=lambda doubt: doubt.cause == "to mark")

        adjustment = self.policy.adjustments.get(student.id)
        penalty = min(penalty, earned)
        so_far = round(max(0, earned - penalty + (adjustment.points if adjustment else 0)), 2)
        return Grade(
            record=record,
            attempt=chosen.attempt,
            result=chosen.result,
            lines=chosen.lines,
            overall=overall,
            due=due,
            is_extended=due != self.policy.due,
            days_late=chosen.days_late,
            penalty=penalty,
            adjustment=adjustment,
            so_far=so_far,
            reviews=tuple(reviews),
            doubts=tuple(doubts),
        )

    def _contender(self, student: Student, attempt: Attempt, marks: dict[str, Mark]) -> Contender:
        result = self.folder.result(student, attempt)
        outcomes = {outcome.id: outcome for outcome in result.outcomes}

        def line(question: Item) -> Line:
            id = question.id
            outcome, mark = outcomes.get(id), marks.get(id)
            answer, drawn = result.written.get(id, ""), result.figures.get(id, "")
            if mark and not holds(
                mark, version_of_answer(student, question, attempt, result), question.points
            ):
                mark = None
            if mark and mark.points is not None:
                score: float | None = mark.points
            elif outcome:
                score = outcome.score
            else:
                score = None if answer or drawn or result.held else 0  # a blank needs no marking
            least = min(self.policy.everyone.get(id, 0), question.points)
            lifted = least == question.points > 0 if score is None else least > score
            comments = self.marks.comments(mark) if mark else ()
            score = least if lifted else score
            return Line(question, outcome, answer, drawn, mark, comments, score, lifted)

        days = self.policy.days_late(student.id, attempt.time)
        penalty = round(days * self.policy.late_penalty / 100 * self.assignment.points, 2)
        lines = tuple(map(line, self.assignment.questions))
        return Contender(attempt, result, lines, days, penalty)

    def _of_answers(
        self, student: Student, chosen: Contender, others: list[Contender], marks: dict[str, Mark]
    ) -> Iterator[Doubt]:
        for at, line in enumerate(chosen.lines):
            id = line.question.id
            is_stale = id in marks and marks[id].decides and not line.mark
            if self.policy.everyone.get(id, -1) >= line.question.points:
                continue
            # A mark for a later answer that came too late to count is no reason to doubt a blank.
            later = others[others.index(chosen) + 1 :] if is_stale else []
            if line.score == 0 and any(other.lines[at].mark for other in later):
                continue
            if is_stale or (line.score is None and not chosen.result.held):
                version = version_of_answer(student, line.question, chosen.attempt, chosen.result)
                if is_stale:
                    yield Doubt("changed", id, _what_changed(line, marks[id]), version)
                else:
                    yield Doubt("to mark", id, id, version)

    def _of_attempt(
        self, student: Student, chosen: Contender, contenders: list[Contender], is_timed: bool
    ) -> Iterator[str]:
        """Reasons for review. Each is given only where it could change the grade."""
        attempt, result = chosen.attempt, chosen.result
        is_excused = student.id in self.policy.extensions
        if self.policy.late_penalty and attempt.late and not attempt.time and not is_excused:
            yield "The site says that it was late, but not by how much, so nothing was taken off"
        if result.held or attempt.files is None:  # format 1 let its flagged scores stand
            return
        if any(line.lost_points and not line.is_marked for line in chosen.lines):
            yield from (flag.rstrip(".") for flag in result.flags)
            most = max(contender.answered for contender in contenders)
            if not chosen.answered:
                yield "Nothing is answered, so it is likely the wrong upload"
            elif 2 * chosen.answered < most:
                answers = count(chosen.answered, "answer")
                yield f"It has {answers} and another attempt has {most}: likely the wrong upload"
        if not is_timed or (len(contenders) > 1 and any(x.score is None for x in chosen.lines)):
            return
        for other in contenders:
            is_rival = other.attempt.time > attempt.time or other.penalty < chosen.penalty
            if is_rival and (best := other.ceiling) > chosen.ceiling:
                why = other.result.held or "it has an answer that nobody has marked"
                yield f"The attempt of {other.attempt.time} could earn {figure(best)} ({why})"


def _what_changed(line: Line, mark: Mark) -> str:
    if line.outcome and line.outcome.score > (mark.points or 0):
        return f"{line.question.id} now earns {figure(line.outcome.score)}, more than its mark"
    return f"{line.question.id} has changed since it was marked"
