"""Marks labelled wrong answers through the real engine: `python -m tests.bench.slips [FILE]`.

Each replaces one answer in an otherwise right notebook. `--messages` prints what each was told.
"""

import json
import os
import sys
from pathlib import Path
from statistics import fmean

from graders.authoring.lesson import filled_in
from graders.demo.made_up import right_answers
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits
from tests.conftest import Keys
from tests.notebooks import outcome

LABELLED = Path(__file__).with_name("slips.json")
NEAR_MISS = 0.7
KEYS = Keys()


def notebook(base, answer):
    key = KEYS[answer["assignment"]]
    changed = {answer["question"]: answer["source"]}
    return filled_in(key, right_answers(key) | base[key.name] | changed)


def marked(engine, base, answers):
    """Each answer, with its outcome, the share that it earned and the whole result."""
    for name in dict.fromkeys(answer["assignment"] for answer in answers):
        key, some = KEYS[name], [answer for answer in answers if answer["assignment"] == name]
        uploads = ([upload_of("hw.ipynb", notebook(base, answer))] for answer in some)
        for answer, result in zip(
            some, engine.grade_all(key, uploads, os.cpu_count()), strict=True
        ):
            assert not result.held, (answer, result.traceback or result.held)
            own = outcome(result, answer["question"])
            yield answer, own, own.score / key.question(own.id).points, result


def charged_again(answer, result):
    key = KEYS[answer["assignment"]]
    others = (each for each in result.outcomes if each.id != answer["question"])
    return [each.id for each in others if each.score < key.question(each.id).points]


def main(path, messages):
    labelled = json.loads(path.read_text(encoding="utf-8"))
    with Engine(Limits()) as engine:
        slips, lazy, right = (
            list(marked(engine, labelled["base"], labelled.get(part, [])))
            for part in ("slips", "lazy", "right")
        )
    for answer, own, share, result in [*slips, *lazy, *right] if messages else ():
        label = answer.get("share", answer.get("type", "right"))
        print(
            f"## {own.id}: {answer['name']}. Labelled {label}, earned {share:.2f}, {own.diagnosis}"
        )
        again = charged_again(answer, result)
        print(
            answer["source"],
            "--",
            own.message,
            *([f"ALSO LOST: {again}"] if again else []),
            "",
            sep="\n",
        )
    near = [share for answer, _, share, _ in slips if answer["share"] >= NEAR_MISS]
    said = [own.diagnosis for _, own, share, _ in slips if share < 1]
    print("| Measure | Found |\n|---|---|")
    for measure, found in {
        "Slips": len(slips),
        "That cost a later answer any points": sum(bool(charged_again(a, r)) for a, *_, r in slips),
        "Given full marks": len(slips) - len(said),
        "Near misses given zero": f"{near.count(0)} of {len(near)}",
        "Mean distance from the label": f"{fmean(abs(s - a['share']) for a, _, s, _ in slips):.3f}",
        "Feedback that is only two values": f"{said.count('none')} of {len(said)}",
        "Non-attempts given any points": f"{sum(s > 0 for _, _, s, _ in lazy)} of {len(lazy)}",
        "Right answers refused": f"{sum(s < 1 for _, _, s, _ in right)} of {len(right)}",
    }.items():
        print(f"| {measure} | {found} |")


if __name__ == "__main__":
    paths = [Path(word) for word in sys.argv[1:] if word != "--messages"]
    main(paths[0] if paths else LABELLED, "--messages" in sys.argv)
