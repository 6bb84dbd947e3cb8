"""The instructor's side: declare questions, derive the key, build and audit."""
