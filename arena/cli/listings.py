"""`arena bots`, `arena games`, `arena tournaments` and `arena export`."""

import json
from collections.abc import Iterable, Iterator
from textwrap import shorten
from typing import Annotated

import typer

from arena.cli.options import AllVersions, InTournament, database_of
from arena.cli.output import AnyFormat, Column, Format, Row, note, print_csv, print_rows
from arena.errors import InputError
from arena.records import GameRecord
from arena.reports import listings
from arena.reports.models import GameWithSettings
from arena.reports.standings import summary
from arena.store import bots, games, runs, search


def _marks(row: Row) -> str:
    absence = "withdrawn" if row["withdrawn"] else "retired"
    return ", ".join(mark for mark in ("bundled", "disqualified", absence) if row[mark])


def _result(row: Row) -> str:
    seats = sorted(row["seats"], key=lambda seat: seat["place"])
    return ", ".join(
        f"{s['place']}. {s['bot']} ({s['fault']['kind'] if s['fault'] else s['points']})"
        for s in seats
    )


_BOTS = (
    Column("bot", "{bot}", "left"),
    Column("version", "{version}"),
    Column("language", "{language}", "left"),
    Column("team", "{team}", "left", optional=True),
    Column("games", "{games}"),
    Column("note", _marks, "left", optional=True),
    Column("author", "{author}", "left", optional=True),
    Column("description", lambda row: shorten(row["description"], 90), "left", optional=True),
)
_GAMES = (
    Column("id", "{id}"),
    Column("tournament", "{tournament}", "left", optional=True),
    Column("round", lambda row: str(row["round"]) if row["tournament"] else "", optional=True),
    Column("table", lambda row: str(row["table"]) if row["tournament"] else "", optional=True),
    Column("places (points, or fault)", _result, "left"),
    Column("note", lambda row: "" if row["rated"] else "unrated", "left", optional=True),
)
_TOURNAMENTS = (
    Column("name", "{name}", "left"),
    Column(
        "title", lambda row: row["title"] * (row["title"] != row["name"]), "left", optional=True
    ),
    Column("schedule", "{schedule}", "left"),
    Column("bots", "{bots}"),
    Column("games", "{games}/{planned_games}"),
    Column("status", "{status}", "left"),
    Column("started", "{started_at}", "left"),
)


def bots_command(
    context: typer.Context, all_versions: AllVersions = False, style: AnyFormat = Format.table
) -> None:
    """List the submitted bots and the bundled ones."""
    with database_of(context).reading() as session:
        rows = listings.bot_rows(session, all_versions)
    print_rows([row.to_json() for row in rows], _BOTS, style)


def games_command(
    context: typer.Context,
    tournament: InTournament = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot's games.")] = None,
    faults: Annotated[bool, typer.Option("--faults", help="Only games with a forfeit.")] = False,
    losses: Annotated[
        bool, typer.Option("--losses", help="Only those that --bot did not win.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="At most this many.")] = 50,
    before: Annotated[int | None, typer.Option(metavar="ID", help="Only older games.")] = None,
    style: AnyFormat = Format.table,
) -> None:
    """List games, the newest first."""
    if losses and bot is None:
        raise InputError("--losses needs to know whose. Add --bot NAME.")
    with database_of(context).reading() as session:
        run_id = None if tournament is None else runs.find(session, tournament).id
        versions = None
        if bot is not None:
            named = bots.find(session, bot)
            versions = [
                v.player.id for v in ([named] if "@" in bot else bots.versions_of(session, bot))
            ]
        wanted = search.Filter(run_id, versions, faults, losses_only=losses)
        found = search.older(session, wanted, limit + 1, before)
        records = games.results(session, found[:limit])
    if style == Format.csv:
        print_csv(_seat_rows(records))
    else:
        print_rows(_game_rows(records), _GAMES, style)
    if len(found) > limit:
        note(f"For older games, add --before {records[-1].id}.")


def tournaments_command(context: typer.Context, style: AnyFormat = Format.table) -> None:
    """List the tournaments in the order started."""
    database = database_of(context)
    with database.reading() as session:
        rows = [summary(database, session, run).to_json() for run in runs.tournaments(session)]
    print_rows(rows, _TOURNAMENTS, style)


def export_command(
    context: typer.Context,
    tournament: InTournament = None,
    logs: Annotated[bool, typer.Option("--logs", help="Add what the bots printed.")] = False,
    style: AnyFormat = Format.json,
) -> None:
    """Write game records: runs in the order started, each in schedule order.

    JSON is one whole record a line. CSV has one row a seat, without the moves.
    """
    with database_of(context).reading() as session:
        run_id = None if tournament is None else runs.find(session, tournament).id
        records = games.stream(session, run_id, logs)
        if style == Format.json:
            for record in records:
                print(json.dumps(record.to_json(logs)))
        elif style == Format.csv:
            print_csv(_seat_rows(records, logs))
        else:
            print_rows(_game_rows(records), _GAMES, style)


def _game_rows(records: Iterable[GameRecord]) -> list[Row]:
    return [GameWithSettings.model_validate(record.to_json()).to_json() for record in records]


def _seat_rows(records: Iterable[GameRecord], logs: bool = False) -> Iterator[Row]:
    for record in records:
        whole = record.to_json(logs)
        game = {key: whole[key] for key in ("id", "tournament", "round", "table", "game", "rated")}
        for number, seat in enumerate(whole["seats"]):
            fault = seat.pop("fault") or {}
            yield {
                **game,
                "seat": number,
                **seat,
                "fault": fault.get("kind"),
                "fault_detail": fault.get("detail"),
            }
