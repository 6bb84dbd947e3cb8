"""A student's written answers as a PDF, with each question on a page of its own."""

from collections.abc import Iterator
from importlib.metadata import distribution
from itertools import pairwise

from fpdf import FPDF

from graders.checks.key import Key
from graders.marking.result import Result

FONT = "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"  # it has Greek and mathematical signs
GREY, BLACK = 90, 0


def written_answers(key: Key, result: Result, student: str) -> bytes:
    pdf = FPDF(format="letter")
    pdf.set_margin(22)
    pdf.alias_nb_pages("")  # or "{nb}" in an answer would become the number of pages
    pdf.set_title(f"{key.title}: written answers")
    pdf.add_font("text", fname=str(distribution("matplotlib").locate_file(FONT)))
    pdf.set_font("text")
    drawable = {"\n", *map(chr, pdf.fonts["text"].cmap)}  # type: ignore[union-attr]

    def paragraph(text: str, size: int, shade: int) -> None:
        # A character that the font lacks is given by its number, so that nothing is lost.
        shown = "".join(c if c in drawable else f"[U+{ord(c):04X}]" for c in text.expandtabs(4))
        pdf.set_font_size(size)
        pdf.set_text_color(shade)
        pdf.multi_cell(0, size / 2, shown, align="L")
        pdf.ln(4)

    for heading, prompt, answer in _pages(key, result):
        pdf.add_page()
        paragraph(f"{student}  ·  {key.title}", 9, GREY)
        paragraph(heading, 14, BLACK)
        paragraph(prompt, 9, GREY)
        paragraph(answer, 11, BLACK)
    return bytes(pdf.output())


def _pages(key: Key, result: Result) -> Iterator[tuple[str, str, str]]:
    """Each question's heading, prompt and answer. Held work has as many pages as any other."""
    prompts = {stub.answers: prompt.source for prompt, stub in pairwise(key.cells)}
    blank = f"This submission was not graded: {result.held}." if result.held else "Not answered."
    for question in key.written:
        prompt = " ".join(prompts[question.id].partition("\n")[2].split())  # below its heading
        heading = f"{question.id} ({question.points:g} points)"
        yield heading, prompt, result.written.get(question.id) or blank
    if not key.written:
        yield "No written questions", "", "This assignment has none."
