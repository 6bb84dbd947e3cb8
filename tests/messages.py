"""Checks what a message is about, so that rewording it breaks no test.

A subject is a name, a number, a command or one topic word, or else a tuple of subjects. Where a
result has a field for the fact, such as a status or a diagnosis, check that field instead.
"""

import re


def about(*subjects):
    """A pattern for a text that has every subject, in any order and in any case."""
    return rf"(?is)\A{_each(subjects)}"


def mentions(text, *subjects):
    return bool(re.search(about(*subjects), text))


def _each(subject):
    if isinstance(subject, tuple):
        return "".join(map(_each, subject))
    # "3 s" is not in "0.3 s", and "line 1" is not in "line 12". A word may have an ending.
    before = r"(?<!\w)(?<!\d\.)" if re.match(r"\w", subject) else ""
    after = r"(?!\.?\d)" if subject[-1:].isdigit() else ""
    return f"(?=.*{before}{re.escape(subject)}{after})"
