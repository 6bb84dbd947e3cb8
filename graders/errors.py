"""The two ways in which work stops with a message in place of a traceback."""


class UserError(Exception):
    """A command cannot go on. The message is one line that says what to do."""


class Held(Exception):
    """A submission gets no score until a TA has looked at it. The message is the cause."""
