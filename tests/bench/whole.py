"""Marks whole labelled notebooks: `python -m tests.bench.whole [unseen|tuned] [--messages]`."""

import json
import os
import sys
from pathlib import Path
from statistics import fmean

from graders.authoring.lesson import notebook
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits
from tests.conftest import Keys

KEYS = Keys()


def labelled(name):
    path = Path(__file__).with_name("notebooks") / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))["notebooks"]


def text(book):
    cells = KEYS[book["assignment"]].cells
    own = ((cell, book["cells"].get(cell.answers, [cell.source])) for cell in cells)
    return notebook([cell._replace(source=source) for cell, sources in own for source in sources])


def marked(engine, books):
    """Each notebook, with a row for each answer: its outcome, points, share and mean label."""
    for name in dict.fromkeys(book["assignment"] for book in books):
        key, some = KEYS[name], [book for book in books if book["assignment"] == name]
        uploads = ([upload_of("hw.ipynb", text(book))] for book in some)
        for book, result in zip(some, engine.grade_all(key, uploads, os.cpu_count()), strict=True):
            assert not result.held, (book["name"], result.traceback or result.held)
            points = {question.id: question.points for question in key.questions}
            rows = [
                (
                    each,
                    points[each.id],
                    each.score / points[each.id],
                    fmean(book["shares"][each.id]),
                )
                for each in result.outcomes
            ]
            yield book, rows, result


def out_of_100(rows, column):
    return 100 * sum(row[1] * row[column] for row in rows) / sum(row[1] for row in rows)


def main(name, messages):
    with Engine(Limits()) as engine:
        graded = list(marked(engine, labelled(name)))
    for book, rows, result in graded if messages else ():
        print(f"# {book['name']}: {out_of_100(rows, 2):.0f}, labelled {out_of_100(rows, 3):.0f}")
        print(*result.flags, sep="\n", end="\n" * bool(result.flags))
        for each, _, share, label in rows:
            if min(share, label) < 1 and each.id in book["cells"]:
                note = book["notes"].get(each.id, "")
                print(f"## {each.id}: earned {share:.2f}, labelled {label:.2f} ({note})")
                print(each.code, "--", each.message, each.credit, sep="\n")
    worked = [
        (share, label, book["shares"][each.id])
        for book, rows, _ in graded
        for each, _, share, label in rows
        if each.id in book["cells"] and not KEYS[book["assignment"]].question(each.id).options
    ]
    wrong = [row for row in worked if row[1] < 1]
    inherited = [r[2] for book, rows, _ in graded for r in rows if r[0].id in book["inherited"]]
    errors = [abs(out_of_100(rows, 2) - out_of_100(rows, 3)) for _, rows, _ in graded]
    lazy = [
        # A right answer earns its points, however lazy the rest of the notebook is.
        out_of_100([(*row[:2], row[2] * (row[2] < 1), row[3]) for row in rows], 2)
        for book, rows, _ in graded
        if book["type"] == "lazy"
    ]
    print("| Measure | Found |\n|---|---|")
    for measure, found in {
        "Notebooks; wrong answers": f"{len(graded)}; {len(wrong)}",
        "Distance from the labelled share": f"{fmean(abs(s - x) for s, x, _ in wrong):.3f}",
        "Distance between the two labellings": f"{fmean(abs(a - b) for *_, (a, b) in wrong):.3f}",
        "Error in a total, out of 100": f"{fmean(errors):.1f}, at most {max(errors):.1f}",
        "Inherited errors charged again": f"{sum(s < 1 for s in inherited)} of {len(inherited)}",
        "Labelled right twice, but charged": sum(s < 1 == label for s, label, _ in worked),
        "Most that a lazy notebook's wrong answers earn": f"{max(lazy):.0f}%",
    }.items():
        print(f"| {measure} | {found} |")


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--messages"]
    main(names[0] if names else "unseen", "--messages" in sys.argv)
