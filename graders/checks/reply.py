"""What comes of running a student's code."""

from dataclasses import dataclass

from .values import Plain, Unfinished


@dataclass(frozen=True)
class Failure:
    """An exception, or the reason why running code had to be stopped."""

    error: str  # the exception's class; empty if it was stopped
    message: str
    where: str = ""  # the student's own line, as "line 2: return p / q"

    @property
    def stopped(self) -> bool:
        return not self.error

    def __str__(self) -> str:
        said = ": ".join(filter(None, [self.error, self.message]))
        return f"{said}\n    {self.where}" if self.where else said


@dataclass(frozen=True)
class Reply:
    """What came of evaluating one case."""

    value: Plain = None
    failure: Failure | None = None
    printed: bool = False
    changed_argument: bool = False

    @property
    def error(self) -> str:
        return self.failure.error if self.failure else ""


BLANK = Reply(Unfinished())
NOT_RUN = Reply(failure=Failure("", "an earlier test case had to be stopped"))
