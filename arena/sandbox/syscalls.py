"""The seccomp filter: one allowlist for every language, and a little more for builds."""

import errno
import fcntl
import mmap
import os
import socket
import struct
import termios
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from arena.errors import HostError
from arena.launcher.wire import OWN_PID
from arena.sandbox import capacity
from arena.sandbox.quotas import QUEUEING_SIGNALS

# Names that an architecture lacks, such as `open` on arm64, are passed over.
_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close
    dup dup2 dup3 pipe pipe2 eventfd eventfd2 fadvise64 fsync fdatasync
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 brk munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl exit exit_group execve wait4 waitid
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    timerfd_create timerfd_settime timerfd_gettime
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    capget getrlimit setrlimit getrusage getrandom getcpu uname sysinfo
    sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min
    getsockname getpeername getsockopt shutdown
"""
_ALLOWED_IN_BUILDS = """
    fork vfork creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate sendfile copy_file_range
"""
# These report success and do nothing. A lock would be a channel between bots, and a bot that
# yields its core for ever would look like one that is kept waiting for it.
_IGNORED = "flock sched_yield"
# Linkers and make insist on these. Landlock would let the first reach any file, and a process
# that left its group would outlive the build.
_IGNORED_IN_BUILDS = "chmod fchmod fchmodat utimensat setresuid setresgid setpgid"
# Seccomp cannot see the arguments of these, or their effect. Callers fall back to older calls.
_ABSENT = "clone3 openat2 io_uring_setup"
# Go's linker does without this only if the file system seems to lack it.
_UNSUPPORTED = "fallocate"

_CLONE_FILES, _CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x8000, 0x10000, 0x7E020000
_CLOSE_RANGE_UNSHARE = 2
_MAP_GROWSDOWN, _MAP_HUGETLB = 0x100, 0x40000
_PR_SET_NAME, _PR_GET_NAME = 15, 16

Rule = tuple[Any, ...]


@cache
def compile_filter(allocation_cap: int, build: bool) -> bytes:
    """The filter as BPF, with `OWN_PID` standing for the confined process."""
    try:
        import pyseccomp as sc
    except (ImportError, RuntimeError, OSError) as error:
        capacity.check_tasks_left()  # The library is found by starting a program.
        raise HostError(
            f"libseccomp cannot be loaded ({error}). Install it: `apt install libseccomp2` or "
            "`dnf install libseccomp`."
        ) from error

    rules = sc.SyscallFilter(sc.ERRNO(errno.EPERM))
    rules.set_attr(sc.Attr.ACT_BADARCH, sc.ERRNO(errno.ENOSYS))
    with suppress(OSError):  # Before libseccomp 2.5. As a tree, the filter loads thrice as fast.
        rules.set_attr(sc.Attr.CTL_OPTIMIZE, 2)
    for action, name, *conditions in _rules(sc, allocation_cap, build):
        if sc.resolve_syscall(sc.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)
    # The filter is a few kilobytes, which a socket holds. Not every Python has memfd_create.
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as received:
        with theirs:
            rules.export_bpf(theirs)
        return received.read()


def _rules(sc: Any, allocation_cap: int, build: bool) -> Iterator[Rule]:
    allow, ignore = sc.ALLOW, sc.ERRNO(0)

    def equal(argument: int, value: int) -> Any:
        return sc.Arg(argument, sc.EQ, value)

    def masked(argument: int, mask: int, value: int) -> Any:
        return sc.Arg(argument, sc.MASKED_EQ, mask, value)

    for action, names in (
        (allow, _ALLOWED),
        (ignore, _IGNORED),
        (sc.ERRNO(errno.ENOSYS), _ABSENT),
        (sc.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED),
        (allow, _ALLOWED_IN_BUILDS if build else ""),
        (ignore, _IGNORED_IN_BUILDS if build else ""),
    ):
        yield from ((action, name) for name in names.split())

    # Before ABI 3, Landlock does not see O_TRUNC unless the file is also opened for writing.
    for name, flags in (("open", 1), ("openat", 2)):
        yield allow, name, masked(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)
        yield allow, name, masked(flags, os.O_ACCMODE, os.O_WRONLY)
        yield allow, name, masked(flags, os.O_ACCMODE, os.O_RDWR)

    # RLIMIT_DATA misses shared anonymous maps, huge pages and maps that grow down.
    uncounted = _MAP_GROWSDOWN | _MAP_HUGETLB
    for flags_ok in (
        masked(3, uncounted | mmap.MAP_SHARED, 0),
        masked(3, uncounted | mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, mmap.MAP_SHARED),
    ):
        yield allow, "mmap", sc.Arg(1, sc.LE, allocation_cap), flags_ok
        yield allow, "mmap", masked(2, mmap.PROT_WRITE, 0), flags_ok
    # A refused allocation would end in a segfault. Death by SIGSYS names the true cause.
    writable = masked(2, mmap.PROT_WRITE, mmap.PROT_WRITE)
    yield sc.KILL_PROCESS, "mmap", sc.Arg(1, sc.GT, allocation_cap), writable

    forbidden = _CLONE_NAMESPACES | _CLONE_PARENT
    if build:
        yield allow, "clone", masked(0, forbidden, 0)
    else:
        # Threads share one table of descriptors, or each could fill its own with pipes.
        thread = _CLONE_THREAD | _CLONE_FILES
        yield allow, "clone", masked(0, forbidden | thread, thread)
    yield allow, "close_range", masked(2, _CLOSE_RANGE_UNSHARE, 0)

    # asyncio and Java wake themselves with these. Unlike a datagram pair, they reach nobody.
    # Without setsockopt and sendmsg, their buffers cannot grow, and they carry no descriptors.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        yield allow, "socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, kind)
    for name in ("sendto", "recvfrom"):
        yield allow, name, masked(3, socket.MSG_OOB, 0)

    (own_pid,) = struct.unpack("=I", OWN_PID)
    # Real-time signals pile up in a queue that all bots share.
    for name, number in (("kill", 1), ("tgkill", 2)):
        yield allow, name, equal(0, own_pid), masked(number, 0xFFFFFFE0, 0)
    for queueing in QUEUEING_SIGNALS:
        yield allow, "tgkill", equal(0, own_pid), equal(2, queueing)
    for name in ("prlimit64", "getpgid", "getsid"):  # 0 stands for the caller.
        yield allow, name, equal(0, 0)
    yield allow, "getpriority", equal(0, os.PRIO_PROCESS), equal(1, 0)
    for option in (_PR_SET_NAME, _PR_GET_NAME):
        yield allow, "prctl", equal(0, option)
    for name in ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        yield allow, "ioctl", equal(1, getattr(termios, name))
    # Not F_SETOWN, which sends signals, nor leases, nor larger pipes.
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK"):
        yield allow, "fcntl", equal(1, getattr(fcntl, f"F_{name}"))
    for request in (fcntl.F_SETLK, fcntl.F_SETLKW):
        yield ignore, "fcntl", equal(1, request)
