"""Grades an assignment that was written for stock Otter, from its zip or its master notebook."""
