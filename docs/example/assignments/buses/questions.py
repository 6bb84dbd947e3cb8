"""The questions of `buses`."""

from graders.authoring.declare import (
    DRAWS,
    ESTIMATE,
    Assignment,
    Mistake,
    OpenKind,
    figure,
    function,
    value,
)
from reference import buses


class AnyMedian(OpenKind):
    """With an even count, every number between the middle two is a median."""

    def judge(self, got, against):
        if sum(x < got for x in against) > len(against) / 2:
            return "More than half of the values are below it."
        if sum(x > got for x in against) > len(against) / 2:
            return "More than half of the values are above it."
        return None


route_table = function(
    buses.route_table,
    points=2,
    public=["waits"],
    hidden=["waits.head(12)", "waits[waits['minutes'] > 3]"],
    also=["right(waits).assign(std=waits.groupby('route')['minutes'].std(ddof=0))"],
)

model = value(
    "model",
    "smf.ols('minutes ~ route', waits).fit()",
    points=2,
    mistakes=[
        Mistake("no predictor", "smf.ols('minutes ~ 1', waits).fit()", "Add `route`.", share=0.25)
    ],
)
r_squared = value("r_squared", "model.rsquared", points=1)

middle = function(
    buses.middle,
    points=1,
    kind=AnyMedian(),
    against="x",
    public=["[1, 2, 9]", "minutes"],
    hidden=["[4, 1, 30, 2]", "[5, 5, 7, 40, 5]"],
    mistakes=[Mistake("the mean", "np.mean(x)", "One long wait drags the mean up.", share=0)],
)

bootstrap_se = function(
    buses.bootstrap_se,
    points=3,
    kind=ESTIMATE,
    public=["minutes, 2000, rng"],
    hidden=["minutes[:8], 2000, rng", "np.log(minutes), 4000, rng"],
    barred=["scipy.stats.bootstrap"],
    mistakes=[
        Mistake(
            "divided by root n again",
            "right(x, resamples, rng) / np.sqrt(len(x))",
            "The spread of the resampled means is already the standard error.",
            share=0.5,
        )
    ],
)

wait_error = value("wait_error", "bootstrap_se(minutes, 5000, rng)", points=1, kind=ESTIMATE)

draw_waits = function(
    buses.draw_waits,
    points=3,
    kind=DRAWS,
    public=["2000, 10, rng"],
    hidden=["3000, 1, rng", "2000, 25, rng"],
    barred=["triangular", "scipy.stats.triang"],
    mistakes=[
        Mistake("no rejection", "rng.uniform(0, longest, n)", "Every proposal was kept.", share=0.2)
    ],
)

plot_waits = figure(
    buses.plot_waits,
    "minutes",
    points=2,
    rubric="One point for a histogram with the mean marked, and one for labelled axes.",
)

ASSIGNMENT = Assignment(
    [route_table, model, r_squared, middle, bootstrap_se, wait_error, draw_waits, plot_waits]
)
