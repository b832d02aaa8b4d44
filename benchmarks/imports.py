"""How the time and the memory of `arena import` grow with the class and with the download.

python benchmarks/imports.py
"""

import os
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from arena.classroom import checking, downloads, intake, platforms
from arena.classroom.directory import Directory
from arena.classroom.enrolling import enrol
from arena.classroom.ownership import Ownership
from arena.classroom.roster import read_roster
from arena.store.database import Database

BOT = "from arena.bot import run\nrun(lambda turn: turn.legal[0])\n# {}\n"
ENTRY_MB = 20


def write_class(folder: Path, people: int, data_mb: int = 0) -> None:
    """A Canvas download and its gradebook. Every tenth entry is a stranger's."""
    dice, lines = Random(people), ["Student,ID,SIS User ID,SIS Login ID,Section"]

    def word() -> str:
        return "".join(dice.choice("bdklmnrst") + dice.choice("aeiou") for _ in range(3)).title()

    with zipfile.ZipFile(folder / "download.zip", "w") as archive:
        for number in range(1, people + 1):
            last, first = word(), word()
            lines.append(f'"{last}, {first}",{number},s{number},u{number},A')
            start = f"{last}{first}_{number}" if number % 10 else f"{last}{word()}_{number}000000"
            archive.writestr(f"{start.lower()}_1_bot-1.py", BOT.format(number))
            archive.writestr(f"{start.lower()}_2_data.bin", dice.randbytes(data_mb << 20))
    (folder / "roster.csv").write_text("\n".join(lines))


def seconds(folder: Path) -> list[float]:
    """To enrol, to match and to store. The checks, one for each entry, are left out."""
    with (
        closing(Database(folder / "results")) as database,
        database.writing() as session,
        downloads.opened(folder / "download.zip") as download,
    ):
        times = [time.perf_counter()]
        enrol(session, roster := read_roster(folder / "roster.csv"))
        times.append(time.perf_counter())
        entries, _ = platforms.split(download, Directory.of(session))
        ownership = Ownership(session, entries, {each.label: "" for each in entries})
        unknown = [each for each in entries if not ownership.matches[each.label].person]
        assert all(map(ownership.why_unknown, unknown)) and len(unknown) == len(entries) // 10
        times.append(time.perf_counter())
        checked = [checking.checked(e, c := checking.read(e), c.verdict) for e in entries]
        intake.store(session, roster, checked, None)
        return [end - start for start, end in pairwise([*times, time.perf_counter()])]


def peak_mb(folder: Path, *flags: str) -> float:
    """Of the whole command, with two workers."""
    words = ("import", "download.zip", "--roster", "roster.csv", "--workers", "2", *flags)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "arena", *words], cwd=folder, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


def main() -> None:
    for people in 5, 20, 60:  # First, as a child starts with its parent's peak.
        with TemporaryDirectory() as name:
            write_class(folder := Path(name), people, ENTRY_MB)
            dry, real = peak_mb(folder, "--dry-run"), peak_mb(folder)
        print(f"{people} entries of {ENTRY_MB} MB: {real:.0f} MB, and {dry:.0f} MB in a dry run")
    for people in 100, 1000, 3000, 10_000:
        with TemporaryDirectory() as name:
            write_class(folder := Path(name), people)
            spent = zip(seconds(folder), ("enrol", "match", "store"), strict=True)
        print(f"{people:,} people: " + ", ".join(f"{s:.2f} s to {step}" for s, step in spent))


if __name__ == "__main__":
    main()
