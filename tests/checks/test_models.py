"""Fitted statsmodels models, as they arrive from a student's process."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from graders.checks.compare.plain import plain
from graders.checks.kinds import NUMBERS
from graders.checks.model.stored import dumps
from graders.sandbox.wire import Stopped, decode
from tests.messages import mentions

DRAW = np.random.default_rng(1)
DATA = pd.DataFrame({"x": DRAW.gamma(3, size=60), "z": DRAW.normal(size=60), "g": list("abc") * 20})
DATA["y"] = 2 + DATA["x"] + DRAW.normal(size=60)
DATA["won"] = (DATA["y"] + DRAW.normal(size=60) > 5).astype(int)
DUMMIES = pd.get_dummies(DATA[["g", "x"]], drop_first=True, dtype=float)
X = sm.add_constant(DATA[["x"]])


def ols(formula="y ~ x + C(g)", data=DATA):
    return smf.ols(formula, data).fit()


def compared(got, expected):
    _, reply = decode(dumps(["reply", plain(got), False, False]).encode())
    return NUMBERS.compare(reply.value, plain(expected))


@pytest.mark.parametrize(
    "fit",
    [
        lambda: ols("y ~ g + x", DATA.sample(frac=1, random_state=0)),
        lambda: sm.OLS(DATA["y"], sm.add_constant(DUMMIES)).fit(),
        lambda: sm.OLS(DATA["y"].values, sm.add_constant(DUMMIES.values, prepend=False)).fit(),
        lambda: smf.glm("y ~ x + g", DATA).fit(),
    ],
)
def test_the_same_model_fitted_another_way_is_right(fit):
    assert compared(fit(), ols()).right and compared(ols(), fit()).right


def test_a_logistic_regression_may_be_a_glm_but_not_a_probit():
    logit = smf.logit("won ~ x", DATA).fit(disp=0)
    assert compared(sm.GLM(DATA["won"], X, sm.families.Binomial()).fit(), logit).right
    assert "probit" in compared(sm.Probit(DATA["won"], X).fit(disp=0), logit).complaint


@pytest.mark.parametrize(
    ("fit", "said"),
    [
        (lambda: ols("y ~ g"), ("missing", "`x`")),
        (lambda: ols("y ~ g + x + z"), ("include", "`z`")),
        (lambda: ols("z ~ g + x"), "response"),
        (lambda: ols(data=DATA[1:]), ("59", "60")),
        (lambda: ols(data=DATA.assign(x=DATA["x"] / 100)), ("data", "`x`")),
        (lambda: sm.OLS(DATA["y"], DUMMIES).fit(), "intercept"),
        (lambda: smf.wls("y ~ x + g", DATA, weights=DATA["x"]).fit(), ""),
        (lambda: smf.ols("y ~ x + g", DATA), ".fit()"),
        (lambda: ols().params, ".fit()"),
    ],
)
def test_another_model_is_wrong_and_is_told_why(fit, said):
    found = compared(fit(), ols())
    assert not found.right and mentions(found.complaint, said)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "fit",
    [
        lambda data: smf.mixedlm("y ~ x", data, groups="g").fit(),
        lambda data: sm.MNLogit(data["g"], data[["x", "z"]]).fit(disp=0),
        lambda data: sm.tsa.ARIMA(data["y"].values, order=(1, 0, 0)).fit(),
    ],
)
def test_other_families(fit):
    assert compared(fit(DATA), fit(DATA)).right and not compared(fit(DATA[3:]), fit(DATA)).right


def test_a_malformed_model_does_not_reach_the_judge():
    model = plain(ols())
    model.predictors.pop()
    with pytest.raises(Stopped):
        decode(dumps(["reply", model, False, False]).encode())
