"""Decides whether two values are the same answer."""
