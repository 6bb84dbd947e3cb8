"""Compares answers with expected values and says what went wrong.

The handout carries a copy of this package, so it imports nothing else of ours and holds no
solution. The student's `grader.check` and the judge both run it.
"""
