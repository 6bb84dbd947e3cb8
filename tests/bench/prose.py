"""Counts the blank written answers that go to a TA: `python -m tests.bench.prose [unseen|tuned]`.

The notebooks are model-written, with their own comments and scratch cells. Each one's written
answer is taken out, and is then put back in places where students do put it.
"""

import sys
from collections import Counter

from graders.authoring.lesson import notebook
from graders.checks.model.key import Cell
from graders.checks.reply import Reply
from graders.intake.files import read_files, upload_of
from graders.intake.work import find_work
from graders.marking.review import written_answers
from graders.settings import Limits
from tests.bench.whole import KEYS, labelled

NAME_LINES = [
    "Name: {}",
    "**Name:** {}  \n**Student ID:** 20417\n**Date:** September 21",
    "# {}",
    "{}, STAT 418, Section 2",
    "{} - Homework 1",
    "Submitted by {}",
    "My name is {}.",
]
NAMES = ["Ana López", "Li Wei", "sam okafor"]


def is_seen(key, cells):
    files = read_files([upload_of("hw.ipynb", notebook(cells))], Limits())
    blank = {question.id: [Reply("")] for question in key.written}
    return any(written_answers(key, find_work(files, key, Limits()), blank)[0].values())


def main(name):
    seen, tried = Counter(), Counter()
    for book in labelled(name):
        key = KEYS[book["assignment"]]
        own = dict(book["cells"])
        answer = "\n".join(own.pop(key.written[0].id, [])).partition("=")[2].strip("r\"' \n")
        cells = [c._replace(source=s) for c in key.cells for s in own.get(c.answers, [c.source])]
        at = [cell.answers for cell in cells].index(key.written[0].id) - 1
        cases = [("no answer; own comments and scratch cells", cells)]
        if not is_seen(key, cells):
            lines = (line.format(who) for line in NAME_LINES for who in NAMES)
            cases += [("no answer; a name line", [Cell("markdown", x), *cells]) for x in lines]
            comment = "\n".join(f"# {line}" for line in answer.splitlines())
            for cell in [Cell("markdown", answer), Cell("code", comment)] * bool(answer):
                places = [[cell, *cells], [*cells, cell], [*cells[:at], cell, *cells[at + 1 :]]]
                cases += [("the answer in an odd place", each) for each in places]
        for kind, each in cases:
            tried[kind] += 1
            seen[kind] += is_seen(key, each)
    print("| Notebook | Goes to a TA |\n|---|---|")
    print(*(f"| {kind} | {seen[kind]} of {tried[kind]} |" for kind in tried), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "unseen")
