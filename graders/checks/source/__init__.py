"""Reads a student's code without running it."""
