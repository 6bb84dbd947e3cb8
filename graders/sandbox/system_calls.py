"""The system calls that student code may make, as a seccomp filter."""

import errno
import os
from functools import cache
from typing import Any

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


def available() -> bool:
    import pyseccomp

    return bool(pyseccomp.get_api() > 1)


def prepare() -> None:
    _filter()


def restrict() -> None:
    _filter().load()


@cache
def _filter() -> Any:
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
    for command in (fcntl.F_GETLK, fcntl.F_SETLK):  # SQLite needs to believe that it has a lock
        rules.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # Before Linux 6.2, Landlock lets a file that may only be read be truncated as it is opened.
    for name, flags in [("open", 1), ("openat", 2)]:
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    return rules
