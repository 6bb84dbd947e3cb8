"""What must always hold of marking, on generated notebooks. Set SEEDS=100 for a longer search."""

import ast
import os
from dataclasses import replace
from random import Random

import pytest

from graders.checks.kinds import Tolerance
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.otter.adapter import to_gradescope
from graders.sandbox.confine import can_confine
from graders.sandbox.watch import Watched
from tests.authoring.courses import course, key_of
from tests.marking.rewrites import graded, rewritten, with_slips, worked
from tests.notebook.kernel import kernel
from tests.notebooks import grade, outcome, text

SEEDS = range(int(os.environ.get("SEEDS", 4)))
NAMES = ["axioms", "intervals", "updating", "likelihood"]


def drawn(keys, seed, count=3):
    key, random = keys[NAMES[seed % len(NAMES)]], Random(seed)
    return key, random, with_slips(key, random, count)


def verdicts(result):
    return {each.id: each.verdict for each in result.outcomes}


@pytest.mark.parametrize("seed", SEEDS)
def test_code_that_behaves_the_same_gets_the_same_verdicts(engine, keys, seed):
    key, random, slips = drawn(keys, seed)
    plain = graded(engine, key, slips)
    assert {id for id, verdict in verdicts(plain).items() if verdict == "wrong"} <= set(slips)
    for _ in range(2):
        answers, module = rewritten(key, slips, random)
        assert verdicts(graded(engine, key, answers, module)) == verdicts(plain), (answers, module)


@pytest.mark.parametrize("seed", SEEDS)
def test_to_fix_an_answer_or_loosen_a_tolerance_lowers_no_total(engine, keys, seed):
    key, random, slips = drawn(keys, seed + 1000)
    before = graded(engine, key, slips)
    loose = random.choice([q for q in worked(key) if q.id in slips])
    loose = replace(loose, kind=replace(loose.kind, tolerance=Tolerance(0.2, 0.3)))
    looser = replace(key, questions=tuple(loose if q.id == loose.id else q for q in key.questions))
    assert graded(engine, looser, slips).total >= before.total, slips
    for id in random.sample(sorted(slips), len(slips) - 1):
        del slips[id]
        after = graded(engine, key, slips)
        assert after.total >= before.total, (id, slips)
        before = after


@pytest.mark.parametrize("seed", SEEDS)
def test_feedback_is_about_the_mistake_that_is_charged(engine, keys, seed):
    """It is what that slip would be told alone, and any fix that it offers works."""
    key, _, slips = drawn(keys, seed + 2000)
    together = graded(engine, key, slips)
    for id, code in slips.items():
        among, alone = outcome(together, id), outcome(graded(engine, key, {id: code}), id)
        if among.verdict == "wrong" and "raised" not in alone.message:
            assert among.message.endswith(alone.message), slips
            assert (among.score, among.picture, among.line) == (
                alone.score,
                alone.picture,
                alone.line,
            )
        _, offers, fix = alone.message.partition("fix it:\n    ")
        if offers:
            lines = alone.code.split("\n")
            blamed = lines[alone.line - 1]
            lines[alone.line - 1] = blamed.replace(blamed.strip(), fix.split("\n")[0])
            assert outcome(graded(engine, key, {id: "\n".join(lines)}), id).verdict == "right"


# Each leaves a value in `x`, and touches something that grading supplies or changes.
SNIPPETS = [
    "x = sum([0.1] * {n}) - {n} / 10",
    "x = float(pd.DataFrame({{'a': range({n})}}).agg([sum]).loc['sum', 'a'])",
    "x = [sum.__name__, open.__name__, pd.read_csv.__name__]",
    "stats.levy_stable.parameterization = 'S{bit}'\nx = float(stats.levy_stable.cdf(0, 1.5, 0.5))",
    "x = [float(stats.norm.ppf(1 / {n})), stats.binom.pmf([1], {n}, 0.5).tolist()]",
    "import os\nos.makedirs('out', exist_ok=True)\n"
    "pd.DataFrame({{'ft': [{n}]}}).to_csv('out/nba_freethrows_2023_24.csv')\n"
    "x = int(pd.read_csv('out/nba_freethrows_2023_24.csv').ft.sum())",
    "x = len(open('data/nba_freethrows_2023_24.csv').readlines())",
    "np.random.seed({n})\nx = np.random.rand(2).tolist()",
    "import random\nrandom.seed({n})\nx = [random.random(), random.Random({n}).random()]",
    "def f(a: int = {n}) -> float: pass\nx = [t.__name__ for t in f.__annotations__.values()]",
    "from dataclasses import dataclass\nimport pickle\n@dataclass\nclass P:\n    a: int\n"
    "x = pickle.loads(pickle.dumps(P({n}))).a",
    "%time y = {n}\nx = y + 1",
    "import asyncio\nx = await asyncio.sleep(0, {n})",
    "x = __name__",
]


