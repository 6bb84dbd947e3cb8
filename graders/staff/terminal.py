"""What the TA reads in the terminal. Much of it quotes students, so none of it is trusted."""

from collections.abc import Iterable, Sequence

from msgspec import Struct


class Notice(Struct, frozen=True):
    """A list with a heading, such as the students whose grades are withheld."""

    heading: str
    items: Sequence[str]
    advice: str = ""


def one_line(text: str) -> str:
    """Without line breaks, escape codes or anything else that does not print."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def points_text(points: float) -> str:
    return f"{round(points, 2) + 0.0:.10g}"  # adding zero turns -0 into 0


def say(text: str, indent: str = "") -> None:
    print(indent + one_line(text))


def say_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say_list(notice.heading, notice.items, notice.advice)


def say_list(heading: str, items: Iterable[object], advice: str = "") -> None:
    """Says nothing if there are no items."""
    if lines := list(items):
        say(f"{heading} ({len(lines)}):")
        for line in lines:
            say(str(line), indent="  ")
        if advice:
            say(f"-> {advice}", indent="  ")
