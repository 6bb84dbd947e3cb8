"""Fitted statsmodels models, which are compared by their family, data and coefficients.

A formula and a pair of arrays give the same model different names, and may order its rows and
columns differently. So each variable is recognized by a summary of its data.
"""

import sys
from typing import Any

from ..text import count, listed, shorten
from ..values import Fitted, Labelled

# Several classes fit the same model.
FAMILIES = {
    "linear regression": ("ols", "wls", "gls", "glm (gaussian, identity)"),
    "logistic regression": ("logit", "glm (binomial, logit)"),
    "probit regression": ("probit", "glm (binomial, probit)"),
    "Poisson regression": ("poisson", "glm (poisson, log)"),
}
SAME_DATA = 1e-4  # two summaries may differ by this share of their size


def fitted(result: Any) -> Fitted:
    np, model = sys.modules["numpy"], result.model
    name = type(model).__name__
    if name in ("GLM", "GEE"):
        family = model.family
        name += f" ({type(family).__name__}, {type(family.link).__name__})"
    name = next((words for words, names in FAMILIES.items() if name.lower() in names), name)
    y = np.asarray(model.endog, float).reshape(len(model.endog), -1)[:, 0]
    weights = y / (np.sqrt(np.nanmean(y**2)) or 1)

    def summary(x: Any) -> list[float]:
        return [float(np.nanmean(x)), float(np.nanstd(x)), float(np.nanmean(x * weights))]

    columns = [] if model.exog is None else np.asarray(model.exog, float).reshape(len(y), -1).T
    labels, values, predictors = [], [], []
    # After the columns may come parameters with no data of their own, such as a variance.
    for at, row in enumerate(np.asarray(result.params, float)):
        for coefficient in np.ravel(row).tolist():  # a multinomial model has one for each outcome
            has_data = at < len(columns)
            labels.append(str(model.exog_names[at]) if has_data else f"parameter {at + 1}")
            predictors.append(summary(columns[at]) if has_data else [0.0] * 3)
            values.append(coefficient)
    return Fitted(name, len(y), summary(y), predictors, Labelled([*labels], [*values]))


def matched(got: Fitted, expected: Fitted) -> tuple[Labelled, str]:
    """The student's coefficients under the reference's names, and what else is wrong, if any."""
    found = Labelled([], [])
    if got.family != expected.family:
        return found, f"Expected this model: {expected.family}. Yours is: {shorten(got.family)}."
    if got.rows != expected.rows:
        rows = count(got.rows, "row")
        return found, f"The model was fitted to {rows} of data. It should use {expected.rows:,}."
    if not _same_data(got.response, expected.response):
        return found, "The model's response variable (y) is not the one asked for."
    theirs, ours, missing = got.coefficients, expected.coefficients, []
    unused = list(range(len(got.predictors)))
    for name, value, data in zip(ours.labels, ours.values, expected.predictors, strict=True):
        same = [
            (abs(theirs.values[n] - value), n)
            for n in unused
            if _same_data(got.predictors[n], data)
        ]
        if same:
            unused.remove(at := min(same)[1])
            found.labels.append(name)
            found.values.append(theirs.values[at])
        else:
            missing.append("an intercept" if data[:2] == [1, 0] else f"`{name}`")
    extra = [f"`{shorten(str(theirs.labels[at]), 60)}`" for at in unused]
    said = [f"The model is missing {listed(missing[:6])}."] if missing else []
    said += [f"The model should not include {listed(extra[:6])}."] if extra else []
    if both := [name for name in missing if name in extra]:
        said = [f"The model uses different data for {listed(both[:6])} than was asked for."]
    return found, " ".join(said)


def _same_data(got: list[float], expected: list[float]) -> bool:
    slack = SAME_DATA * max(map(abs, expected))
    return all(abs(theirs - ours) <= slack for theirs, ours in zip(got, expected, strict=True))
