"""Whatever bytes arrive, the result is a verdict or a stated cause, and never our own crash."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders.checks.feedback.messages import examine, picture
from graders.checks.model.stored import dumps
from graders.checks.reply import Reply
from graders.checks.values import Distribution, Labelled, Opaque, Table, Unfinished, Unordered
from graders.demo.made_up import right_answers
from graders.errors import Held
from graders.intake.files import read_files, upload_of
from graders.intake.work import find_work
from graders.marking.credit import credit
from graders.repair.investigation import Investigation
from graders.sandbox.wire import Stopped, decode
from graders.settings import Limits
from tests.notebooks import text, zipped

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)
words = st.sampled_from(["a", "b", "beta", "lower", "upper", "1e999", "\ud800"])
cell_words = st.sampled_from(["cells", "worksheets", "cell_type", "code", "source", "input"])


def documents(words):
    scalars = st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400) | words
    return st.recursive(
        scalars,
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(words, inner, max_size=2)
            | st.builds(
                Table,
                *[st.lists(x, max_size=2) for x in (inner, words, st.lists(inner, max_size=2))],
            )
            | st.builds(Labelled, *[st.lists(inner, min_size=2, max_size=2)] * 2, st.booleans())
            | st.builds(Unordered, st.lists(inner, max_size=3))
            | st.builds(
                Distribution, words, st.builds(Labelled, *[st.lists(inner, max_size=1)] * 2), inner
            )
            | st.builds(Opaque, words)
            | st.just(Unfinished())
        ),
        max_leaves=10,
    )


def damaged(content, seed):
    random, content = Random(seed), bytearray(content)
    for _ in range(random.randint(1, 4)):
        # A zip's structure is at its two ends.
        at = random.choice(
            [random.randrange(len(content)), random.randrange(60), -random.randrange(1, 150)]
        )
        content[at : at + random.choice([0, 1, 1, 1, 9]) or None] = random.randbytes(1)
    return bytes(content)


@seeded
@given(value=documents(words))
def test_any_value_is_judged_and_earns_nothing_as_a_constant(keys, value):
    try:
        _, reply = decode(dumps(["reply", value, False, False]).encode())
    except Stopped:
        return
    for name in ("axioms", "intervals", "updating"):
        for question in keys[name].autograded:
            replies = [reply] * len(question.cases)
            finding = examine(question, replies)
            (finding.message + picture(question, finding, replies)).encode()
            unnamed = Investigation(replies, replace(finding, mistake=None))
            assert question.is_value or not credit(question, unnamed, 0).share


def test_damaged_messages_are_decoded_or_refused():
    table = Table([1, 2], ["a", "b"], [[0.5, [1, Labelled(["a"], [2])]], [None, "x"]])
    line = dumps(["reply", [table] * 2, False, False]).encode()
    kinds = set()
    for seed in range(3000):
        try:
            kinds.add(type(decode(damaged(line, seed))[1]))
        except Stopped:
            kinds.add(Stopped)
    assert kinds == {Reply, Stopped}


@pytest.mark.parametrize(
    "line", [b"[" * 100_000, b'["at", 1e999, 0]', b'["at", NaN, 0]', b"\xff", b""]
)
def test_extreme_messages_are_refused(line):
    with pytest.raises(Stopped):
        decode(line)


@pytest.mark.parametrize("name", ["hw.ipynb", "hw.zip", "hw.py"])
def test_damaged_files_are_opened_or_held(keys, name):
    key = keys["likelihood"]
    content = {
        "hw.ipynb": text(key).encode(),
        "hw.zip": zipped({"a/hw.ipynb": text(key), "a/é.txt": "x"}),
        "hw.py": "\n\n".join(right_answers(key).values()).encode(),
    }[name]
    opened = 0
    for seed in range(300):
        with suppress(Held):
            files = read_files([upload_of(name, damaged(content, seed))], Limits())
            opened += bool(find_work(files, key, Limits()).cells)
    assert 0 < opened < 300


@seeded
@given(document=documents(cell_words))
def test_json_that_is_no_notebook_is_held(keys, document):
    with pytest.raises(Held):
        files = read_files([upload_of("hw.ipynb", dumps(document))], Limits())
        find_work(files, keys["likelihood"], Limits())
