"""A process and all that it starts, in a job object. Windows ends them if we die."""

import _winapi
import ctypes
import os
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from ctypes.wintypes import HANDLE
from functools import cache

from arena.sandbox.command import KILLED

assert sys.platform == "win32"

_kernel32, _ntdll = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
_kernel32.CreateJobObjectW.restype = HANDLE

_CREATE_SUSPENDED = 0x4
_ACCOUNTING, _PROCESS_IDS, _EXTENDED_LIMITS = 1, 3, 9
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000
_NO_ERROR_DIALOGS = 0x8003
_LIMITS_LAYOUT = "@2qI2NIN2I0q6Q4N"  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
_ACCOUNTING_LAYOUT = "@4q4I"
_MOST_MEMBERS = 4096
_OUR_KILL = 0x5100C0DE
_PATIENCE = 10.0


class Job:
    """As `arena.sandbox.group.Group`."""

    def __init__(
        self, argv: Sequence[str], folder: str, env: Mapping[str, str], streams: Sequence[int]
    ) -> None:
        _enclose_ourselves()
        # Windows would look for it in our own working folder.
        program = os.path.normpath(os.path.join(folder, argv[0]))
        if os.path.isfile(f"{program}.exe"):
            program += ".exe"
        self._job = _new_job()
        try:
            self._process = subprocess.Popen(
                [program, *argv[1:]],
                stdin=streams[0],
                stdout=streams[1],
                stderr=streams[2],
                cwd=folder,
                env=env,
                # It must start nothing before it is in the job, and not hear Ctrl-C.
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
        except BaseException:
            _winapi.CloseHandle(self._job)
            raise
        self.pid = self._process.pid
        try:
            _with_process(self.pid, self._admit)
        except BaseException:
            self._process.kill()
            _winapi.CloseHandle(self._job)
            raise

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def pause(self) -> None:
        self._to_all(_ntdll.NtSuspendProcess)

    def resume(self) -> None:
        self._to_all(_ntdll.NtResumeProcess)

    def kill(self) -> tuple[int, float]:
        try:
            _check(_kernel32.TerminateJobObject(HANDLE(self._job), _OUR_KILL))
            status, give_up = self._process.wait(), time.monotonic() + _PATIENCE
            # Until the last has gone, their files cannot be removed.
            while self._members() and time.monotonic() < give_up:
                time.sleep(0.001)
            user, kernel, *_ = self._query(_ACCOUNTING, _ACCOUNTING_LAYOUT)
        finally:
            _winapi.CloseHandle(self._job)
        return KILLED if status == _OUR_KILL else status, (user + kernel) / 1e7

    def _admit(self, process: HANDLE) -> None:
        _check(_kernel32.AssignProcessToJobObject(HANDLE(self._job), process))
        if status := _ntdll.NtResumeProcess(process):
            raise ctypes.WinError(_ntdll.RtlNtStatusToDosError(status))

    def _to_all(self, call: Callable[[HANDLE], object]) -> None:
        for pid in self._members():
            with suppress(OSError):  # It has just ended.
                _with_process(pid, call)

    def _members(self) -> tuple[int, ...]:
        _, count, *pids = self._query(_PROCESS_IDS, f"@2I{_MOST_MEMBERS}N")
        return (*pids[:count],)

    def _query(self, kind: int, layout: str) -> tuple[int, ...]:
        found = ctypes.create_string_buffer(struct.calcsize(layout))
        _check(
            _kernel32.QueryInformationJobObject(HANDLE(self._job), kind, found, len(found), None)
        )
        return struct.unpack(layout, found)


@cache
def _enclose_ourselves() -> None:
    """In a job that ends with us, so that no child is lost if we die before it has its own."""
    ourselves = HANDLE(_winapi.GetCurrentProcess())
    _check(_kernel32.AssignProcessToJobObject(HANDLE(_new_job()), ourselves))
    # Children inherit this. One that lacks a DLL would otherwise wait for a click.
    _kernel32.SetErrorMode(_NO_ERROR_DIALOGS)


def _new_job() -> int:
    job = _check(_kernel32.CreateJobObjectW(None, None))
    flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
    limits = struct.pack(_LIMITS_LAYOUT, 0, 0, flags, *[0] * 16)
    _check(_kernel32.SetInformationJobObject(HANDLE(job), _EXTENDED_LIMITS, limits, len(limits)))
    return job


def _with_process(pid: int, call: Callable[[HANDLE], object]) -> None:
    process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
    try:
        call(HANDLE(process))
    finally:
        _winapi.CloseHandle(process)


def _check(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
