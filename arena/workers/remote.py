"""What runs inside Dask's scheduler and workers. It shares no file with the coordinator."""

import os
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from distributed import Scheduler, Status, Worker, get_worker

from arena import __version__, game_code
from arena.errors import ArenaError, Breakdown, GameError, HostError
from arena.records import GameSpec, Outcome
from arena.referee.guarded import GuardedRunner
from arena.sandbox import capacity
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.files import Files, unpack
from arena.submissions.manifest import Recipe
from arena.submissions.submission import content_hash

# A Sandbox belongs to one thread, and Dask runs tasks on several.
_threads = threading.local()


class Wanted(NamedTuple):
    """The answer to a batch whose bots or game this worker does not have yet."""

    hashes: list[str]


class NotBuilt(NamedTuple):
    """The answer to a batch with a bot that this worker cannot build."""

    hash: str
    why: str


class _NotHere(Exception):
    pass


def roll_call(dask_scheduler: Scheduler) -> tuple[dict[str, int], set[str]]:
    """The threads of each worker that takes tasks, and the workers that have paused."""
    workers = dask_scheduler.workers.values()
    running = {each.address: each.nthreads for each in workers if each.status == Status.running}
    return running, {each.address for each in workers if each.status == Status.paused}


def objection(release: str, dask_worker: Worker) -> str | None:
    """Why this worker must take no game, if so."""
    if release != __version__:
        return f"it has sioux-arena {__version__}, and the coordinator {release}."
    try:
        with Sandbox(_host(dask_worker)) as sandbox:
            sandbox.prove()
        capacity.check_room(dask_worker.state.nthreads)
    except (ArenaError, OSError) as error:
        return str(error)
    return None


def play_batch(
    specs: Sequence[GameSpec], recipes: Mapping[str, Recipe], sources: Mapping[str, bytes]
) -> list[Outcome | HostError | None] | Wanted | NotBuilt:
    """`recipes` and `sources` are by content hash. Sources are sent only when asked for."""
    if not hasattr(_threads, "table"):
        sandbox = Sandbox(_host(get_worker()))
        _threads.builder, _threads.table = Builder(sandbox), GuardedRunner(sandbox)
    commands: dict[str, Command] = {}
    for wanted, recipe in recipes.items():
        try:
            fetch, memory_mb = partial(_files, wanted, sources), specs[0].limits.memory_mb
            commands[wanted] = _threads.builder.prepare(wanted, recipe, fetch, memory_mb)
        except _NotHere:
            pass
        except ArenaError as error:
            return NotBuilt(wanted, str(error))
    missing = [wanted for wanted in recipes if wanted not in commands]
    try:
        specs = [_with_own_copy(spec, sources) for spec in specs]
    except _NotHere:
        missing += folders_of(specs)
    if missing:
        return Wanted(missing)
    results: list[Outcome | HostError | None] = []
    for spec in specs:
        try:
            results.append(_threads.table.play(spec, [commands[p.hash] for p in spec.players]))
        except GameError as error:  # The rest are handed back, as each might hang too.
            return [*results, error, *[None] * (len(specs) - len(results) - 1)]
        except HostError as error:
            results.append(error)
        except Exception as error:  # Raised on, it would fail the batch's other games too.
            results.append(Breakdown(f"Its worker failed: {error!r}."))
    return results


def folders_of(specs: Sequence[GameSpec]) -> dict[str, Path]:
    """If their game is a folder: its copy, by name."""
    return {Path(copy).name: Path(copy) for spec in specs if (copy := spec.rules.plugin.copy)}


def _with_own_copy(spec: GameSpec, sources: Mapping[str, bytes]) -> GameSpec:
    for wanted in folders_of([spec]):
        cache = _cache(get_worker())
        if not (copy := game_code.copy_of(wanted, cache)).exists():
            game_code.unpacked(_files(wanted, sources), cache)
        plugin = spec.rules.plugin._replace(copy=str(copy))
        return spec._replace(rules=spec.rules._replace(plugin=plugin))
    return spec


def _cache(worker: Worker) -> Path:
    return Path(os.environ.get("ARENA_RESULTS") or worker.local_directory, "cache")


def _host(worker: Worker) -> Host:
    return Host.detect(_cache(worker), python=os.environ.get("ARENA_PYTHON"))


def _files(wanted: str, sources: Mapping[str, bytes]) -> Files:
    if wanted not in sources:
        raise _NotHere
    files = unpack(sources[wanted])
    if not content_hash(files).startswith(wanted):
        raise HostError("The files of a bot or of the game did not arrive as they were stored.")
    return files
