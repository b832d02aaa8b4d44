"""Drive the `arena` command on Windows' own Python, in the Wine that `.ci/wine` sets up."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tests.driver import Arena, Ran
from tests.sandbox.rig import lacking
from tests.support import ROOT

PYTHON = r"C:\Zoë Smith\env\Scripts\python.exe"
_PATIENCE = 300


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class WindowsArena(Arena):
    """Give it relative paths, or those of `on_windows`."""

    def __init__(self, results):
        super().__init__(results)
        self._run = Path(os.environ.get("ARENA_WINE", ""), "run")
        if not (self._run.is_absolute() and self._run.exists()):
            lacking("ARENA_WINE is not the full path of a folder that .ci/wine has set up")
        # Wine's services inherit the output of the first program, and would keep a pipe open.
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run([self._run, "cmd", "/c", "exit"], cwd="/", check=True, **nowhere)

    def __call__(self, *words, status=0, typed=""):
        process = self.start(*words)
        out, err = process.communicate(typed.encode(), _PATIENCE)
        ran = Ran(process.returncode, out.decode(), err.decode())
        assert ran.status == status and "Traceback" not in _our_words(ran.err), ran
        return ran

    def start(self, *words):
        return self.python("-m", "arena", "--results", on_windows(self.results), *words)

    def python(self, *words):
        process = subprocess.Popen(
            [self._run, PYTHON, *map(str, words)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            env=os.environ | {"PYTHONPATH": on_windows(ROOT), "PYTHONDONTWRITEBYTECODE": ""},
            process_group=0,
        )
        self._started.append(process)
        return process

    def processes(self, word=None, under="."):
        """The Pythons that work in this test's folder. Under Wine, none is another's child."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = Path(process.cwd()).is_relative_to(self.results.parent / under)
                if (
                    is_ours
                    and process.name() == "python.exe"
                    and word in (None, *process.cmdline())
                ):
                    found.append(process)
        return found

    def stop_all(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        for process in self._started:
            with process:
                process.kill()


def _our_words(text):
    return "".join(line for line in text.splitlines() if "| " not in line)
