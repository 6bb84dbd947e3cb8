"""A student's written answers as a PDF, with each question on a page of its own."""

import io
from base64 import b64decode
from importlib.metadata import distribution

from fpdf import FPDF

from graders.checks.model.key import Key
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

    prompts = key.prompts
    blank = f"This submission was not graded: {result.held}." if result.held else "Not answered."
    for question in key.written:  # held work has as many pages as any other
        pdf.add_page()
        paragraph(f"{student}  ·  {key.title}", 9, GREY)
        paragraph(f"{question.id} ({question.points:g} points)", 14, BLACK)
        paragraph(" ".join(prompts[question.id].split()), 9, GREY)
        if png := result.figures.get(question.id):
            try:
                pdf.image(io.BytesIO(b64decode(png)), w=pdf.epw, h=110, keep_aspect_ratio=True)
            except Exception:  # a student's process may send any bytes
                paragraph("The figure is damaged.", 11, GREY)
        paragraph(result.written.get(question.id) or blank, 11, BLACK)
    if not key.written:
        pdf.add_page()
        paragraph(f"{key.title} has no written questions.", 11, BLACK)
    return bytes(pdf.output())
