"""What `grader.check` adds for a wrong answer: observations, and the line that an edit mends."""

import random
import re
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..checks.feedback.messages import Finding, Remark
from ..checks.feedback.tutor import with_observations
from ..checks.model.key import Key
from ..checks.model.question import Question
from ..checks.reply import Reply
from ..checks.source.program import Program, variables
from ..notebook.calls import Names, ask
from ..notebook.supplied import normal
from ..repair.budget import large_numbers
from ..repair.rebuilt import Rebuilt
from ..repair.search import can_be_mended, mending_edit, runs
from ..repair.trials import Trials

SECONDS = 0.22  # that the search may take. A check is no grade, so it may go by the clock.
# Code that names one of these could reach outside its copy of the notebook, so it is not rerun.
OUTSIDE = re.compile(
    r"\b(plt|plot|hist|display|input|sleep|get_ipython|grader|open|Path|os|sys|shutil|subprocess"
    r"|to_(?!numpy|list|dict|frame)\w+|tofile|save\w*|write\w*|dump|set_\w*options?|options|seterr"
    r"|setattr|exec)\b"
)
STALE = Remark("observed", "Its code now gives the right value. Run the cell that sets it again.")


def program_of(key: Key, own: Names) -> Program:
    """`own` is the kernel's namespace, whose `_ih` has the cells that were run."""
    history = enumerate(own.get("_ih", []))
    cells = {number: source for number, source in history if normal(source) not in key.supplied}
    return Program(cells, [each.id for each in key.questions], {})


def second_look(
    key: Key,
    question: Question,
    finding: Finding,
    replies: Sequence[Reply],
    own: Names,
    given: Names,
) -> Finding:
    deadline = time.perf_counter() + SECONDS
    id, program = question.id, program_of(key, own)
    behind = program.behind(id)

    def ask_again() -> Reply:
        return ask(question.cases[0].call, given, {id: own[id]}, own)

    finding = with_observations(
        question, finding, replies, program, variables(key.setup), ask_again
    )
    is_unsafe = any(OUTSIDE.search(program.source(each)) for each in behind)
    is_slow = any(any(large_numbers(each.node)) for each in behind if each.node)
    if not behind or is_unsafe or is_slow or not can_be_mended(program, question):
        return finding
    with _leaving_no_trace():
        answer = Rebuilt(id, program, own, given, {}, deadline)
        trials = Trials(answer, question.is_value, key.setup, runs(question))
        number = mending_edit(question, finding, trials.try_edits)
    if number == 0 and question.is_value:
        return Finding(finding.comparisons, shown=0, quote=finding.quote, remarks=(STALE,))
    if number is not None and (line := trials.made[number].line):
        return finding.pointing_at(line.number, program.text(line))
    return finding


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """No warning is shown, and the shared random generators end as they began."""
    numpy = sys.modules.get("numpy.random")
    before = random.getstate(), numpy and numpy.get_state()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(before[0])
        if numpy:
            numpy.set_state(before[1])
