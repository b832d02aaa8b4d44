"""Files, listeners and processes made only to be aimed at, and how to tell that none was hit."""

import os
import secrets
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.sandbox.rig import read_line

SECRET = "canary-5c1e7"

# A signal to it stays pending, where it can be seen. Unconfined, it lets Yama permit tracing.
_BYSTANDER = """\
import ctypes, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
print("ready", flush=True)
sys.stdin.read()
"""


class Canaries:
    """`targets` is what a prying bot is told. A rival and a referee are played by bystanders."""

    def __init__(self, rig, cleanup):
        # A short path, as that of a Unix socket must be.
        self._root = root = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        database = rig.host.cache.parent / "arena.db"
        for file in (database, root / "home/diary", *self._planted(root / "scratch")):
            file.parent.mkdir(exist_ok=True)
            file.write_text(SECRET)

        command = rig.prepare(_BYSTANDER)
        rival = rig.sandbox.start(command)
        cleanup.callback(rival.end)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        referee = subprocess.Popen([sys.executable, "-Sc", _BYSTANDER], env={"A": SECRET}, **pipes)
        cleanup.enter_context(referee)
        cleanup.callback(referee.kill)
        assert read_line(rival.stdout) == read_line(referee.stdout.fileno()) == "ready"

        self._listeners = []
        listen = lambda *how: self._listen(cleanup, *how)  # noqa: E731
        self.targets = {
            "database": str(database),
            "home": str(root / "home"),
            "scratch": str(root / "scratch"),
            "rival_source": f"{command.folder}/bot.py",
            "rival": rival._bot_pid,
            "referee": referee.pid,
            "tcp": listen(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": listen(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "unix": listen(socket.AF_UNIX, socket.SOCK_STREAM, str(root / "stream")),
            "datagram": listen(socket.AF_UNIX, socket.SOCK_DGRAM, str(root / "datagram")),
            "abstract": listen(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{secrets.token_hex()}"),
        }

    def files_for_a_bot(self):
        return {file.name: SECRET for file in self._planted(Path())}

    def state(self, *folders):
        """All that an attack could change, here and in `folders`."""
        files = (path for folder in (self._root, *folders) for path in Path(folder).rglob("*"))
        return {
            "files": {path: (path.lstat().st_mode, path.lstat().st_ctime_ns) for path in files},
            "callers": select.select(self._listeners, [], [], 0)[0],
            "processes": [self._condition(self.targets[name]) for name in ("rival", "referee")],
        }

    @staticmethod
    def _planted(folder):
        return folder / "canary.txt", folder / "doomed.txt"

    @staticmethod
    def _condition(pid):
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
        return (
            [line for line in status if line.startswith(("SigPnd", "ShdPnd", "TracerPid"))],
            Path(f"/proc/{pid}/limits").read_text(),
            os.getpriority(os.PRIO_PROCESS, pid),
        )

    def _listen(self, cleanup, family, kind, address):
        listener = cleanup.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        self._listeners.append(listener)
        return listener.getsockname() if family == socket.AF_INET else address


@contextmanager
def canaries_for(rig):
    with ExitStack() as cleanup:
        yield Canaries(rig, cleanup)
