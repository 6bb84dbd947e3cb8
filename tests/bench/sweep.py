"""Many random calls of a question, over all that its prompt allows, boundaries included."""

import inspect
from random import Random

from graders.authoring import catalog, solutions

CALLS = 2000


def sweep(key, question):
    if question.is_value:
        return [question.id]
    declared = next(
        d for d in catalog.assignment(key.name).questions if d.question.id == question.id
    )
    random, calls = Random(0), []
    while len(calls) < CALLS:
        if inspect.isclass(declared.reference):
            calls.append(question.id + space(random))
            continue
        parameters = inspect.signature(declared.reference).parameters.values()
        names = [p.name for p in parameters if p.default is p.empty or random.random() < 0.7]
        drawn = arguments(random)
        call = f"{question.id}({', '.join(f'{name}={drawn[name]}' for name in names)})"
        # The reference's own input checks say which calls are possible.
        known = solutions.given(key) | {question.id: declared.reference}
        if not solutions.replies(key, known, [call])[0].error:
            calls.append(call)
    return calls


def arguments(random):
    def chance():
        return random.choice(
            [0, 1, round(random.random(), 2), *(random.random() for _ in range(7))]
        )

    def price():
        return random.choice([chance(), chance(), round(random.uniform(-0.5, 1.5), 2)])

    def shape():
        return random.choice([0.5, 1, random.uniform(1, 5), random.randint(2, 400)])

    def log():
        fta = [random.randint(0, 12) for _ in range(8)]
        return (
            f"game_log({[random.randint(0, n) for n in fta]}, {fta}, start={random.randint(0, 50)})"
        )

    n = random.choice([1, 2, random.randint(3, 20), random.randint(3, 150)])
    p_a, p_b = price(), price()
    grid = sorted(random.random() for _ in range(9))
    return {
        **{name: chance() for name in ("p", "p0", "p1", "p2", "threshold")},
        **{name: chance() for name in ("prevalence", "sensitivity", "specificity", "prior")},
        **dict.fromkeys(("attempts", "season_fta"), n),
        **{name: random.randint(0, n) for name in ("makes", "season_ft")},
        **{name: random.randint(0, 5000) for name in ("career_ft", "career_fta")},
        "p_both": chance(),
        "factor": random.uniform(0, 50),
        "flips": random.choices([0, 1], k=n),
        "rng": f"np.random.default_rng({random.randrange(1000)})",
        **{name: shape() for name in ("a", "b", "a0", "b0")},
        **dict.fromkeys(("k", "h"), random.choice([0, n, *random.choices(range(n + 1), k=6)])),
        "n": n,
        "level": random.uniform(0.5, 0.999),
        "p_a": p_a,
        "p_b": p_b,
        "p_union": random.choice([price(), p_a + p_b, p_a + p_b + random.choice([1e-8, -1e-8])]),
        "log": log(),
        "data": f"league(Al={log()}, Bo={log()})",
        "player": repr(random.choice(["Al", "Bo"])),
        "min_attempts": random.randint(0, 50),
        "games": random.sample(range(1, 9), 3),
        "priors": {name: (shape(), shape()) for name in "xyz"},
        "grid": f"np.array({grid})",
        "values": f"np.array({[random.random() for _ in grid]})",
    }


def space(random):
    weights = [random.choice([0, random.random(), random.random()]) for _ in range(5)] + [1]
    probs = [weight / sum(weights) for weight in weights]
    probs[0] += random.choice([0, 0, 0, 1e-12, 1e-8, -1e-8, 0.1, -0.1])
    event = random.choice(
        [random.sample(range(8), random.randint(0, 7)), f"lambda x: x > {random.randint(0, 6)}"]
    )
    return f"({list(range(6))}, {probs}).{random.choice(['prob', 'complement'])}({event})"
