"""Compares an answer's replies with the key, and says what was called and what went wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple, get_args

from ..compare.comparison import Comparison
from ..model.question import Mistake, Question
from ..reply import BLANK, NOT_RUN, Reply
from ..text import shorten
from ..values import Opaque, Table, show
from .diagnosis import diagnose
from .observations import Judged, observations, wrong_parts

# What a remark tells the student beyond two values, the most helpful first: a known mistake, the
# line to fix, their own exception, the part that is wrong, or something observed of the answer.
Diagnosis = Literal["named", "line", "error", "part", "observed", "none"]

MOST_OBSERVED = 2
CHANGES_ARGUMENT = (
    "Your function changes an argument that it is given, so the caller's data changes too. "
    "Work on a copy."
)


class Remark(NamedTuple):
    diagnosis: Diagnosis
    text: str


@dataclass(frozen=True)
class Finding:
    """How the replies to a question's first cases compare with the key.

    Anything may add a remark. `message` is the one place that chooses among them.
    """

    comparisons: tuple[Comparison, ...]
    blank: bool = False  # whether the stub is still there
    shown: int | None = None  # the failing case that `quote` is about
    quote: str = ""  # the call, and what came of it
    mistake: Mistake | None = None
    remarks: tuple[Remark, ...] = ()
    unsteady: bool = False  # whether the same call gave another result the second time

    @property
    def right(self) -> bool:
        return all(comparison.right for comparison in self.comparisons)

    @property
    def message(self) -> str:
        """The example, then its cause or else what can be seen, and then the line to fix."""

        def said(*sorts: Diagnosis) -> list[str]:
            return [each.text for each in self.remarks if each.diagnosis in sorts and each.text]

        seen = said("part") if said("named") else said("error", "part", "observed")
        lines = [*seen[:MOST_OBSERVED], *said("named"), *said("line")] or said("none")
        return "\n".join(filter(None, [self.quote, *lines]))

    @property
    def diagnosis(self) -> Diagnosis:
        found: list[Diagnosis] = ["none", *(remark.diagnosis for remark in self.remarks)]
        return min(found, key=get_args(Diagnosis).index)

    def pointing_at(self, line: str, fixed: str = "") -> "Finding":
        """With the line that one change fixes. That rules out two mistakes at once."""
        said = f"This line of yours needs one small change:\n    {shorten(line.strip(), 200)}"
        said += f"\nOne way to fix it:\n    {fixed}" if fixed else ""
        if self.mistake and self.mistake.is_pair:
            unnamed = tuple(remark for remark in self.remarks if remark.diagnosis != "named")
            return replace(self, mistake=None, remarks=(*unnamed, Remark("line", said)))
        return self.adding(Remark("line", said))

    def adding(self, *remarks: Remark) -> "Finding":
        return replace(self, remarks=(*self.remarks, *remarks))


def examine(question: Question, replies: Sequence[Reply]) -> Finding:
    comparisons = tuple(map(question.compare, question.cases, replies))
    if all(comparison.right for comparison in comparisons):
        return Finding(comparisons)
    if _is_blank(replies):
        return Finding((Comparison(False),) * len(replies), blank=True, quote="Not answered yet.")
    judged = list(map(Judged, question.cases, replies, comparisons))

    def simplest(number: int) -> tuple[bool, bool, bool, int]:
        """One that ran, that the student can see, that is no boundary, with the shortest input."""
        case, reply, _ = judged[number]
        return reply == NOT_RUN, not case.public, bool(case.edge), len(case.call)

    shown = min((n for n, found in enumerate(comparisons) if not found.right), key=simplest)
    mistake = diagnose(question, replies, comparisons)
    remarks = tuple(_remarks(question, judged, judged[shown], mistake))
    return Finding(comparisons, False, shown, _quote(question, judged[shown]), mistake, remarks)


def picture(question: Question, finding: Finding, replies: Sequence[Reply]) -> str:
    """Of the case that the finding quotes, as HTML. A named value's would give it away."""
    if finding.shown is None or question.is_value or replies[finding.shown].failure:
        return ""
    case = question.cases[finding.shown]
    if case.refused:
        return ""
    return question.kind.picture(replies[finding.shown].value, question.standard(case))


def _is_blank(replies: Sequence[Reply]) -> bool:
    """Whether the stub's `...` came back, and nothing more than a stub might give."""
    values = [reply.value for reply in replies if not reply.failure]
    return BLANK.value in values and all(v == BLANK.value or isinstance(v, Opaque) for v in values)


def _remarks(
    question: Question, judged: Sequence[Judged], shown: Judged, mistake: Mistake | None
) -> Iterator[Remark]:
    parts = wrong_parts(question.kind, judged)
    if mistake:
        # A general slip is not the question's own, so its hint cannot say which entry it is in.
        if parts and not mistake.symptoms:
            yield Remark("part", parts)
        lead = "" if question.kind.worked_out else "That option is wrong. "
        yield Remark("named", lead + mistake.hint)
        return
    if failure := shown.reply.failure:
        yield Remark("error" if failure.where else "observed", "")  # the quote says it all
    elif shown.case.refused:
        yield Remark("observed", "")
    elif other := next(
        (e.reply.failure for e in judged if e.reply.error and not e.case.refused), None
    ):
        yield Remark("error" if other.where else "observed", f"Another test case raised {other}")
    complaint = shown.comparison.complaint
    if complaint:
        yield Remark("observed", complaint)
    elif parts:
        yield Remark("part", parts)
    elif question.is_value and not failure:
        yield Remark("none", "That value is wrong. Check your method and the inputs that you used.")
    observed = islice(observations(question, judged), MOST_OBSERVED)
    yield from (Remark("observed", said) for said in observed)


def _quote(question: Question, judged: Judged) -> str:
    (case, reply, comparison), describe = judged, question.kind.describe
    if reply.failure and reply.failure.stopped:
        return f"{case.call} was stopped: {reply.failure}."
    if reply.failure:
        wanted = "\nIt should raise ValueError." if case.refused else ""
        return f"{case.call} raised {reply.failure}{wanted}"
    if question.is_value:
        return f"{case.call} is {describe(reply.value)}."
    said = f"{case.call} returned {describe(reply.value)}"
    if len(case.calls) > 1 and isinstance(reply.value, list):
        said = f"{case.call} returned {describe(reply.value[0])} on its first run"
    if case.refused:
        return f"{said}; it should raise ValueError."
    if not question.kind.one_right_value:
        return f"{said}."
    said += "." if isinstance(case.expected, Table) else f"; expected {describe(case.expected)}."
    # A long value is quoted in part, which may not be the part that differs.
    first = next((part for part in comparison.parts if not part.right), None)
    is_long = isinstance(case.expected, Table) or len(comparison.parts) > 6
    if first and first.path and is_long and not comparison.complaint:
        place = ", ".join(map(question.kind.name_part, first.path))
        said += f" In {place}: got {show(first.got)}, expected {show(first.expected)}."
    return said
