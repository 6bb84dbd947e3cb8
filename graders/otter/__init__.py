"""How `otter grade`, `otter run` and Gradescope reach the engine."""
