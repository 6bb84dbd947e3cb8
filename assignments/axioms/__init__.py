"""Sections 1.1 and 1.2: the rules of probability, and two readings of them."""
