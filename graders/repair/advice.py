"""Adds to a finding what an investigation of the answer has shown."""

from dataclasses import replace

from ..checks.feedback.messages import Finding, Remark
from ..checks.source.program import Place, Program
from ..checks.text import listed, shorten
from .investigation import STALE, Investigation
from .nodes import Span

SHORTEST_STEP = 10  # characters. It is no help to hear that `n - 1` is right
RUN_AGAIN = (
    "This code gives the right value when it is run again. Something that it uses was changed "
    "elsewhere in the notebook. Put the cells in order, and run them from the top."
)


def advice(start: Finding, found: Investigation, program: Program, gives_the_fix: bool) -> Finding:
    """`start` is about the code as it stands. A check only points to a line; feedback fixes it."""
    finding = _with_the_edit(found, program, gives_the_fix)
    if not found.fixes:
        return finding
    lines = [start.quote.partition("\n    ")[0]]  # less the line, which each fix quotes itself
    for fix in found.fixes:
        lines.append(f"{fix.said}\n    {shorten(program.text(fix.place).strip(), 200)}")
    if not finding.right:
        lines.append(f"Once that is fixed, there is another mistake.\n{finding.quote}")
    quote = "\n".join(filter(None, lines))
    return replace(finding, quote=quote).adding(Remark("line", ""))


def _with_the_edit(found: Investigation, program: Program, gives_the_fix: bool) -> Finding:
    finding, edit = found.finding, found.edit
    if edit is STALE:
        return replace(finding, mistake=None, remarks=(Remark("observed", RUN_AGAIN),))
    if edit:
        return finding.pointing_at(program.text(edit.place), edit.said if gives_the_fix else "")
    if finding.shown is None or found.replies[finding.shown].failure:
        return finding
    if names := [f"`{name}`" for name in found.steps.names]:
        said = f"Your {listed(names)} {'is' if len(names) == 1 else 'are'} right."
        return finding.adding(Remark("part", said))
    steps = [_text(program, span) for span in found.steps.spans if not found.fixes]
    longest = max(steps, key=len, default="")
    if finding.diagnosis == "none" and len(longest) >= SHORTEST_STEP:
        said = f"Your step `{shorten(longest, 100)}` is right. Check the other steps."
        return finding.adding(Remark("part", said))
    return finding


def _text(program: Program, span: Span) -> str:
    """Empty unless it is all on one line."""
    match span:
        case int(cell), int(line), int(start), int(last), int(end) if line == last:
            return program.text(Place(cell, line)).encode()[start:end].decode(errors="ignore")
    return ""
