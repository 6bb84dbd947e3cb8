"""Imports a course's own Python, wherever its folder is.

A course's modules call each other `reference` and `assignments`. Neither is installed, and the
folder never goes on `sys.path`, where an instructor's `random.py` would shadow the library's.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from graders.settings import CHAPTER

PACKAGES = ("reference", "assignments")


def import_from(course: Path, module: str) -> ModuleType:
    """What the course's `reference` lacks, such as `reference.inputs`, comes from Chapter 1's."""
    loaded = getattr(sys.modules.get("assignments"), "__path__", [])
    if [*map(Path, loaded)] != [course / "assignments"]:
        for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
            del sys.modules[name]
        _open_package("reference", course, CHAPTER)
        _open_package("assignments", course)
    return importlib.import_module(module)


def _open_package(name: str, *courses: Path) -> None:
    start = courses[0] / name / "__init__.py"
    spec = spec_from_file_location(name, start) if start.exists() else None
    spec = spec or ModuleSpec(name, loader=None)
    spec.submodule_search_locations = [str(course / name) for course in dict.fromkeys(courses)]
    sys.modules[name] = package = module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(package)
