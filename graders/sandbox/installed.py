"""Checks that this Python has the further libraries that a course names."""

from ..errors import UserError
from ..settings import Settings


def require_libraries(settings: Settings) -> None:
    """Without this check, a student who rightly used a missing library would lose the points."""
    if missing := [library for library in settings.libraries if not _is_installed(library)]:
        quoted = " ".join(f'"{library}"' for library in missing)
        docker = "Grade with --docker, or install them. " if settings.python else ""
        raise UserError(
            "The assignment needs libraries that this Python lacks, or has in another version. "
            f"{docker}Run: pip install {quoted}"
        )


def _is_installed(library: str) -> bool:
    from importlib import metadata

    from packaging.requirements import Requirement

    wanted = Requirement(library)
    try:
        return wanted.specifier.contains(metadata.version(wanted.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