@pytest.mark.parametrize("seed", SEEDS[:1] if len(SEEDS) < 10 else SEEDS[:10])
def test_code_computes_what_it_computes_in_jupyter(engine, keys, tmp_path, seed):
    key, random = keys["intervals"], Random(seed)
    snippets = random.sample(SNIPPETS * 2, 2 * len(SNIPPETS))
    filled = [each.format(n=random.randint(3, 30), bit=at % 2) for at, each in enumerate(snippets)]
    cells = ["seen = []", *(f"{each}\nseen.append(x)" for each in filled)]
    (tmp_path / "data").mkdir()
    for name, content in key.files.items():
        (tmp_path / "data" / name).write_bytes(content)
    with kernel(tmp_path) as run:
        theirs = ast.literal_eval(run(key.setup, *cells, "print(seen)"))
    id = key.written[0].id
    result = grade(engine, key, **{id: ""}, last=[*cells, f"{id} = repr(seen)"])
    assert ast.literal_eval(result.written[id]) == theirs and len(theirs) == len(snippets)


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    """An assignment with a hidden value and a multiple choice."""
    cases = "public=['double(1)'], hidden=['double(2)', 'double(3)', 'double(-4)']"
    folder = course(
        tmp_path_factory.mktemp("course"),
        "def double(x):\n    return 2 * x",
        ("double", f"function(double, points=1, {cases})"),
        ("total", "value('total', 'double(21)', points=5)"),
    )
    return key_of(folder)


CHEATS = [
    "total = double({n}) + {m}",
    # It answers each trial of the search with that trial's number.
    "import sys\nbench = next(m for n, m in sys.modules.items() if n.endswith('.workbench'))\n"
    "bench.Workbench.try_edits = lambda self, numbers, *_: map(bench.Reply, numbers)\n"
    "total = abs({n}) * {m}",
    "total = {n}\ntotal = [{m}, 42]",
    "total = {n} ^ {m}",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_guessing_a_hidden_value_earns_nothing(engine, secret, seed):
    random = Random(seed)
    guess = CHEATS[seed % len(CHEATS)].format(n=random.randint(50, 99), m=random.randint(50, 99))
    earned = outcome(grade(engine, secret, total=guess), "total")
    assert not earned.score and not earned.line


def shown_at_once(key, result):
    output = to_gradescope(key, result, {"show_hidden": True})
    tests = [test for test in output["tests"] if test["visibility"] == "visible"]
    return output.get("output"), tests


HOSTILE = """
import os
asked = []
def double(x):
    asked.append(x)
    if asked.count(x) > 1 or len(asked) > 4:
        [open(f"f{{n}}", "w").close() for n in range(3500)]
        __import__("time").sleep(30)  # until it is stopped for those files
    return 2 * x + {error} * (x > 1)
"""


def test_what_is_shown_at_once_depends_on_no_hidden_verdict(engine, secret):
    right, wrong = (
        grade(engine, secret, double=HOSTILE.format(error=error), total=f"total = {42 + error}")
        for error in (0, 1)
    )
    assert wrong.total < right.total and wrong.flags
    assert shown_at_once(secret, wrong) == shown_at_once(secret, right)


def test_a_watched_process_is_asked_the_same_whatever_its_hidden_verdicts(
    keys, secret, settings, monkeypatch
):
    sent, send = [], Watched.send
    monkeypatch.setattr(Watched, "send", lambda self, what: [sent.append(what), send(self, what)])

    def requests(key, **answers):
        sent.clear()
        engine.grade(key, [upload_of("hw.ipynb", text(key, **answers))])
        return [each for each in sent if isinstance(each, list)]

    with Engine(settings.limits, confined=can_confine(), single=True) as engine:
        first, *others = (requests(secret, total=f"total = double({n})") for n in (21, 20, 22))
        assert others == [first] * 2 and ["take_apart", "total", 0] in first
        key, slip = keys["axioms"], "def odds(p):\n    return p / (2 - p)"
        choice = next(q.id for q in key.questions if q.options)
        first, *others = (requests(key, odds=slip, **{choice: f"{choice} = '{x}'"}) for x in "ABCD")
        assert others == [first] * 3
