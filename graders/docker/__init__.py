"""Grades a class in one Docker container, for machines that cannot confine student code."""
