"""The ways in which work stops with a message in place of a traceback."""


class UserError(Exception):
    """A command cannot go on. The message is one line that says what to do."""


class Held(Exception):
    """A submission gets no score until a TA has looked at it. The message is the cause."""


def described(error: Exception) -> str:
    """Such as "notes.txt: No such file or directory", without Python's error number."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
