"""Choose a way to confine, prove that it works, and start commands with it."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from arena.errors import HostError, InputError, NoSandbox
from arena.launcher.library import MAIN_MODULE
from arena.sandbox import bubblewrap, capacity, procfs
from arena.sandbox.command import BASE_ENV, MOST_DESCRIPTORS, USUAL_STACK_MB, Command, system_paths
from arena.sandbox.forked import ForkedProcess, Launcher
from arena.sandbox.portable import PortableProcess
from arena.sandbox.process import Process
from arena.sandbox.python import find_python

BACKENDS = ("landlock", "bubblewrap")
# As of WSL2's /mnt/c, and of the folders that Docker Desktop and virtual machines share.
_SHARED_FILE_SYSTEMS = ("9p", "drvfs", "virtiofs", "fakeowner", "fuse.grpcfuse", "vboxsf")
_PROBE = """
import os, {module}
for attempt in (os.fork, lambda: open({canary!r})):
    try:
        attempt()
    except OSError:
        continue
    os._exit(1)
print("confined")
"""


@dataclass(frozen=True)
class Host:
    """How this machine runs bots. A plain value, so each worker can open a Sandbox from it."""

    cache: Path
    """The folder for builds and the bots' copy of the library. Its parent is kept from bots."""
    backend: str
    """One of BACKENDS, or `none`."""
    python: str | None = None
    landlock_abi: int = 0
    portable: bool = sys.platform != "linux"
    """Whether unconfined processes are started with `subprocess`, not by the launcher."""

    @classmethod
    def detect(
        cls, cache: Path, confined: bool = True, python: str | None = None, wanted: str = ""
    ) -> "Host":
        """The `wanted` back end, or the best. Raises HostError rather than fall back to none."""
        cache = cache.resolve()
        if not confined:
            return cls(cache, "none", python)
        if sys.platform != "linux":
            raise NoSandbox("Bots cannot be confined: the sandbox needs Linux, or WSL2 on Windows.")
        from arena.launcher.confine import landlock_abi

        wanted = wanted or os.environ.get("ARENA_SANDBOX", "")
        if wanted and wanted not in BACKENDS:
            raise InputError(f"ARENA_SANDBOX is '{wanted}'. Set it to landlock or bubblewrap.")
        if wanted != "bubblewrap" and (abi := landlock_abi()):
            return cls(cache, "landlock", python, abi)
        if wanted != "landlock" and shutil.which("bwrap"):
            return cls(cache, "bubblewrap", python)
        lacks = {
            "landlock": "this kernel has no Landlock (Linux 5.13 or later, with it enabled)",
            "bubblewrap": "bubblewrap is not installed (`apt install bubblewrap`)",
        }
        why = lacks[wanted] if wanted else " and ".join(lacks.values())
        raise NoSandbox(f"Bots cannot be confined: {why}.")


class Sandbox:
    """Starts processes on a Host. Use it from one thread, and close it to end them all."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.python = find_python(host.python, host.cache)
        self._launcher: Launcher | None = None
        self._processes: list[Process] = []
        self._vetted: set[tuple[str, ...]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._processes:
            self._processes.pop().discard()
        if self._launcher:
            self._launcher.close()
            self._launcher = None

    def start(self, command: Command) -> Process:
        process: Process
        try:
            if self.host.portable and self.host.backend == "none":
                process = PortableProcess(command)
            else:
                process = ForkedProcess(self._living_launcher(), command, self._orders(command))
        except OSError as error:
            raise HostError(f"The host cannot start a process: {error}.") from error
        self._processes = [*(other for other in self._processes if not other.ended), process]
        return process

    def prove(self) -> None:
        """Raise HostError unless a process starts here, and is really confined."""
        if self.host.backend == "none":
            return
        capacity.check_room(1)
        library = self.python.library
        canary = self.host.cache / "canary"
        canary.touch()
        argv = (self.python.executable, "-c", _PROBE.format(module=MAIN_MODULE, canary=str(canary)))
        try:
            process = self.start(Command(argv, library, 512, self.python.env, self.python.runtime))
            said, complaint = (_read_all(pipe) for pipe in (process.stdout, process.stderr))
            process.wait(5.0)
            process.post_mortem(complaint)
        except HostError as error:
            said, complaint = "", str(error)
        if said != "confined":
            why = complaint.splitlines()[-1] if complaint else "a trial process got out"
            cause = f"Bots cannot be confined with {self.host.backend}: {why.rstrip('.')}."
            if (kind := procfs.file_system(self.host.cache)) not in _SHARED_FILE_SYSTEMS:
                raise NoSandbox(cause)
            raise HostError(
                f"{cause} {self.host.cache.parent} is on a shared file system ({kind}), where its "
                "rules may not hold. Keep the results on Linux's own disk, with --results."
            )

    def _living_launcher(self) -> Launcher:
        if self._launcher and self._launcher.alive:
            return self._launcher
        if self._launcher:
            self._launcher.close()
        self._launcher = Launcher(self.python, confined=self.host.backend != "none")
        return self._launcher

    def _orders(self, command: Command) -> dict[str, Any]:
        import resource

        backend, build = self.host.backend, command.disk_mb > 0
        cap, stack = command.allocation_cap, max(command.stack_mb, USUAL_STACK_MB) << 20
        orders: dict[str, Any] = {
            "backend": backend,
            "argv": list(command.argv),
            "folder": command.folder,
            "env": {**BASE_ENV, **command.env},
            # What a warm start must add to the launcher's environment.
            "variables": {k: v for k, v in command.env.items() if self.python.env.get(k) != v},
            "warm": command.python_script and backend != "bubblewrap",
            "rlimits": [
                (resource.RLIMIT_CORE, 0, 0),
                (resource.RLIMIT_DATA, cap, cap),
                # Above the memory limit, so that the meter gives the verdict.
                (resource.RLIMIT_STACK, stack, max(stack, 2 * command.memory_mb << 20)),
            ],
        }
        if backend == "none":
            return orders
        from arena.sandbox.syscalls import compile_filter

        self._vet(command.runtime)
        size, descriptors = command.disk_mb << 20, 1024 if build else MOST_DESCRIPTORS
        orders["rlimits"] += [
            (resource.RLIMIT_FSIZE, size, size),
            (resource.RLIMIT_NOFILE, descriptors, descriptors),
        ]
        readable = [*system_paths(), *command.runtime, command.folder]
        writable = [os.devnull, command.folder] if build else [os.devnull]
        orders["filter"] = compile_filter(command.allocation_cap, build)
        if backend != "bubblewrap":
            orders["landlock"] = self.host.landlock_abi
            orders["readable"], orders["writable"] = readable, writable
        else:
            bwrap = shutil.which("bwrap") or "bwrap"
            orders["argv"] = bubblewrap.wrap(
                bwrap, command.argv, command.folder, readable, writable, self.python.linked
            )
        return orders

    def _vet(self, runtime: tuple[str, ...]) -> None:
        """Refuse to run if what bots can read would include the results or the home folder."""
        if runtime in self._vetted:
            return
        for path in (*system_paths(), *runtime):
            for private in (self.host.cache.parent, Path(os.path.expanduser("~")).resolve()):
                if private.is_relative_to(os.path.realpath(path)):
                    raise HostError(
                        f"Bots must be able to read {path}, and so could read {private}. Keep "
                        "the results and the toolchains in separate folders."
                    )
        self._vetted.add(runtime)


def _read_all(descriptor: int) -> str:
    os.set_blocking(descriptor, True)
    with open(descriptor, errors="replace", closefd=False) as pipe:
        return pipe.read().strip()
