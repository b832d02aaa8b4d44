"""What to run, and what it may see."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

MOST_THREADS = 128
MOST_DESCRIPTORS = 256
USUAL_STACK_MB = 8
KILLED = -9
"""The status of a process that we have ended, on Windows too."""

# Windows has no usual PATH, and without the rest, runtimes and compilers do not find their parts.
_OF_WINDOWS = (
    "PATH PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE WINDIR TEMP TMP USERNAME USERPROFILE APPDATA "
    "LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROCESSOR_ARCHITECTURE "
    "GOROOT INCLUDE LIB"
)

BASE_ENV = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    # Numeric libraries would start a thread a core, and the bot would pay for them all.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
if sys.platform == "win32":
    BASE_ENV |= {name: os.environ[name] for name in _OF_WINDOWS.split() if name in os.environ}

# Not the whole of /usr: containers keep their application, and so its results, in /usr/src.
_SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/include "
    "/usr/local/bin /usr/local/lib /usr/local/include "
    "/etc/alternatives /etc/ld.so.cache /dev/urandom /dev/random"
)


@dataclass(frozen=True)
class Command:
    """A program to start in `folder`, which it can read."""

    argv: tuple[str, ...]
    folder: str
    memory_mb: int
    env: Mapping[str, str] = field(default_factory=dict)
    runtime: tuple[str, ...] = ()
    """Paths that it can read besides its folder and the system's programs and libraries."""
    python_script: bool = False
    """`argv` is the bots' interpreter and a script, so it can start warm."""
    entrants_own: bool = False
    """The entrant wrote `argv`, so a failure to execute it is the bot's, not the host's."""
    disk_mb: int = 0
    """Above zero for a build, which may start processes and write to its folder."""
    stack_mb: int = USUAL_STACK_MB
    """The limit on its stack at the start. It may raise that to the memory limit."""
    language: str = ""
    """Its name, if it is one of those declared."""
    out_of_memory: str = ""
    """A pattern for the words in which its runtime says that an allocation failed."""
    built: bool = False
    """Its folder has an inventory."""

    @property
    def allocation_cap(self) -> int:
        """The bytes that the kernel lets it allocate.

        Runtimes allocate far more than they touch, so this is only a backstop. The limit itself
        is on resident memory, which the meter watches.
        """
        # Node gives each of its four threads a stack as large as that of the main one.
        stacks = 4 * max(0, self.stack_mb - USUAL_STACK_MB)
        return (2 * self.memory_mb + 1024 + stacks) << 20


@cache
def system_paths() -> tuple[str, ...]:
    """The system's programs and libraries, which every confined process can read."""
    return tuple(filter(os.path.exists, _SYSTEM.split()))
