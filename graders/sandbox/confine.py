"""Has the kernel keep student code from everything but Python's libraries and its own folder."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

from ..settings import Limits
from . import file_access, system_calls

LANDLOCK, SECCOMP, OTHER_USER = "Landlock", "seccomp", "another user"
UNUSED_USERS = range(10_000, 50_000)  # a container may have no id above 65,535
RESERVED_MB = 4096  # addresses that libraries such as pyarrow set aside and never use


def can_confine() -> bool:
    return available() == [LANDLOCK, SECCOMP]


@cache
def available() -> list[str]:
    protections = []
    for name, probe in [(LANDLOCK, file_access.available), (SECCOMP, system_calls.available)]:
        with suppress(Exception):  # not Linux, an old kernel, or no libseccomp
            protections += [name] if probe() else []
    return protections


def prepare(protections: Collection[str]) -> None:
    """Do once, before forking, the work that is the same for every submission."""
    if LANDLOCK in protections:
        file_access.prepare()
    if SECCOMP in protections:
        system_calls.prepare()


def confine(folder: Path, protections: Collection[str], limits: Limits) -> None:
    """For good: neither this process nor its threads can undo it."""
    prepare(protections)
    if sys.platform == "linux":
        _limit_resources(limits, OTHER_USER in protections)
    if OTHER_USER in protections:
        _become_new_user(folder)
    if LANDLOCK in protections:
        file_access.restrict(folder)
    if SECCOMP in protections:
        system_calls.restrict()


def _limit_resources(limits: Limits, own_user: bool) -> None:
    """The watcher applies the limits on time and memory in use. These stand well behind it."""
    import resource

    wanted = {
        resource.RLIMIT_AS: (2 * limits.memory_mb + RESERVED_MB) * 2**20,
        resource.RLIMIT_CPU: limits.submission_seconds + 5,
        resource.RLIMIT_FSIZE: limits.disk_mb * 1e6 + 1,  # so that a full file is past the limit
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
        **({resource.RLIMIT_NPROC: limits.threads} if own_user else {}),  # it counts by user
    }
    for which, value in wanted.items():
        hard = resource.getrlimit(which)[1]
        allowed = int(value if hard == resource.RLIM_INFINITY else min(value, hard))
        resource.setrlimit(which, (allowed, allowed))
    # If the machine runs out of memory, the kernel is to end this process and not the judge.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")


def _become_new_user(folder: Path) -> None:
    """No two processes get the same user, so none can read another's folder or signal it."""
    for user in count(UNUSED_USERS[os.getpid() % len(UNUSED_USERS)]):
        with suppress(FileExistsError):
            folder.with_name(f"user-{user}").touch(0o600, exist_ok=False)
            break
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
