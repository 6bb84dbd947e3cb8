"""The files that a student receives. They use Otter and the usual libraries, never this package."""

from collections.abc import Sequence

from graders.authoring.derive import public_part
from graders.authoring.lesson import filled_in, for_students
from graders.checks.model.key import Key
from graders.checks.model.stored import dumps
from graders.otter.package import recipe, source_files
from graders.settings import PYTHON, Settings
from graders.student import grading

SHIPPED = "errors files settings checks notebook repair intake sandbox student"
TEST = """\
from otter.test_files import test_case

from {package}.student.public import verify

OK_FORMAT = False

name = "{id}"
points = {points}


@test_case(name="public cases", success_message={message!r})
def public_cases(env):
    verify(env, "{id}")
"""


def requirements(libraries: Sequence[str]) -> str:
    """Few students have a compiler, so pip must skip a release with no wheel for their machine.

    One of the instructor's own `libraries` may have no wheels at all.
    """
    option = "--prefer-binary" if libraries else "--only-binary :all:"
    return "\n".join([option, for_students("requirements.txt"), *libraries, ""])


def handout_files(key: Key, settings: Settings | None = None) -> dict[str, bytes]:
    settings = settings or Settings()
    ours = grading.package_name(key.name)
    data = {f"data/{name}": content for name, content in key.files.items()}
    pins = [f"python=={PYTHON}", *recipe(settings.libraries)["requirements.txt"].splitlines()]
    machine = grading.Grading(settings.limits, grading.newest_releases(pins), list(data))
    files = {
        f"{key.name}.ipynb": filled_in(key, {}),
        "README.txt": for_students("README.txt", name=key.name, title=key.title) + "\n",
        "requirements.txt": requirements(settings.libraries),
        f"{ours}/public.json": public_part(key),
        f"{ours}/{grading.FILE}": dumps(machine),
    }
    for question in key.questions:
        is_checked = question.public and not question.kind.marked_by_hand
        message = None if is_checked else "Answer recorded. It is graded after you submit."
        test = TEST.format(package=ours, id=question.id, points=question.points, message=message)
        files[f"tests/{question.id}.py"] = test
    code = {f"{ours}/{name}": content for name, content in source_files(SHIPPED).items()}
    return {name: text.encode() for name, text in (files | code).items()} | data
