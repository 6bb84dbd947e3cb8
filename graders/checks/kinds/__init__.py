"""The kinds of answer. Each says how its values are compared, described and pictured."""

from ..compare.comparison import Comparison
from ..compare.tolerance import EXACT, FOUR_DECIMALS, RELATIVE, TAIL, Tolerance
from .choice import Choice
from .coin_flips import CoinFlips
from .figure import Figure
from .interval import Interval
from .kind import Kind, OpenKind
from .posterior import Posterior
from .shuffled import Shuffled
from .simulated import Draws, Estimate
from .sure_loss import SureLoss
from .written import Written

__all__ = [
    "COIN_FLIPS",
    "COUNTS",
    "DRAWS",
    "ESTIMATE",
    "EXACT",
    "FIGURE",
    "FOUR_DECIMALS",
    "INTERVAL",
    "NUMBERS",
    "POSTERIOR",
    "P_VALUE",
    "RATIO",
    "RELATIVE",
    "SHUFFLED",
    "SURE_LOSS",
    "TAIL",
    "WRITTEN",
    "Choice",
    "Comparison",
    "Kind",
    "OpenKind",
    "Tolerance",
]

NUMBERS = Kind()
COUNTS = Kind(tolerance=EXACT)
RATIO = Kind(tolerance=RELATIVE)
P_VALUE = Kind(tolerance=TAIL)
INTERVAL = Interval()
POSTERIOR = Posterior(tolerance=EXACT)
SURE_LOSS = SureLoss()
COIN_FLIPS = CoinFlips()
SHUFFLED = Shuffled()
ESTIMATE = Estimate()
DRAWS = Draws()
FIGURE = Figure()
WRITTEN = Written()
