"""How whole notebooks fare on a bootstrap interval that is asked as a `value`.

    python -m tests.bench.random_values

Each made-up student sets a seed of their own, in one of three ways.
"""

import tempfile
from collections import Counter
from pathlib import Path

from graders.marking.engine import Engine
from graders.sandbox.confine import can_confine
from graders.settings import Settings
from tests.authoring.courses import course, key_of
from tests.authoring.test_seeds import QUESTIONS, SET_UP, graded

STUDENTS = 10  # for each way of seeding, and each level
WAYS = [
    "np.random.seed({})\nmeans = np.random.choice(x + noise, (2000, 30)).mean(axis=1)",
    "means = np.random.RandomState({}).choice(x + noise, (2000, 30)).mean(axis=1)",
    "own = np.random.default_rng({})\nmeans = own.choice(x + noise, (2000, 30)).mean(axis=1)",
]


def main():
    with tempfile.TemporaryDirectory() as folder:
        key = key_of(course(Path(folder), "", *QUESTIONS.items(), lesson=SET_UP))
    with Engine(Settings().limits, confined=can_confine()) as engine:
        for level in (95, 90):
            interval = f"interval = np.percentile(means, [50 - {level} / 2, 50 + {level} / 2])"
            found = Counter()
            for seed in range(STUDENTS * len(WAYS)):
                means = WAYS[seed % len(WAYS)].format(1000 * level + seed)
                scores, flags = graded(engine, key, means=means, interval=interval)
                found.update(students=1, full=sum(scores) == len(scores), reviewed=bool(flags))
            students, full, reviewed = found.values()
            print(
                f"{level}% for 95%: {full} of {students} get full points, {reviewed} are reviewed"
            )


if __name__ == "__main__":
    main()
