"""The one record behind every output: the CSV, the feedback, the report and Otter's results."""

from dataclasses import dataclass, field
from typing import Literal

from graders.checks.feedback.messages import Diagnosis

Verdict = Literal["right", "follow-through", "wrong", "not answered"]


@dataclass(frozen=True)
class Outcome:
    """How one autograded question went."""

    id: str
    score: float
    verdict: Verdict  # "wrong" may still have part of the points
    message: str = ""  # lines of plain text; may quote hidden cases and the student's own text
    mistake: str = ""  # the name of the known mistake that explains it, if one does
    public_message: str = ""  # what failed among the public cases: safe to show before grades
    digest: str = ""  # changes when the student's own code for the answer does
    diagnosis: Diagnosis = "none"
    code: str = ""  # the student's own code for the answer
    line: int = 0  # the line of `code` to mark, counted from 1; 0 if there is none
    picture: str = ""  # HTML of ours, with the student's text in it escaped
    group: str = ""  # the same for all wrong answers that gave the same replies
    credit: str = ""  # why a wrong answer has part of the points. It does not state the score
    expected: str = ""  # the right letter or value, where a choice or a named value is wrong
    causes: tuple[str, ...] = ()  # the earlier answers whose mistakes this one is not charged for

    @property
    def explanation(self) -> str:
        """All of it as plain text, for where there is no page to lay it out."""
        expected = self.expected and f"The right answer is: {self.expected}"
        credit = self.credit and f"Partial credit: {self.credit}"
        return "\n".join(filter(None, [self.message, expected, credit]))


@dataclass(frozen=True)
class Result:
    """How one submission went. A held one has a cause and nothing else."""

    held: str = ""
    outcomes: tuple[Outcome, ...] = ()
    written: dict[str, str] = field(default_factory=dict)  # by question; "" if not answered
    notes: tuple[str, ...] = ()  # for the student: the cells that failed or were stopped
    flags: tuple[str, ...] = ()  # for the TA: reasons to review a graded submission
    figures: dict[str, str] = field(default_factory=dict)  # by question, as PNG in base64
    traceback: str = ""  # where it was held for a fault of the grader's
    # The questions that were "added" or "changed" after this student's handout, and the id of that
    # handout. They are scored by today's key, so someone must decide what they are worth.
    asked_differently: dict[str, str] = field(default_factory=dict)
    handout: str = ""
    # The student's prose and files that belong to no question. Either may hold a written answer,
    # so where there is one, a blank answer's entry in `written` quotes it for a person to mark.
    unplaced_text: str = ""
    unplaced_files: tuple[str, ...] = ()  # paths in the submission, as `read_files` gives them

    @property
    def handout_notes(self) -> list[str]:
        return [
            f"The question `{id}` was {why} after this notebook was handed out."
            for id, why in self.asked_differently.items()
        ]

    @property
    def total(self) -> float:
        return round(sum(outcome.score for outcome in self.outcomes), 2)
