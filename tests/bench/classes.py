"""A made-up class for the benchmarks, as like a real one as we can make it.

No two students' functions are the same code: each student has other names for their variables.
About one answer in seven is wrong: over half of those are labelled slips that no assignment
declares, and the rest known mistakes and blanks. Each notebook has its checks' output and its
figures saved in it.
"""

import base64
import json
from contextlib import suppress
from functools import cache
from random import Random

from graders.authoring.lesson import filled_in
from tests.bench.slips import KEYS, LABELLED
from tests.marking.rewrites import renamed

FIGURE_BYTES = 40_000  # about what Matplotlib's PNGs come to in these lessons


@cache
def labelled():
    return json.loads(LABELLED.read_text(encoding="utf-8"))


def notebooks(name, size):
    return [notebook(KEYS[name], Random(f"{name} {seed}")) for seed in range(size)]


def notebook(key, random, skill=None):
    """`skill` is the chance that each answer is right."""
    skill = skill or random.betavariate(6, 1)
    answers = {question.id: answer(key, question, skill, random) for question in key.questions}
    student = f"s{random.getrandbits(24):x}"
    signed = {id: in_own_words(id, code, student) for id, code in answers.items() if code}
    book = json.loads(filled_in(key, signed))
    for count, cell in enumerate((c for c in book["cells"] if c["cell_type"] == "code"), start=1):
        cell |= {"execution_count": count, "outputs": outputs("".join(cell["source"]), random)}
    return json.dumps(book, indent=1)


def in_own_words(id, code, student):
    with suppress(SyntaxError):
        code = renamed(id, code, student) if code.startswith("def ") else code
    return f"{code}\n# {student}"


def answer(key, question, skill, random):
    if random.random() < skill or question.kind.marked_by_hand:
        return labelled()["base"][key.name].get(question.id, question.solution)
    slips = [slip["source"] for slip in labelled()["slips"] if slip["question"] == question.id]
    known = [mistake.source for mistake in question.mistakes]
    (choices,) = random.choices([slips or known, known, [""]], [0.55, 0.3, 0.15])
    return random.choice(choices)


def outputs(source, random):
    if source.startswith("@grader.figure"):
        data = {"image/png": base64.b64encode(random.randbytes(FIGURE_BYTES)).decode()}
    elif source.startswith("grader.check"):
        data = {"text/plain": "What the check said. " * 4, "text/html": "<div></div>" * 25}
    else:
        return []
    return [{"output_type": "display_data", "metadata": {}, "data": data}]
