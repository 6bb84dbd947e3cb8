"""Finds the faulty line of a wrong answer, by trying small edits until one makes it right."""
