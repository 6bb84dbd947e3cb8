"""Both kinds of error in finding copied work: python -m tests.bench.copying

Each assignment has a made-up class of 30 who did not copy. Some are whole model-written notebooks.
The others are assembled from six sets of right answers, so they are far more alike than real
students, with some of the labelled wrong answers. Copiers take all or half of someone's answers,
and disguise them. The search was tuned on `intervals`, which is therefore left out.
"""

import ast
import json
import os
from collections import Counter
from pathlib import Path
from random import Random

from graders.authoring.lesson import filled_in
from graders.demo.made_up import right_answers
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits
from graders.staff.assignment import assignment_of
from graders.staff.desk.copying import copied_pairs
from tests.conftest import Keys
from tests.copies import disguised, reworded

HONEST, COPIERS = 30, 6  # of each kind
WRONG_SHARE, OWN_STYLE = 0.15, 0.4
SLIPS = json.loads(Path(__file__).with_name("slips.json").read_text("utf-8"))


def styles(key):
    """Right answers in several styles, each with the helpers that it needs in its first answer."""
    found = [right_answers(key), right_answers(key) | SLIPS["base"][key.name]]
    for path in sorted(Path("assignments", key.name, "alternatives").glob("*.py")):
        answers, helpers = {}, []
        for node in ast.parse(path.read_text("utf-8")).body:
            name = getattr(node, "name", None) or ast.unparse(node).partition(" = ")[0]
            if name in found[0]:
                answers[name] = ast.unparse(node)
            else:
                helpers.append(ast.unparse(node))
        found.append(found[0] | answers | {"helpers": "\n".join(helpers)})
    return found


def assembled(key, rng, count):
    """No two have the same wrong answer, since each of those was written once."""
    right, unused = styles(key), [s for s in SLIPS["slips"] if s["assignment"] == key.name]
    rng.shuffle(unused)
    imports = [line for each in right for line in each.get("helpers", "").split("\n")]
    imports = "\n".join(line for line in imports if line.startswith(("import ", "from ")))
    for _ in range(count):
        style, answers = rng.choice(right), {}
        for question in key.autograded:
            slip = next((slip for slip in unused if slip["question"] == question.id), None)
            if slip and rng.random() < WRONG_SHARE:
                unused.remove(slip)
                answers[question.id] = slip["source"]
            else:
                source = style if rng.random() < OWN_STYLE else rng.choice(right)
                answers[question.id] = source[question.id]
        first = key.autograded[0].id
        yield answers | {first: f"{imports}\n{answers[first]}"}


def whole_notebooks(key):
    for path in sorted(Path(__file__).with_name("notebooks").glob("*.json")):
        for notebook in json.loads(path.read_text("utf-8"))["notebooks"]:
            if notebook["assignment"] == key.name:
                yield {id: "\n".join(sources) for id, sources in notebook["cells"].items()}


def copy_of(key, original, own, share, rng):
    written = {question.id for question in key.written}
    taken = rng.sample(sorted(original), round(share * len(original)))
    return own | {
        id: reworded(original[id], rng) if id in written else disguised(original[id])
        for id in taken
    }


def measure(engine, key, seed):
    rng, counts = Random(seed), Counter()
    whole = list(whole_notebooks(key))
    others = list(assembled(key, rng, HONEST - len(whole) + 2 * COPIERS))
    work = dict(enumerate(whole + others[2 * COPIERS :]))
    copiers = {}
    for share, bases in [(1, others[:COPIERS]), (0.5, others[COPIERS : 2 * COPIERS])]:
        sources = rng.sample(range(len(whole)), min(len(whole), COPIERS // 2))
        sources += rng.sample(range(len(whole), HONEST), COPIERS - len(sources))
        for source, own in zip(sources, bases, strict=True):
            copiers[len(work)] = source, share
            work[len(work)] = copy_of(key, work[source], own, share, rng)
    uploads = ([upload_of("hw.ipynb", filled_in(key, answers))] for answers in work.values())
    results = dict(enumerate(engine.grade_all(key, uploads, os.cpu_count())))
    honest, questions = {n: results[n] for n in range(HONEST)}, assignment_of(key).questions
    for pair in copied_pairs(honest, questions):
        counts["false alarms", "whole" if max(pair.students) < len(whole) else "assembled"] += 1
    counts["honest pairs", "whole"] = len(whole) * (len(whole) - 1) // 2
    counts["honest pairs", "assembled"] = (
        HONEST * (HONEST - 1) // 2 - counts["honest pairs", "whole"]
    )
    for copier, (source, share) in copiers.items():
        pairs = copied_pairs(honest | {copier: results[copier]}, questions)
        kind = "whole" if source < len(whole) else "assembled"
        counts[f"copies of {share:.0%}", kind] += 1
        counts[f"found of {share:.0%}", kind] += (source, copier) in [p.students for p in pairs]
    return counts


def main():
    keys = Keys()
    with Engine(Limits(), confined=False) as engine:
        for name in ("axioms", "likelihood", "updating"):
            counts = measure(engine, keys[name], seed=418)
            for kind in ("whole", "assembled"):
                of = {what: n for (what, where), n in counts.items() if where == kind}
                found = ", ".join(
                    f"{of.get(f'found of {share}', 0)} of {of.get(f'copies of {share}', 0)} "
                    f"who copied {share}"
                    for share in ("100%", "50%")
                )
                alarms = f"{of.get('false alarms', 0)} of {of['honest pairs']} honest pairs"
                print(f"{name}, {kind} notebooks: listed {alarms}; found {found}")


if __name__ == "__main__":
    main()
