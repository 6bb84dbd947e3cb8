"""The demo's made-up class: who is in it, and what each of them submits."""

import re
from itertools import product
from random import Random
from typing import NamedTuple

from fpdf import FPDF

from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key

from .made_up import Samples, made_up_answers, read_samples

FIRST_NAMES = ("Amara", "Bo", "Chloé", "Dev", "Emeka", "Farah", "Goran", "Hana")
LAST_NAMES = ("Example", "Sample")
LATE = "Lena Latecomer"
DUE = "2025-09-20 23:59"
RENAMED = {"lower": "lb", "upper": "ub", "mle": "phat", "se": "stderr", "z": "zstar", "row": "r"}


class Submission(NamedTuple):
    student: str
    day: int  # of September 2025
    file: str
    content: str | bytes


def essays() -> dict[str, tuple[str, list[str]]]:
    """By its text: each written answer's question, and the labels of the comments it deserves."""
    headed = ((h.split(), texts) for h, texts in read_samples("essays.txt").items())
    return {text: (id, labels) for (id, *labels), texts in headed for text in texts}


def made_up_class(key: Key) -> list[Submission]:
    """Most are ordinary. The names of the others say what is special about their work."""
    rng, samples, unused = Random(418), read_samples("answers.txt"), essays()

    def answers(**changed: str) -> dict[str, str]:
        own = made_up_answers(key, rng, samples) | changed
        if texts := [text for text, (id, _) in unused.items() if id in own]:
            id, _ = unused.pop(text := rng.choice(texts))
            own[id] = f'{id} = r"""\n{text}\n"""'
        return own

    def notebook(student: str, answers: dict[str, str], day: int = 20) -> Submission:
        return Submission(student, day, f"{key.name}.ipynb", filled_in(key, answers))

    code = {q.id: samples.get(f"{q.id} right", [q.solution])[0] for q in key.autograded}
    ordinary = {" ".join(name): answers() for name in product(FIRST_NAMES, LAST_NAMES)}
    original = answers(**{id: samples[f"{id} rare"][0] for id in code if f"{id} rare" in samples})
    return [
        *(notebook(name, own, rng.choice((19, 20, 20))) for name, own in ordinary.items()),
        notebook("Rita Right", answers(**code)),
        notebook("Finn Followthrough", answers(**code | _early_mistake(key, samples))),
        notebook("Olly Original", original),
        notebook("Cam Copier", {id: _renamed(source) for id, source in original.items()}),
        notebook("Uma Untouched", {}),
        notebook("Remy Resubmits", {}, 19),
        notebook("Remy Resubmits", answers()),
        Submission("Pat Printout", 20, f"{key.name}.pdf", _printed(code)),
        Submission("Tru Truncated", 20, f"{key.name}.ipynb", filled_in(key, code)[:2000]),
        notebook(LATE, answers(), 22),
    ]


def _early_mistake(key: Key, samples: Samples) -> dict[str, str]:
    """A mistake in the answer that the most others build on."""
    slips = {q.id: q.mistakes[0].source for q in key.questions if q.mistakes}
    most_used = sorted(slips, key=lambda id: sum(id in q.builds_on for q in key.questions))[-1:]
    return {id: samples.get(f"{id} wrong", [slips[id]])[0] for id in most_used}


def _renamed(source: str) -> str:
    code = re.sub(r" *#.*", "", source)
    return (
        re.sub(r"\w+", lambda word: RENAMED.get(word[0], word[0]), code) if "def " in code else code
    )


def _printed(answers: dict[str, str]) -> bytes:
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Courier", size=10)
    pdf.multi_cell(
        0,
        5,
        "\n\n".join(answers.values()).encode("latin-1", "replace").decode("latin-1"),
        align="L",
    )
    return bytes(pdf.output())
