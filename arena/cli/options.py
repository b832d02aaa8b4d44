"""The arguments and options that several commands take."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import typer
from sqlmodel import Session

from arena import plugins
from arena.cli.output import note, warn
from arena.errors import InputError
from arena.game import SEATS
from arena.records import Limits
from arena.rulesets import USUAL_TABLE, make_ruleset
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.store import runs
from arena.store.database import Database
from arena.store.schema import OVERALL
from arena.text import one_line
from arena.tournament.dispatch import Workers
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings, make_limits, make_seed

Bots = Annotated[list[str], typer.Argument(metavar="BOT...", show_default=False)]
GameId = Annotated[int, typer.Argument(metavar="ID", help="As `arena games` lists it.")]
InTournament = Annotated[
    str | None, typer.Option("--tournament", metavar="NAME", help="Only this tournament's games.")
]
BotsPython = Annotated[
    str | None,
    typer.Option(envvar="ARENA_PYTHON", metavar="PATH", help="The interpreter for Python bots."),
]
RuleOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Change a rule, such as target=30. VALUE is JSON."),
]
Pseudonyms = Annotated[
    bool, typer.Option("--pseudonyms", help="Hide the names of teams, bots and authors.")
]
AllVersions = Annotated[
    bool, typer.Option("--all-versions", "--all", help="Every version, not only the latest.")
]


def database_of(context: typer.Context, game: str | None = None) -> Database:
    """`game` is an event file's, and gives way to --game."""
    game = context.meta.get("game") or game
    database = Database(context.obj, note, plugins.find(game) if game else None)
    context.call_on_close(database.close)
    if game:
        database.plugin()  # Even a command that does not need the game refuses the wrong one.
    return database


def table_size_option(what: str) -> Any:
    default = f"[default: {USUAL_TABLE}, if the game allows]"
    return typer.Option(min=SEATS[0], max=SEATS[-1], metavar="N", help=f"{what}  {default}")


def scope_of(session: Session, tournament: str | None) -> int:
    return OVERALL if tournament is None else runs.find(session, tournament).id


def parse_time(text: str | None) -> datetime | None:
    """Without an offset it is this machine's time."""
    try:
        return None if text is None else datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise InputError(
            f"The deadline '{one_line(text or '')[:60]}' is not a date and time. Write, say, "
            "2030-05-17T18:00 for this machine's time, or 2030-05-17T18:00+02:00."
        ) from None


def _limit(what: str, key: str) -> Any:
    return typer.Option(metavar="N", help=f"{what}  [default: {Limits._field_defaults[key]}]")


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[
        str | None, typer.Option(help="Makes the run repeatable.  [default: 128 random bits]")
    ] = None
    move_ms: Annotated[int | None, _limit("A bot's time for one move.", "move_ms")] = None
    game_ms: Annotated[int | None, _limit("Its time for all its moves in a game.", "game_ms")] = (
        None
    )
    start_ms: Annotated[int | None, _limit("Its time to start.", "start_ms")] = None
    memory_mb: Annotated[int | None, _limit("Its memory.", "memory_mb")] = None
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
        """For the database's game. The other arguments are a file's, and give way to flags."""
        flags = {key: getattr(self, key) for key in Limits._fields}
        return RunSettings(
            seed=make_seed(seed if self.seed is None else self.seed),
            rules=make_ruleset(database.plugin(), **{**(rules or {}), **parse_rules(self.rule)}),
            limits=make_limits(
                {**(limits or {}), **{k: v for k, v in flags.items() if v is not None}}
            ),
            keep_alive=self.keep_alive,
        )


def parse_rules(texts: list[str] | None) -> dict[str, Any]:
    return dict(map(_parse_rule, texts or ()))


def _parse_rule(text: str) -> tuple[str, Any]:
    key, _, value = text.partition("=")
    try:
        return key.strip(), json.loads(value if '"' in value else value.lower())
    except (ValueError, RecursionError):
        raise InputError(
            f"--rule {text[:80]} is not KEY=VALUE with the value in JSON. Write, say, "
            "--rule target=30 or --rule raven_wins_prey=true."
        ) from None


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

    @contextmanager
    def sandbox(self, database: Database) -> Iterator[Sandbox]:
        """A sandbox that has just been shown to confine, unless none is wanted."""
        if self.no_sandbox:
            warn("The sandbox is off: bots can read, change and send anything that you can.")
        host = Host.detect(database.cache, not self.no_sandbox, self.python)
        database.prepare_cache()
        with Sandbox(host) as sandbox:
            sandbox.prove()
            yield sandbox


@dataclass(frozen=True)
class WorkerOptions(HostOptions):
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None

    @contextmanager
    def start(
        self, host: Host, entrants: list[Entrant], commands: Mapping[str, Command], games: int
    ) -> Iterator[Workers]:
        from arena.referee.verdicts import BARRED  # Commands that only read need no referee.

        with self._start(host, entrants, commands, games) as workers:
            try:
                yield workers
            finally:
                for name in sorted(
                    {each.name for each in entrants if each.hash in workers.culprits}
                ):
                    warn(f"{name} forfeited its games unstarted: {BARRED.detail}.")

    def _start(
        self, host: Host, entrants: list[Entrant], commands: Mapping[str, Command], games: int
    ) -> AbstractContextManager[Workers]:
        if self.cluster is None:
            from arena.tournament.pool import Pool

            return Pool(host, commands, self.workers, pin=games > 1)
        try:
            from arena.tournament.cluster import Cluster
        except ModuleNotFoundError:
            raise InputError("--cluster needs Dask: pip install 'sioux-arena[cluster]'.") from None
        return Cluster(self.cluster, entrants, warn)
