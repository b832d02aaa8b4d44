"""`arena rerun`."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from sqlmodel import Session

from arena.cli import lineup
from arena.cli.options import WorkerOptions, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, say, warn
from arena.cli.progress import progress
from arena.cli.rulings import Decision, Reason, checked_reason
from arena.errors import InputError
from arena.records import GameRecord, Played, Player
from arena.store import bots, games, rulings, runs, search
from arena.store.database import Database
from arena.store.schema import Ruling, Run
from arena.submissions.submission import from_path
from arena.text import counted
from arena.tournament import director, dispatch, field, rerun
from arena.tournament.field import Entrant

_MOST_SHOWN = 10


class _Appeal(NamedTuple):
    run: Run
    records: list[GameRecord]
    old: Player | None = None
    mended: Entrant | None = None


def rerun_command(
    context: typer.Context,
    worker_options: WorkerOptions,
    game: Annotated[int | None, typer.Argument(metavar="[ID]", help="One game.")] = None,
    tournament: Annotated[str | None, typer.Option(metavar="NAME", help="With --bot.")] = None,
    bot: Annotated[
        str | None,
        typer.Option(
            "--bot", metavar="BOT", help="All its games, with this or its latest version."
        ),
    ] = None,
    mended: Annotated[
        Path | None, typer.Option("--with", metavar="PATH", help="Its mended files.")
    ] = None,
    replacing: Annotated[bool, typer.Option("--replace", help="Let the new games count.")] = False,
    reason: Reason = "",
    style: TextOrJson = TextFormat.table,
) -> None:
    """Play a stored game again with its own seeds, or all of one entry's, and show what differs.

    Nothing changes without --replace. With it, the originals are kept as unrated games.
    """
    database = database_of(context)
    with database.reading() as session:
        if game is not None and not (tournament or bot or mended):
            appeal = _one_game(session, game, replacing)
        elif game is None and tournament and bot:
            appeal = _entry(database, session, runs.find(session, tournament), bot, mended)
        else:
            raise InputError("Name one game by its ID, or give both --tournament and --bot.")
    reason, run = checked_reason(reason) if replacing else "", appeal.run
    with ExitStack() as stack:
        if appeal.mended:
            busy = f"{run.name} is being played. Wait for it, or stop it first."
            stack.enter_context(runs.exclusively(database, f"run-{run.id}", busy))
        played = _play(database, appeal, worker_options)
        found = [
            rerun.difference(r, new) for r, (_, new) in zip(appeal.records, played, strict=True)
        ]
        if style == TextFormat.table:
            _tell(found)
        fields = {"games": [each.to_json() for each in found]}
        if replacing or not all(each.same for each in found):
            _decision(database, appeal, played, reason).carry_out(style, not replacing, **fields)
            if not replacing and style == TextFormat.table:
                say('To let the new result count, add --replace --reason "...".')
        elif style == TextFormat.json:
            print_json(fields | {"dry_run": True, "leaders": [], "notes": [], "ruling": None})


def _one_game(session: Session, game_id: int, replacing: bool) -> _Appeal:
    record = games.get(session, game_id)
    if replacing and (place := rulings.place_of(session, game_id)) != game_id:
        raise InputError(f"Game {game_id} was set aside for game {place}. Rerun that one.")
    return _Appeal(games.run_of(session, game_id), [record])


def _entry(database: Database, session: Session, run: Run, word: str, path: Path | None) -> _Appeal:
    mended = field.resolve(database, session, word)
    if path:
        submission = replace(from_path(path, mended.name), origin=None)
        mended = field.from_submission(session, str(path), submission)
    entered = (bots.with_id(session, each.version_id) for each in runs.entries(session, run.id))
    old = next((each.player for each in entered if each.player.name == mended.name), None)
    if old is None:
        raise InputError(
            f"{mended.name} did not play in {run.name}. Give the name that it played under, and "
            "its mended files as --with PATH."
        )
    ids = search.newer(session, search.Filter(run.id, [old.id]), run.played, 0)
    if not ids:
        raise InputError(f"{old.name} has not played a game in {run.name}.")
    if mended.hash == old.hash:
        warn(f"{old.label} is the version that played. Give the mended one as --with PATH.")
    return _Appeal(run, [games.get(session, each) for each in ids], old, mended)


def _play(database: Database, appeal: _Appeal, options: WorkerOptions) -> list[Played]:
    run, records, old, mended = appeal
    if run.keep_alive:
        warn(
            "Bots stayed alive between these games. Now each starts afresh, and may play otherwise."
        )
    with database.reading() as session:
        specs = [rerun.spec_of(session, record) for record in records]
        if old and mended:
            specs = [rerun.with_player(each, old, old._replace(hash=mended.hash)) for each in specs]
        seated = {player.id for record in records for player in record.players if player != old}
        entrants = [field.from_store(database, bots.with_id(session, key)) for key in seated]
    entrants += filter(None, [mended])
    options = replace(options, python=options.python or run.python)
    with options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, entrants, records[0].limits)
    played: list[Played] = []
    with (
        options.start(sandbox.host, entrants, commands, len(specs)) as workers,
        progress("Playing", len(specs)) as advance,
    ):
        for batch in dispatch.play(workers, specs):
            played += batch
            advance(len(batch))
    return played


def _tell(found: list[rerun.Difference]) -> None:
    changed = [each for each in found if not each.same]
    for each in changed[:_MOST_SHOWN]:
        say("\n  ".join([f"Game {each.game} differs.", *each.details]))
    if len(found) > 1:
        more = " --format json lists them all." * (len(changed) > _MOST_SHOWN)
        say(f"{len(changed):,} of {counted(len(found), 'game')} went differently.{more}")
    elif not changed:
        say(f"Game {found[0].game} went exactly as before.")


def _decision(database: Database, appeal: _Appeal, played: list[Played], reason: str) -> Decision:
    run, records, old, mended = appeal
    settings, is_tournament = director.settings_of(database, run), run.kind == "tournament"

    def apply(session: Session) -> Ruling:
        batch, versions = played, None
        if old and mended:
            new = rerun.mended_version(session, mended)
            stand_in, versions = old._replace(hash=new.hash), (old.id, new.id)
            batch = [(rerun.with_player(spec, stand_in, new), outcome) for spec, outcome in played]
        pairs = list(zip((record.id for record in records), batch, strict=True))
        return rerun.replace(session, run, settings, pairs, versions, reason)

    def notes(session: Session) -> list[str]:
        others = ["The games of the other entries among themselves stay."] * bool(old)
        return others + rerun.left_alone(session, run) if is_tournament else []

    return Decision(database, [run] * is_tournament, apply, notes)
