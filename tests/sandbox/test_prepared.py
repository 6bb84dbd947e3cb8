"""For a class, the lesson's set-up is run once. That must change no result."""

import sys
from dataclasses import replace

import pytest

from graders.checks.kinds import NUMBERS
from graders.checks.model.question import Case, Question
from tests.notebooks import grade, outcome

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")


def two_students_get(engine, keys, setup, call, expected):
    """Whether each of them passes a case, which may use the names that `setup` gives."""
    case = Case(f"same({call})", public=True, expected=expected)
    key = keys["likelihood"]
    key = replace(
        key,
        setup=f"{key.setup}\nimport os\n{setup}",
        questions=(Question("same", 1, NUMBERS, (case,)),),
    )
    results = [grade(engine, key, last=["same = lambda x: x"]) for _ in range(2)]
    return [outcome(result, "same").verdict == "right" for result in results]


def test_a_plain_set_up_is_not_run_again_in_each_students_process(engine, keys):
    assert all(two_students_get(engine, keys, "ran = os.getpid()", "ran == os.getpid()", False))


@pytest.mark.parametrize(
    ("setup", "call", "expected"),
    [
        ("with open('made.txt', 'w') as file: file.write('7')", "open('made.txt').read()", "7"),
        ("read, write = os.pipe(); os.write(write, b'78')", "os.read(read, 1).decode()", "7"),
        ("folder = os.getcwd()", "folder == os.getcwd()", True),
        (
            "from concurrent.futures import ThreadPoolExecutor as Pool\n"
            "pool = Pool(1); pool.submit(int).result()",
            "pool.submit(int, '7').result(5)",
            7,
        ),
        ("counts = []\ndef add(): counts.append(1); return len(counts)", "add()", 1),
    ],
    ids=["file written", "file left open", "path", "thread", "state"],
)
def test_each_student_gets_a_set_up_that_is_as_good_as_new(engine, keys, setup, call, expected):
    assert all(two_students_get(engine, keys, setup, call, expected))
