"""Do descriptors and memory stay flat over a long run?

    python benchmarks/soak.py [--games 10000]

It watches a real `arena match` with a bot that crashes in every game.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from tabulate import tabulate

ROLES = ("coordinator", "a worker", "its launcher")


def sample(coordinator: psutil.Process) -> list[tuple[int, float]]:
    """The descriptors and the megabytes of each of ROLES."""
    for worker in coordinator.children():
        for launcher in worker.children():
            watched = (coordinator, worker, launcher)
            return [(each.num_fds(), each.memory_info().rss / 2**20) for each in watched]
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", default="10000")
    games, samples = parser.parse_args().games, []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crasher.py").write_text("raise ValueError(input())")
        arena = [Path(sys.executable).with_name("arena"), "--results", "results"]
        match = ["match", "random", "highest", "thief", "crasher.py", "--games", games]
        with psutil.Popen([*arena, *match], cwd=folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    samples += filter(None, [sample(process)])
                time.sleep(0.1)
    assert process.returncode == 0
    tenth = len(samples) // 10
    spans = (samples[tenth : 2 * tenth], samples[-tenth:])
    rows = [
        (role, *(max(each[row][figure] for each in span) for figure in (0, 1) for span in spans))
        for row, role in enumerate(ROLES)
    ]
    print(f"The most in the second and in the last tenth of {games} games\n")
    print(tabulate(rows, ("", "descriptors", "at the end", "MB", "at the end"), "github", ".1f"))


if __name__ == "__main__":
    main()
