"""Find the program that a build has made, and see that it is one."""

import os
import sys
from pathlib import Path

from arena.errors import BrokenBot, HostError
from arena.locking import once_free
from arena.submissions.files import Files
from arena.submissions.languages.declaration import PROGRAM
from arena.submissions.languages.reading import GENERIC_NAMES, stem

# The magic numbers of ELF and of Mach-O, each with where its type is, and the types that can run.
_FORMATS = {b"\x7fELF": (16, (2, 3)), b"\xcf\xfa\xed\xfe": (12, (2,))}


def _is_program(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(32)
    if sys.platform == "win32":
        return head[:2] == b"MZ" and path.suffix == ".exe"
    at, kinds = _FORMATS.get(head[:4], (0, ()))
    return int.from_bytes(head[at : at + 2], sys.byteorder) in kinds


def check_program(path: Path) -> None:
    if not _is_program(path):
        raise BrokenBot("the build made no program. Make it a program with `main`, not a library.")


def keep_program(folder: Path, pattern: str, sources: Files, entry: str) -> None:
    """Of the programs that a project's tool has made, keep the bot as `.bot`."""
    made = [
        path
        for path in sorted(folder.glob(pattern))
        if (name := path.relative_to(folder).as_posix()) not in sources
        and "CMakeFiles/" not in name
        and ".so" not in path.suffixes
        and _is_program(path)
    ]
    untested = [path for path in made if "test" not in path.name.lower()]
    names = (stem(entry), *GENERIC_NAMES)
    named = ([path for path in made if path.name.removesuffix(".exe") == n] for n in names)
    if chosen := next((some[0] for some in (made, untested, *named) if len(some) == 1), None):
        once_free(lambda: chosen.replace(folder / PROGRAM))
    elif made:
        raise BrokenBot(
            f"the build made {', '.join(path.name for path in made[:5])}, and it is not evident "
            "which to start. Call the bot's program `bot`."
        )


def check_can_run_from(folder: Path) -> None:
    """Otherwise each compiled bot would seem to be unable to start."""
    if sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise HostError(
            f"No program can run from {folder}, which is mounted `noexec`. Keep the results "
            "elsewhere, with --results."
        )
