"""What the TA reads in the terminal. Much of it quotes students, so none of it is trusted."""

from collections.abc import Iterable


def one_line(text: str) -> str:
    """Without line breaks, escape codes or anything else that does not print."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def figure(points: float) -> str:
    return f"{round(points, 2) + 0.0:.10g}"  # adding zero turns -0 into 0


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def say(text: str, indent: str = "") -> None:
    print(indent + one_line(text))


def say_list(heading: str, items: Iterable[str], advice: str = "") -> None:
    """Says nothing if there are no items."""
    if lines := list(items):
        say(f"{heading} ({len(lines)}):")
        for line in lines:
            say(line, indent="  ")
        if advice:
            say(f"-> {advice}", indent="  ")
