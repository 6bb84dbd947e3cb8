"""Typesets TeX as MathML, which browsers draw with no script, font download or network."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

LONGEST = 2_000  # characters of one formula
MACRO = re.compile(r"\\(def|(re)?new(command|environment))")  # a few can expand without limit
# TeX can ask for links and styles too, and the formula may be a student's.
ATTRIBUTES = {"display", "displaystyle", "scriptlevel", "mathvariant", "linethickness"}
ATTRIBUTES |= {"accent", "stretchy", "fence", "form", "movablelimits", "columnalign", "width"}


def typeset(tex: str, display: bool = False) -> str:
    """HTML for one formula. One that cannot be typeset is shown as it was typed."""
    as_typed = f"<code>{html.escape(tex)}</code>"
    if len(tex) > LONGEST or MACRO.search(tex):
        return as_typed
    try:
        formula = convert_to_element(tex, display="block" if display else "inline")
    except Exception:  # the library has many exceptions for bad TeX, with no common base
        return as_typed
    for element in formula.iter():
        element.attrib = {name: text for name, text in element.items() if name in ATTRIBUTES}
        # The library keeps symbols as entities. Its own way to print them would unescape "<" too.
        element.text = html.unescape(element.text or "")
    formula.set("alttext", tex)
    return tostring(formula, encoding="unicode", method="html")
