"""Confine the calling process for good. Linux only."""

import ctypes
import os
import signal
import stat
import struct
from typing import Any

from arena.launcher.wire import filter_for

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset
_prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong)
_syscall.argtypes = (ctypes.c_long, ctypes.c_long, ctypes.c_long, ctypes.c_char_p, ctypes.c_long)
# Landlock's first call takes its pointer first, so it needs a prototype of its own.
_create = _libc["syscall"]
_create.argtypes = (ctypes.c_long, ctypes.c_char_p, ctypes.c_long, ctypes.c_long)

# The same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(6))
_MAKE_DIR, _MAKE_REG, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_DIR
# No links and no special files: what a build leaves is safe for the arena to walk.
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
# How many file rights each Landlock ABI knows, from ABI 1 on.
_RIGHTS_KNOWN = (13, 14, 15, 15, 16)


def landlock_abi() -> int:
    """The version of Landlock that this kernel offers, or 0."""
    return max(0, int(_create(_CREATE_RULESET, None, 0, 1)))


def adopt_orphans() -> None:
    """Reap what bubblewrap and builds leave behind. A container may have no init that would."""
    _check(_prctl(_PR_SET_CHILD_SUBREAPER, 1, None, 0, 0), "adopting orphans")


def confine(orders: dict[str, Any], launcher: int, channel: int) -> None:
    """Apply the orders. Any failure raises, and then the bot is not run."""
    _check(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0), "the parent-death signal")
    if os.getppid() != launcher:
        raise OSError("the launcher has gone")
    if orders["backend"] == "bubblewrap":
        _hand_to_bubblewrap(orders, channel)
        return
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0), "no_new_privs")
    _restrict_files(orders["landlock"], orders["readable"], orders["writable"])
    header = ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION_3, 0))
    _check(_capset(header, bytes(24)), "dropping capabilities")
    _restrict_calls(filter_for(orders["filter"], os.getpid()))


def _hand_to_bubblewrap(orders: dict[str, Any], channel: int) -> None:
    """bubblewrap, about to be executed, does the confining, and reads the filter from a pipe."""
    source, sink = os.pipe()
    # In its own pid namespace, the bot comes right after bubblewrap's init.
    os.write(sink, filter_for(orders["filter"], 2))
    os.close(sink)
    os.set_inheritable(source, True)
    os.set_inheritable(channel, True)
    orders["argv"][1:1] = ["--seccomp", str(source), "--json-status-fd", str(channel)]


def _restrict_files(abi: int, readable: list[str], writable: list[str]) -> None:
    if abi < 1:
        raise OSError("Landlock: no version of it was found")
    handled = (1 << _RIGHTS_KNOWN[min(abi, len(_RIGHTS_KNOWN)) - 1]) - 1
    # Seccomp already closes TCP, abstract sockets and signals; newer kernels close them twice.
    attributes = struct.pack("=3Q", handled, 3 if abi >= 4 else 0, 3 if abi >= 6 else 0)
    ruleset = _check(_create(_CREATE_RULESET, attributes, len(attributes), 0), "Landlock")
    for paths, rights in ((readable, _READ), (writable, _READ | _WRITE)):
        for path in paths:
            beneath = os.open(path, os.O_PATH)
            fitting = handled if stat.S_ISDIR(os.fstat(beneath).st_mode) else handled & _ON_FILES
            rule = struct.pack("=Qi", rights & fitting, beneath)
            _check(_syscall(_ADD_RULE, ruleset, 1, rule, 0), "a Landlock rule")
            os.close(beneath)
    _check(_syscall(_RESTRICT_SELF, ruleset, 0, None, 0), "Landlock")
    os.close(ruleset)


def _restrict_calls(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program, len(program))
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0), "seccomp")


def _check(result: int, what: str) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{what}: {os.strerror(code)}")
    return result
