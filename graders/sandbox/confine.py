"""Has the kernel keep student code from everything but Python's libraries and its own folder."""

import errno
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..settings import Limits

LANDLOCK, SECCOMP, OTHER_USER = "Landlock", "seccomp", "another user"
NOBODY = 65534
OUR_PACKAGES = ("assignments", "graders", "reference")
SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/localtime"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/dev/urandom"),
)
# Computing, threads and files, where Landlock has the say. Nothing here starts a process, opens
# a connection, sends a signal, raises a limit or changes a file's mode or owner.
SYSTEM_CALLS = """
    brk mmap munmap mremap mprotect madvise msync mbind membarrier futex rseq set_robust_list
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask
    rename renameat renameat2 ftruncate fsync fdatasync fadvise64 sendfile
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    socketpair getsockname recvfrom
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getuid geteuid getgid getegid uname sysinfo getrandom getcpu getrlimit
    sched_yield sched_getaffinity exit exit_group
"""
PRETENDED_CALLS = "chmod fchmod fchmodat utimensat"  # copying a file would fail without them
CLONE_THREAD = 0x10000


def can_confine() -> bool:
    return available() == [LANDLOCK, SECCOMP]


@cache
def available() -> list[str]:
    means = []
    for name, probe in [(LANDLOCK, _landlock_version), (SECCOMP, _seccomp_version)]:
        try:
            means += [name] if probe() else []
        except Exception:  # not Linux, an old kernel, or no libseccomp
            continue
    return means


def prepare(means: Collection[str]) -> None:
    """Do once, before forking, the work that is the same for every submission."""
    if LANDLOCK in means:
        _library_rules()
    if SECCOMP in means:
        _system_call_filter()


def confine(folder: Path, means: Collection[str], limits: Limits) -> None:
    """For good: neither this process nor its threads can undo it."""
    prepare(means)
    if sys.platform == "linux":
        _limit_resources(limits, OTHER_USER in means)
    if OTHER_USER in means:
        for path in [folder, *folder.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    if LANDLOCK in means:
        _restrict_files(folder)
    if SECCOMP in means:
        _system_call_filter().load()


def _limit_resources(limits: Limits, own_user: bool) -> None:
    import resource

    wanted = {
        resource.RLIMIT_AS: limits.memory_mb * 2**20,
        resource.RLIMIT_FSIZE: limits.submission_mb * 1e6,
        resource.RLIMIT_CPU: limits.submission_seconds + 5,  # in case the watcher is gone
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
        **({resource.RLIMIT_NPROC: limits.threads} if own_user else {}),  # it counts by user
    }
    for which, value in wanted.items():
        hard = resource.getrlimit(which)[1]
        allowed = int(value if hard == resource.RLIM_INFINITY else min(value, hard))
        resource.setrlimit(which, (allowed, allowed))


def _restrict_files(folder: Path) -> None:
    """Access needs both layers' leave: the shared one hides our packages, this one the rest."""
    from landlock import FSAccess, Ruleset

    rules = Ruleset()
    for path in _library_roots():
        rules.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else 0))
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(folder)
    _library_rules().apply()
    rules.apply()
    os.close(_library_rules()._fd)  # it is shared, so rules added to it would outlive this process


@cache
def _library_rules() -> Any:
    """Landlock only allows, so hiding our packages takes a rule for each of their neighbours."""
    from landlock import FSAccess, Ruleset

    homes = [*site.getsitepackages([sys.prefix, sys.base_prefix]), site.getusersitepackages()]
    hidden = [
        path.resolve()
        for home in homes
        for name in OUR_PACKAGES
        if (path := Path(home, name)).exists()
    ]

    def around_hidden(path: Path) -> Iterator[Path]:
        if any(path in secret.parents for secret in hidden):
            for child in path.iterdir():
                yield from () if child.is_symlink() else around_hidden(child)
        elif path not in hidden:
            yield path

    rules = Ruleset(FSAccess.READ_FILE)
    rules.allow(os.devnull, Path.cwd())  # the folder that holds each submission's folder
    for root in _library_roots():
        rules.allow(*around_hidden(root))
    return rules


@cache
def _library_roots() -> list[Path]:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    paths = map(Path, [*folders, f"{sys.base_prefix}/lib", *SYSTEM_FILES])
    return sorted({path.resolve() for path in paths if path.exists()})


@cache
def _system_call_filter() -> Any:
    import fcntl
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, LE, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.ENOSYS))  # the error that C libraries fall back from
    for name in SYSTEM_CALLS.split():
        rules.add_rule(ALLOW, name)
    for name in PRETENDED_CALLS.split():
        rules.add_rule(ERRNO(0), name)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # reading a limit
    rules.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))  # to the other end of a socket pair
    # Other commands can have the kernel signal another process.
    rules.add_rule(ALLOW, "fcntl", Arg(1, LE, fcntl.F_SETFL))
    rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, fcntl.F_DUPFD_CLOEXEC))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # Before Linux 6.2, Landlock lets a file that may only be read be truncated as it is opened.
    for name, flags in [("open", 1), ("openat", 2)]:
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    return rules


def _landlock_version() -> int:
    import landlock

    return int(landlock.landlock_abi_version())


def _seccomp_version() -> int:
    import pyseccomp

    return int(pyseccomp.get_api() > 1)
