"""Show how far a long job is, and how long it has to go."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from arena.cli.output import note

_LINE_EVERY = 10


@contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """Off a terminal it writes a few lines instead of a bar. `total` may prove too low."""
    if not sys.stderr.isatty():
        yield _Lines(what, total).advance
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        what,
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        "left",
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(what, total=total)
        shown = bar.tasks[0]
        yield lambda amount: bar.update(
            task, advance=amount, total=max(total, shown.completed + amount)
        )


@contextmanager
def status() -> Iterator[Callable[[Callable[[], str]], None]]:
    from rich.console import Console
    from rich.live import Live

    on_terminal, shown = sys.stderr.isatty(), time.monotonic()
    console = Console(stderr=True, markup=False, highlight=False)
    line = Live(console=console, transient=True, redirect_stdout=False)

    def show(state: Callable[[], str]) -> None:
        nonlocal shown
        if time.monotonic() - shown >= (0.5 if on_terminal else _LINE_EVERY):
            shown = time.monotonic()
            (line.update if on_terminal else note)(state())

    with line if on_terminal else nullcontext():
        yield show


class _Lines:
    def __init__(self, what: str, total: int) -> None:
        self._what, self._total, self._done = what, total, 0
        self._started = self._shown = time.monotonic()

    def advance(self, amount: int) -> None:
        self._done += amount
        self._total = max(self._total, self._done)
        if amount and (now := time.monotonic()) - self._shown >= _LINE_EVERY:
            self._shown = now
            each = (now - self._started) / self._done
            left = timedelta(seconds=round(each * (self._total - self._done)))
            note(f"{self._what} {self._done:,}/{self._total:,}, {left} left")
