"""Hides an optional package that JupyterLab brings and that nothing here uses.

Where it is installed, `jsonschema` imports it, which adds over a second to each start of Otter,
a student's kernel or JupyterLab. `tests/conftest.py` puts this folder first on their path.
"""

raise ImportError("the tests run without rfc3987_syntax")
