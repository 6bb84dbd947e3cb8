"""The demo's made-up class: who is in it, and what each of them submits."""

from itertools import product
from random import Random
from typing import NamedTuple

from fpdf import FPDF

from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key

from .made_up import made_up_answers, read_samples

FIRST_NAMES = ("Amara", "Bo", "Chloé", "Dev", "Emeka", "Farah", "Goran", "Hana")
LAST_NAMES = ("Example", "Sample")
LATE = "Lena Latecomer"
DUE = "2025-09-20 23:59"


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
        mine = made_up_answers(key, rng, samples) | changed
        if texts := [text for text, (id, _) in unused.items() if id in mine]:
            id, _ = unused.pop(text := rng.choice(texts))
            mine[id] = f'{id} = r"""\n{text}\n"""'
        return mine

    def own(name: str) -> dict[str, str]:
        return {q.id: samples[h][0] for q in key.questions if (h := f"{q.id} {name}") in samples}

    def notebook(student: str, answers: dict[str, str], day: int = 20) -> Submission:
        return Submission(student, day, f"{key.name}.ipynb", filled_in(key, answers))

    code = {q.id: samples.get(f"{q.id} right", [q.solution])[0] for q in key.autograded}
    ordinary = {" ".join(name): answers() for name in product(FIRST_NAMES, LAST_NAMES)}
    original = answers(**own("Olly"))
    return [
        *(notebook(name, mine, rng.choice((19, 20, 20))) for name, mine in ordinary.items()),
        notebook("Rita Right", answers(**code)),
        notebook("Finn Followthrough", answers(**code | own("Finn"))),
        notebook("Olly Original", original),
        notebook("Cam Copier", original | own("Cam")),
        notebook("Uma Untouched", {}),
        notebook("Remy Resubmits", {}, 19),
        notebook("Remy Resubmits", answers()),
        Submission("Pat Printout", 20, f"{key.name}.pdf", _printed(code)),
        Submission("Tru Truncated", 20, f"{key.name}.ipynb", filled_in(key, code)[:2000]),
        notebook(LATE, answers(), 22),
    ]


def _printed(answers: dict[str, str]) -> bytes:
    text = "\n\n".join(answers.values()).encode("ascii", "replace").decode()
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Courier", size=10)
    pdf.multi_cell(0, 5, text, align="L")
    return bytes(pdf.output())
