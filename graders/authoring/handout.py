"""The files that a student receives. They use Otter and the usual libraries, never this package."""

from collections.abc import Sequence
from pathlib import Path
from string import Template

from graders.authoring.derive import public_part
from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key
from graders.otter.package import recipe
from graders.settings import Settings
from graders.student import grading

SHIPPED = (
    "__init__.py",
    "errors.py",
    "settings.py",
    *(
        f"{part}/**/*.py"
        for part in ("checks", "notebook", "repair", "intake", "sandbox", "student")
    ),
)
REQUIREMENTS = """\
ipykernel!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*  # with these, Run All may stall
matplotlib>=3.8
numpy>=1.26
otter-grader~=7.0.0
pandas>=2.2  # earlier ones do not warn of what pandas 3 removed
psutil>=6
scipy>=1.11
statsmodels>=0.14; platform_machine != "ARM64" or python_version >= "3.13"  # no wheel before that
"""
README = """\
$title

1. Keep all of these files in one folder. Open a terminal there. With Python 3.10 or newer, run

       python -m pip install -r requirements.txt jupyterlab
       python -m jupyterlab $name.ipynb

   On Colab, upload $name.ipynb instead. Its first cell asks for $name.zip.

2. Follow the notebook. Its last cell makes the zip file to submit.
"""
TEST = """\
from otter.test_files import test_case

from $package.student.public import verify

OK_FORMAT = False

name = "$id"
points = $points


@test_case(name="public cases", success_message=$message)
def public_cases(env):
    verify(env, "$id")
"""


def requirements(libraries: Sequence[str]) -> str:
    """Few students have a compiler, so pip must skip a release with no wheel for their machine.

    One of the instructor's own `libraries` may have no wheels at all.
    """
    option = "--prefer-binary" if libraries else "--only-binary :all:"
    return f"{option}\n{REQUIREMENTS}" + "".join(f"{each}\n" for each in libraries)


def handout_files(key: Key, settings: Settings | None = None) -> dict[str, str | bytes]:
    settings = settings or Settings()
    ours = grading.package_name(key.name)
    data = {f"data/{name}": content for name, content in key.files.items()}
    pins = recipe(settings.libraries)["requirements.txt"].splitlines()
    machine = grading.Grading(settings.limits, grading.newest_releases(pins), list(data))
    files = {
        f"{key.name}.ipynb": filled_in(key, {}),
        "README.txt": Template(README).substitute(name=key.name, title=key.title),
        "requirements.txt": requirements(settings.libraries),
        f"{ours}/public.json": public_part(key),
        f"{ours}/{grading.FILE}": machine.dump(),
    }
    package = Path(__file__).parents[1]
    for path in (path for pattern in SHIPPED for path in package.glob(pattern)):
        name = path.relative_to(package).as_posix()
        files[f"{ours}/{name}"] = path.read_text(encoding="utf-8")
    for question in key.questions:
        is_checked = question.public and not question.kind.marked_by_hand
        message = None if is_checked else "Answer recorded. It is graded after you submit."
        fields = {"id": question.id, "points": question.points, "message": repr(message)}
        files[f"tests/{question.id}.py"] = Template(TEST).substitute(fields, package=ours)
    return {**files, **data}
