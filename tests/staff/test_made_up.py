from random import Random

from graders.demo.made_up import made_up_notebook
from graders.intake.files import upload_of


def test_a_seed_gives_one_notebook_and_a_class_has_every_kind_of_answer(keys, engine):
    key = keys["intervals"]
    notebooks = [made_up_notebook(key, Random(seed)) for seed in range(12)]
    assert made_up_notebook(key, Random(3)) == notebooks[3]
    results = list(engine.grade_all(key, [[upload_of("hw.ipynb", text)] for text in notebooks], 2))
    verdicts = {outcome.verdict for result in results for outcome in result.outcomes}
    assert verdicts == {"right", "follow-through", "wrong", "not answered"}
    assert not any(result.held for result in results)
