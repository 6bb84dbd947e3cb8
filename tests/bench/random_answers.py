"""How often ESTIMATE and DRAWS refuse an honest answer, or pass a wrong one.

    python -m tests.bench.random_answers

A trial is one case as grading runs it: twelve runs of the answer, against a calibration of the
reference. No seed is used twice, and each calibration serves only a few trials of each answer.
"""

from collections import Counter
from itertools import count

import numpy as np

from graders.checks import kinds
from graders.checks.compare.plain import plain
from graders.checks.compare.spread import RUNS
from graders.checks.values import Runs
from tests.bench.random_styles import TASKS

CALIBRATIONS, TRIALS, VALUES = 20, 4, 150
seeds = count(10**6)


def run(function):
    return plain(function(np.random.default_rng(next(seeds))))


def passes(task):
    kind, passed = getattr(kinds, task.kind), Counter()
    for _ in range(CALIBRATIONS):
        against = kind.calibrate(lambda number: run(task.reference), repeated=True)
        for style, answer in (task.honest | task.wrong).items():
            for _ in range(TRIALS if style in task.honest else 1):
                passed[style] += kind.compare(Runs(run(answer) for _ in range(RUNS)), against).right
    return passed


def values_refused(task):
    """A value's check in the notebook sees one run. These runs are all the reference's own."""
    kind, refused = getattr(kinds, task.kind), 0
    for _ in range(CALIBRATIONS):
        against = kind.calibrate(lambda number: run(task.reference), repeated=False)
        refused += sum(not kind.compare(run(task.reference), against).right for _ in range(VALUES))
    return refused


def main():
    totals = Counter()
    for name, task in TASKS.items():
        passed = passes(task)
        refused = Counter({style: CALIBRATIONS * TRIALS - passed[style] for style in task.honest})
        missed = Counter({style: passed[style] for style in task.wrong})
        print(f"{name}: refused {dict(+refused)}, wrongly passed {dict(+missed)}")
        totals.update(honest=len(refused), refused=refused.total())
        totals.update(wrong=len(missed), missed=missed.total())
    honest, refused, wrong, missed = totals.values()
    print(f"{honest} honest styles: {refused} of {honest * CALIBRATIONS * TRIALS} trials refused")
    print(f"{wrong} wrong answers: {missed} of {wrong * CALIBRATIONS} trials passed")
    # The ends of a median's interval take too few values, so `build` refuses it as a public value.
    tasks = [task for name, task in TASKS.items() if "median" not in name]
    values = len(tasks) * CALIBRATIONS * VALUES
    print(f"Single runs of a value: {sum(map(values_refused, tasks))} of {values} refused")


if __name__ == "__main__":
    main()
