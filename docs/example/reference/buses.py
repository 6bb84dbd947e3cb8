"""The right answers of `buses`. Each function's text becomes the worked solution."""

import matplotlib.pyplot as plt
import numpy as np


def route_table(waits):
    return waits.groupby("route")["minutes"].agg(["count", "mean", "std"])


def middle(x):
    return np.median(x)


def bootstrap_se(x, resamples, rng):
    means = rng.choice(x, size=(resamples, len(x))).mean(axis=1)
    return means.std(ddof=1)


def draw_waits(n, longest, rng):
    kept = []
    while len(kept) < n:
        wait = rng.uniform(0, longest)
        if rng.random() < 1 - wait / longest:
            kept.append(wait)
    return np.array(kept)


def plot_waits(x):
    plt.hist(x, bins=8)
    plt.axvline(np.mean(x), color="black", label="mean")
    plt.xlabel("wait (minutes)")
    plt.ylabel("journeys")
    plt.legend()
