"""Our result as Otter's. Every use of Otter's undocumented classes is in this file.

`otter grade` unpickles it on the TA's machine, so it holds nothing but Otter's own classes.
"""

from typing import Any

from otter.run.run_autograder.autograder_config import AutograderConfig
from otter.test_files import GradingResults, TestCase
from otter.test_files.abstract_test import TestCaseResult
from otter.test_files.exception_test import ExceptionTestFile

from graders.checks.key import Key
from graders.marking.result import Outcome, Result


def to_otter(key: Key, result: Result) -> GradingResults:
    if result.held:
        results = GradingResults.without_results(RuntimeError(f"Held: {result.held}"))
        results.set_output(f"This submission was not graded: {result.held}.")
        return results
    pairs = zip(key.autograded, result.outcomes, strict=True)
    results = GradingResults([_test_file(outcome, question.points) for question, outcome in pairs])
    if result.notes:
        results.set_output("\n\n".join(result.notes))
    return results


def to_gradescope(results: GradingResults, config: dict[str, Any]) -> dict[str, Any]:
    output: dict[str, Any] = results.to_gradescope_dict(AutograderConfig(config))
    if results.has_catastrophic_failure():  # Otter would hide the cause from the student
        output["tests"][0] |= {"name": "Held", "output": results.output}
    return output | {"output_format": "text", "test_output_format": "text"}


def _test_file(outcome: Outcome, points: float) -> ExceptionTestFile:
    """Gradescope shows the public case at once, and the other only as `show_hidden` allows."""
    right = outcome.score == points
    public = TestCase("public cases", None, False, 0, None, None)
    graded = TestCase(
        "all cases",
        None,
        True,
        points,
        outcome.message if right and outcome.message else None,
        None,
    )
    test = ExceptionTestFile(outcome.id, outcome.id, [public, graded], all_or_nothing=False)
    test.test_case_results = [
        TestCaseResult(public, outcome.public_message or "Passed.", not outcome.public_message),
        TestCaseResult(graded, outcome.message or "Passed.", right),
    ]
    test.update_score(outcome.score)
    return test
