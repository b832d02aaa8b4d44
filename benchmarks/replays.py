"""How soon does a long replay with pictures open, and what does it add to the static site?

    python benchmarks/replays.py [--games 7] [--turns 500]

The game is skirmish.py. Each replay is opened once, in a new tab of Chromium with an empty cache,
and timed from the request until its first picture is painted. The server has not drawn it before.
The exit status is 1 if a median is a second or more.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from tabulate import tabulate

GAME = Path(__file__).with_name("skirmish.py")
PAINTED = """async () => {
  const paint = () => new Promise(requestAnimationFrame);
  while (!document.getElementById("picture").shadowRoot?.firstChild) await paint();
  await paint();
  await paint();
  return performance.now();
}"""


def seconds_to_open(browser, address):
    page = browser.new_page()
    page.goto(address)
    seconds = page.evaluate(PAINTED) / 1000
    page.close()
    return seconds


def write_site(arena, folder, replays):
    """The seconds that it takes, and its bytes."""
    started = time.perf_counter()
    subprocess.run(
        [*arena, "site", folder, f"--replays={replays}"], check=True, capture_output=True
    )
    seconds = time.perf_counter() - started
    return seconds, sum(file.stat().st_size for file in folder.rglob("*.*"))


def open_all(arena, site, games):
    """The seconds for each replay, by where it comes from."""
    with (
        subprocess.Popen(
            [*arena, "serve", "--port=0"], stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            address = server.stdout.readline().split()[1]
            program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            browser.new_page().goto(address)  # A reader comes from another page.
            return {
                source: [seconds_to_open(browser, f"{top}games/{n + 1}.html") for n in range(games)]
                for source, top in (("the server", address), ("the disk", f"{site.as_uri()}/"))
            }
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=7)
    parser.add_argument("--turns", type=int, default=500)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, games = Path(name), given.games
        arena = [sys.executable, "-m", "arena", "--results", folder / "results", "--game", GAME]
        options = [f"--games={games}", f"--rule=turns={given.turns}", "--seed=1"]
        match = [*arena, "match", "random", "random", *options]
        subprocess.run(match, check=True, capture_output=True)
        bare_seconds, bare_bytes = write_site(arena, folder / "bare", 0)
        seconds, size = write_site(arena, folder / "site", games)
        times = open_all(arena, folder / "site", games)
    rows = [(source, statistics.median(t), min(t), max(t)) for source, t in times.items()]
    print(tabulate(rows, ("opened from", "median s", "least", "most"), floatfmt=".2f"))
    print(
        f"\nA replay adds {(size - bare_bytes) / games / 1000:.0f} KB to the static site, "
        f"and {(seconds - bare_seconds) / games:.2f} s to `arena site`."
    )
    return any(median >= 1 for _, median, *_ in rows)


if __name__ == "__main__":
    sys.exit(main())
