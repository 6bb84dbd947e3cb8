"""One folder for each assignment: its lesson, its questions and its generated notebook."""
