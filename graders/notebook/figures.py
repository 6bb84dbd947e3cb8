"""Catches what a function draws, as one picture."""

import base64
import io
from collections.abc import Callable
from typing import Any

LONGEST_SIDE = 1000  # pixels, of each figure
MOST_FIGURES = 3


def drawn(draw: Callable[[], Any]) -> Any:
    """The figures that the call makes or returns, one above another, as a PNG in base64.

    If there are none, what it returned: a stub's `...` must still be seen.
    """
    from unittest.mock import patch

    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    before = plt.get_fignums()
    plt.figure()  # so that nothing is added to a figure that an earlier cell left open
    try:
        with patch.object(plt, "show"), patch.object(plt, "close"):  # either would discard it
            result = draw()
        returned = result if isinstance(result, Figure) else getattr(result, "figure", None)
        made = [*(plt.figure(n) for n in plt.get_fignums() if n not in before), returned]
        figures = [each for each in dict.fromkeys(made) if isinstance(each, Figure) and each.axes]
        if not figures:
            return result if result is ... else None
        return _stacked(figures[-MOST_FIGURES:])
    finally:
        for number in set(plt.get_fignums()).difference(before):
            plt.close(number)


def _stacked(figures: list[Any]) -> str:
    from PIL import Image  # which Matplotlib needs too

    images = []
    for figure in figures:
        figure.savefig(png := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
        images.append(Image.open(png))
        images[-1].thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    size = max(image.width for image in images), sum(image.height for image in images)
    sheet, top = Image.new("RGB", size, "white"), 0
    for image in images:
        sheet.paste(image, (0, top), image.convert("RGBA"))
        top += image.height
    sheet.quantize().save(png := io.BytesIO(), format="png")
    return base64.b64encode(png.getvalue()).decode()
