"""A Python bot's build: save its bytecode, so that no game pays for compiling. Run as a script."""

import py_compile
import warnings
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    # A file that draws a warning or an error is left alone, for the bot's log to show it.
    warnings.simplefilter("error")
    for source in Path.cwd().rglob("*.py"):
        with suppress(py_compile.PyCompileError, OSError):
            py_compile.compile(str(source), doraise=True)
