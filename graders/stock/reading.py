"""Reads an Otter assignment's key, and the settings to grade it by, from its zip or master."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml
from packaging.requirements import InvalidRequirement, Requirement

from graders.errors import UserError, described
from graders.settings import PYTHON, Limits, Settings

from .master import read_master
from .model import OtterKey
from .zips import read_zip, refuse_unsupported

# Otter sets no time limit, so its assignments get more time than ours do.
LONGER = {"cell_seconds": 60, "call_seconds": 30, "submission_seconds": 600, "wall_seconds": 1800}
# What some version of Otter lists for its own use, and what is not a library at all.
NOT_NEEDED = re.compile(
    r"(python|pip|otter.grader|nb_conda_kernels|jupyter\S*|ipykernel|nbconvert|nbformat|dill|pypdf"
    r"|gspread|google-api-python-client|google-auth-oauthlib|-r requirements.txt)(?![\w-])|#|$"
)
# Conda writes "conda-forge::numpy=1.26=py311_0" where pip writes "numpy==1.26.*".
CONDA_VERSION = re.compile(r"(?<![=<>!~])=([\d.]*\d).*")


@cache
def stock_key(path: Path) -> OtterKey:
    try:
        refuse_unsupported({"lang": "r"} if path.suffix.lower() in (".rmd", ".qmd") else {})
        key = read_zip(path) if zipfile.is_zipfile(path) else read_master(path)
    except Exception as error:  # Otter raises many kinds
        cause = (
            described(error)
            if isinstance(error, UserError | OSError)
            else f"it is damaged or has a mistake. Ask the instructor to check it. ({error!r})"
        )
        raise UserError(f"Cannot grade with {path}: {cause}") from None
    if not key.questions:
        raise UserError(
            f"{path} has no tests and no `# BEGIN QUESTION` cells. If it is a student's notebook, "
            "or one that `otter assign` wrote, give the original master or the autograder zip "
            "instead. For a master from before Otter 4, give its zip."
        )
    if not key.solved:
        print("Grading by the zip's tests. For manual questions too, give the master notebook.")
    return key


def stock_settings(path: Path, settings: Settings) -> Settings:
    """The TA's own list of libraries, and any limit that they changed, come first."""
    key, limits = stock_key(path), settings.limits
    raised = {n: more for n, more in LONGER.items() if getattr(limits, n) == getattr(Limits, n)}
    room = {"disk_mb": sum(map(len, key.data.values())) / 1e6, "files": len(key.data)}
    limits = replace(limits, **raised, **{n: getattr(limits, n) + more for n, more in room.items()})
    asked = re.search(r"\bpython *=+ *3\.(\d+)", key.needs.get("environment.yml", ""))
    python = f"3.{max(int(asked[1]), 10)}" if asked else PYTHON  # we need 3.10 at least
    libraries = settings.libraries or tuple(dict.fromkeys(_libraries(key.needs)))
    return replace(settings, limits=limits, libraries=libraries, python=python)


def _libraries(needs: dict[str, str]) -> Iterator[str]:
    lines = needs.get("requirements.txt", "").splitlines()
    for entry in (yaml.safe_load(needs.get("environment.yml", "")) or {}).get("dependencies", []):
        is_pip = isinstance(entry, dict)
        lines += entry["pip"] if is_pip else [CONDA_VERSION.sub(r"==\1.*", entry.split("::")[-1])]
    for line in (line.partition(" #")[0].strip() for line in lines):
        try:
            if not NOT_NEEDED.match(line):
                wanted = Requirement("scikit-learn" if line == "sklearn" else line)  # Otter 2 and 3
                yield from [str(wanted)] if not wanted.marker or wanted.marker.evaluate() else []
        except InvalidRequirement:
            raise UserError(
                f"The assignment's requirement `{line}` cannot be checked. Install it, and list "
                'the other libraries under "libraries" in a --config file: see docs/otter.md.'
            ) from None
