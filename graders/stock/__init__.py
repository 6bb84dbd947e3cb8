"""Grades an assignment that was written for stock Otter, from its zip or its master notebook."""

from . import judge  # noqa: F401  (which tells the engine how to grade by an OtterKey)
