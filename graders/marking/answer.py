"""What is known of one answer while it is being marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from graders.checks.feedback.messages import Finding
from graders.checks.model.question import Question
from graders.checks.reply import Reply
from graders.repair.investigation import Investigation


@dataclass(frozen=True)
class Answer:
    """As the student's notebook gives it, with their own earlier answers."""

    question: Question
    replies: Sequence[Reply]
    finding: Finding
    view: int = 0  # see `Answers.views`

    @property
    def is_hidden_value(self) -> bool:
        return self.question.is_value and not self.question.public


@dataclass(frozen=True)
class Retest:
    """The same answer with right earlier answers in place of the student's own."""

    replies: Sequence[Reply]
    finding: Finding
    investigation: Investigation
    shares_fix_with: str = ""  # an earlier question whose fix makes this one right too
