"""What a student uses in their notebook: `grader`, its checks, and the zip to submit.

The handout carries a copy, so it imports the rest of this package by relative paths.
"""
