"""The options of the commands that play games. Those that only read never load these."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from arena.cli.options import BotsPython, RuleOptions, parse_rules
from arena.cli.output import note, warn
from arena.cli.progress import progress, status
from arena.game import SEATS
from arena.listener import Listener
from arena.records import LIMITS, Limits
from arena.rulesets import USUAL_TABLE, make_ruleset
from arena.run_settings import RunSettings, make_limits, make_seed
from arena.store.database import Database
from arena.workers.venue import Machine


def table_size_option(what: str) -> Any:
    default = f"[default: {USUAL_TABLE}, if the game allows]"
    return typer.Option(min=SEATS[0], max=SEATS[-1], metavar="N", help=f"{what}  {default}")


def _limit(key: str) -> Any:
    default = Limits._field_defaults[key]
    return typer.Option(metavar="N", help=f"{LIMITS[key][0]}  [default: {default}]")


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

    def settings(
        self,
        database: Database,
        rules: Mapping[str, Any] | None = None,
        limits: Mapping[str, int | None] | None = None,
        seed: str | None = None,
    ) -> RunSettings:
        """For the database's game. The other arguments give way to flags."""
        flags = {key: value for key in LIMITS if (value := getattr(self, key)) is not None}
        return RunSettings(
            seed=make_seed(seed if self.seed is None else self.seed),
            rules=make_ruleset(database.plugin(), **{**(rules or {}), **parse_rules(self.rule)}),
            limits=make_limits({**(limits or {}), **flags}),
            keep_alive=self.keep_alive,
        )


@dataclass(frozen=True)
class HostOptions:
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=1024, metavar="N", help="Games at once.  [default: one a core]"),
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
