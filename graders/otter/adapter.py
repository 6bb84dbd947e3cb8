"""Our result as Otter's. Every use of Otter's undocumented classes is in this file.

`otter grade` unpickles it on the TA's machine, so it holds none of our classes.
"""

import pickle
from functools import partial
from textwrap import indent
from typing import Any

from otter.run.run_autograder.autograder_config import AutograderConfig
from otter.test_files import GradingResults, TestCase
from otter.test_files.abstract_test import TestCaseResult
from otter.test_files.exception_test import ExceptionTestFile

from graders.checks.model.key import Key
from graders.marking.result import Outcome, Result


def to_otter(key: Key, result: Result) -> GradingResults:
    if result.held:
        results = GradingResults.without_results(RuntimeError(f"Held: {result.held}"))
        results.set_output(_not_graded(result))
        return results
    results = GradingResults([_test_file(x, key.question(x.id).points) for x in result.outcomes])
    if result.notes:
        results.set_output("\n\n".join(result.notes))
    return results


def to_pickle(key: Key, result: Result, record: dict[str, Any]) -> bytes:
    """What `otter grade` takes out of the container."""
    results = to_otter(key, result)
    results.set_plugin_data("stat418", record)
    # `--summaries` writes what `summary()` returns, in whatever encoding the TA's machine has.
    # Otter's own summary has no scores or notes, and gives each message twice.
    text = _feedback(key, result).encode("ascii", "namereplace").decode()
    results.summary = partial("{}".format, text)
    return pickle.dumps(results, protocol=4)


def to_gradescope(key: Key, result: Result, config: dict[str, Any]) -> dict[str, Any]:
    results = to_otter(key, result)
    output: dict[str, Any] = results.to_gradescope_dict(AutograderConfig(config))
    if result.held:  # Otter would hide the cause from the student
        output["tests"][0] |= {"name": "Held", "output": results.output}
    else:
        output["tests"] += [
            {
                "name": f"{question.id} ({question.points:g} points, marked by hand)",
                "output": result.written[question.id] or "Not answered.",
                "visibility": "visible",
            }
            for question in key.written
        ]
    output.setdefault("score", result.total)  # Gradescope needs it where a test has no score
    return output | {"output_format": "text", "test_output_format": "text"}


def _not_graded(result: Result) -> str:
    return f"This submission was not graded: {result.held}. Submit a fixed one, or ask your TA."


def _feedback(key: Key, result: Result) -> str:
    if result.held:
        return f"{key.title}\n\n{_not_graded(result)}\n"
    possible = sum(question.points for question in key.autograded)
    parts = [f"{key.title}\n{result.total:g} of {possible:g} autograded points", *result.notes]
    for question, outcome in zip(key.autograded, result.outcomes, strict=True):
        heading = f"{question.id}: {outcome.score:g} of {question.points:g}"
        parts.append(f"{heading}\n{indent(outcome.explanation, '    ')}".strip())
    parts += [f"{each.id}: marked by hand, out of {each.points:g}" for each in key.written]
    return "\n\n".join(parts) + "\n"


def _test_file(outcome: Outcome, points: float) -> ExceptionTestFile:
    """Gradescope shows the public case at once, and the other only as `show_hidden` allows."""
    right = outcome.score == points
    public = TestCase("public cases", None, False, 0, None, None)
    said_if_right = outcome.message if right and outcome.message else None
    graded = TestCase("all cases", None, True, points, said_if_right, None)
    test = ExceptionTestFile(outcome.id, outcome.id, [public, graded], all_or_nothing=False)
    test.test_case_results = [
        TestCaseResult(public, outcome.public_message or "Passed.", not outcome.public_message),
        TestCaseResult(graded, outcome.explanation or "Passed.", right),
    ]
    test.update_score(outcome.score)
    return test
