"""What `grader.check` adds for a wrong answer: observations, and the faulty line."""

import re
import time
from collections.abc import Sequence
from typing import Any

from ..checks.feedback.messages import Finding
from ..checks.feedback.tutor import with_observations
from ..checks.model.key import Key
from ..checks.model.question import Question
from ..checks.reply import Reply
from ..checks.source.program import Program, variables
from ..notebook.calls import Names, ask, leaving_no_trace
from ..notebook.supplied import normal
from ..repair.advice import advice
from ..repair.budget import large_numbers
from ..repair.investigation import Investigation, Investigator, can_be_investigated
from ..repair.workbench import Workbench

SECONDS = 0.22  # that the search may take. A check is no grade, so it may go by the clock.
# Code that names one of these could reach outside its copy of the notebook, so it is not rerun.
OUTSIDE = re.compile(
    r"\b(plt|plot|hist|display|input|sleep|get_ipython|grader|open|Path|os|sys|shutil|subprocess"
    r"|to_(?!numpy|list|dict|frame)\w+|tofile|save\w*|write\w*|dump|set_\w*options?|options|seterr"
    r"|setattr|exec)\b"
)


def program_of(key: Key, own: Names) -> Program:
    """`own` is the kernel's namespace, whose `_ih` has the cells that were run."""
    history = enumerate(own.get("_ih", []))
    cells = {number: source for number, source in history if normal(source) not in key.supplied}
    return Program(cells, key.names)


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
    if not behind or is_unsafe or is_slow or not can_be_investigated(program, question):
        return finding
    workbench = Workbench(key.setup, given, deadline)

    def request(method: str, *arguments: Any) -> list[Reply]:
        return list(getattr(workbench, method)(*arguments))

    with leaving_no_trace():
        workbench.start(id, program, own)
        investigator = Investigator(question, program, request)
        found = investigator.running(Investigation(replies, finding))
        if not found.finding.right:
            found = investigator.searched(found)
    return advice(finding, found, program, gives_the_fix=False)
