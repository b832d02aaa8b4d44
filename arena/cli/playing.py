"""The options of the commands that play games. Those that only read never load these."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from arena.cli.following import follow
from arena.cli.options import BotsPython, RuleOptions, parse_rules
from arena.cli.output import note, warn
from arena.cli.progress import progress, status
from arena.contest.settings import ContestSettings, given, within
from arena.game import SEATS
from arena.listener import Listener
from arena.records import LIMITS, Limits
from arena.rulesets import USUAL_TABLE
from arena.run_settings import RunSettings, make_seed
from arena.store.database import Database
from arena.workers.venue import Machine


def table_size_option(what: str) -> Any:
    default = f"[default: the contest's, or {USUAL_TABLE}]"
    return typer.Option(min=SEATS[0], max=SEATS[-1], metavar="N", help=f"{what}  {default}")


SameDeals = Annotated[
    bool,
    typer.Option(
        "--same-deals", help="Play each deal in every rotation of the seats, so that luck cancels."
    ),
]


def _limit(key: str) -> Any:
    default = Limits._field_defaults[key]
    return typer.Option(
        metavar="N", help=f"{LIMITS[key][0]}  [default: the contest's, or {default}]"
    )


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[
        str | None,
        typer.Option(help="Makes the run repeatable.  [default: random, but fixed for a check]"),
    ] = None
    move_ms: Annotated[int | None, _limit("move_ms")] = None
    game_ms: Annotated[int | None, _limit("game_ms")] = None
    start_ms: Annotated[int | None, _limit("start_ms")] = None
    memory_mb: Annotated[int | None, _limit("memory_mb")] = None
    rule: RuleOptions = None
    keep_alive: Annotated[
        bool, typer.Option("--keep-alive", help="Reuse a bot's process from game to game.")
    ] = False

    def flags(self) -> dict[str, Any]:
        """As values of a contest's settings."""
        limits = given({key: getattr(self, key) for key in LIMITS})
        return within("rules", parse_rules(self.rule)) | within("limits", limits)

    def under(
        self, database: Database, contest: ContestSettings, seed: str | None = None
    ) -> RunSettings:
        """`contest` has taken in the flags. `seed` gives way to --seed."""
        seed = make_seed(seed if self.seed is None else self.seed)
        return contest.for_run(database.plugin(), seed, self.keep_alive)

    def settings(
        self, database: Database, seed: str | None = None, rated: bool = False
    ) -> RunSettings:
        """Those of the contest, but for the flags."""
        return self.under(database, follow(database, self.flags(), rated=rated), seed)


@dataclass(frozen=True)
class HostOptions:
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, max=1024, metavar="N", help="Games at once.  [default: one a core on Linux]"
        ),
    ] = None
    python: BotsPython = None
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run bots unconfined. Only for bots you trust.")
    ] = False

    def machine(self, database: Database) -> Machine:
        return Machine(database, Listener(note, warn, progress, status), **asdict(self))


@dataclass(frozen=True)
class WorkerOptions(HostOptions):
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None
