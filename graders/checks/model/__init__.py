"""The answer key as data: its questions, their test cases, and how it is stored."""
