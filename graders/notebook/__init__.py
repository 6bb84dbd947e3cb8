"""What runs beside a student's code: their cells, `grader`, and submitting.

The handout carries a copy, so it imports the rest of this package by relative paths.
"""
