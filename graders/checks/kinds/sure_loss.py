"""A Dutch book: stakes that lose in every outcome, or all zeros where the prices are coherent.

It is judged against (the payoffs by outcome and bet, whether a sure loss exists).
"""

import math
import operator
from dataclasses import dataclass

from ..values import Plain, show
from .drawing import html_table
from .kind import OpenKind, finite_numbers

ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class SureLoss(OpenKind):
    def judge(self, got: Plain, against: Plain) -> str | None:
        payoffs, exists = against
        if not (stakes := finite_numbers(got, len(payoffs[0]))):
            return f"The answer should be {len(payoffs[0])} stakes, each a number."
        scale = max(map(abs, stakes))
        if not exists:
            return "These prices are coherent, so every stake should be 0." if scale else None
        if not scale:
            return "These prices are not coherent, so find stakes that lose in every outcome."
        nets = _nets([stake / scale for stake in stakes], payoffs)
        if max(nets) < -ROUNDING:
            return None
        if min(nets) > ROUNDING:
            return "These stakes win in every outcome. They should lose in every outcome."
        return "These stakes win or break even in some outcome. They should always lose."

    def picture(self, got: Plain, expected: Plain) -> str:
        payoffs, exists = expected
        stakes = finite_numbers(got, len(payoffs[0]))
        if not stakes or max(map(abs, stakes)) > 1e300:  # their sum would overflow
            return ""
        goal = "below 0" if exists else "0"
        rows = [[n, show(net), goal] for n, net in enumerate(_nets(stakes, payoffs), start=1)]
        return html_table(["outcome", "your net gain", "expected"], rows)


def _nets(stakes: list[float], payoffs: list[list[float]]) -> list[float]:
    return [math.fsum(map(operator.mul, row, stakes)) for row in payoffs]
