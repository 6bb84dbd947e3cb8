from random import Random

from graders.demo.made_up import read_samples
from graders.marking.result import Outcome, Result
from graders.staff.assignment import Item
from graders.staff.desk.copying import copied_pairs
from tests.copies import disguised, reworded

SAMPLES = read_samples("answers.txt")
IDS = [heading.split()[0] for heading in SAMPLES if heading.endswith("right")]
ESSAYS = [text for texts in read_samples("essays.txt").values() for text in texts]
QUESTIONS = [*(Item(id, 1) for id in IDS), Item("why", 3, written=True, prompt=ESSAYS[0])]


def student(rng, wrong=(), why=""):
    """Right answers in common styles, apart from unusual wrong ones to those questions."""
    outcomes = [
        Outcome(id, 0, "wrong", code=SAMPLES[f"{id} Olly"][0], group=id)
        if id in wrong
        else Outcome(id, 1, "right", code=rng.choice(SAMPLES[f"{id} right"]))
        for id in IDS
    ]
    return Result(outcomes=tuple(outcomes), written={"why": why})


def found(results):
    return {pair.students: pair.matches for pair in copied_pairs(results, QUESTIONS)}


def test_answers_that_are_naturally_alike_are_not_listed_in_a_class_of_any_size():
    for size in (1, 2, 3, 8, 20, 200):
        rng = Random(size)
        essays = ESSAYS[1:] + [""] * size
        assert not found({f"s{n}": student(rng, why=essays[n]) for n in range(size)})


def test_quoting_the_question_is_not_copying():
    rng = Random(0)
    assert not found({f"s{n}": student(rng, why=ESSAYS[0] * (n < 2)) for n in range(20)})


def test_shared_unusual_mistakes_are_found_through_new_names_layout_and_comments():
    rng, wrong = Random(1), ("estimate", "clopper_pearson_interval", "z_test")
    results = {f"s{n}": student(rng) for n in range(20)} | {"ann": student(rng, wrong)}
    copied = [
        Outcome(each.id, 0, each.verdict, code=disguised(each.code))
        for each in student(rng, wrong).outcomes
    ]
    pairs = found(results | {"bo": Result(outcomes=tuple(copied))})
    assert list(pairs) == [("ann", "bo")] and pairs["ann", "bo"].keys() >= set(wrong)


def test_a_lightly_reworded_answer_is_found():
    rng = Random(2)
    results = {f"s{n}": student(rng, why=essay) for n, essay in enumerate(ESSAYS)}
    pairs = found(results | {"copy": student(rng, why=reworded(f"={ESSAYS[3]}", rng))})
    assert list(pairs) == [("s3", "copy")] and pairs["s3", "copy"]["why"] == "wording"
