"""Fetch a game that was played on the server which a results folder has joined."""

from arena.errors import InputError
from arena.plugins import Plugin
from arena.records import GameRecord
from arena.referee.replay import discrepancy
from arena.remote import membership
from arena.remote.api import Api, Refusal, connect
from arena.store.database import Database


def fetch(database: Database, game_id: int, logs: bool) -> tuple[GameRecord, list[int]]:
    """Its record, and the team's own seats. Those have their real names, and their logs.

    With `logs`, it raises InputError if the team had no seat, and without, unless it replays here.
    """
    with connect(**dict(membership.read(database.folder))) as api:
        return _fetch(api, game_id, database.plugin(), logs)


def _fetch(api: Api, game_id: int, plugin: Plugin, logs: bool) -> tuple[GameRecord, list[int]]:
    fields = api.call(f"games/{game_id}")
    del fields["events"]
    record = GameRecord.from_json(fields, plugin)
    if not logs and discrepancy(record):
        raise InputError(
            f"Game {game_id} does not replay here, as it needs other code or files than you have. "
            f"Watch it at {api.address}/games/{game_id}.html. If the contest's game has changed "
            "since you joined, run `arena join` again."
        )
    try:
        own = api.call(f"games/{game_id}/logs")
    except Refusal as refusal:
        if logs or refusal.code != "not_found":
            raise
        own = []
    players, seats = list(record.players), list(record.outcome.seats)
    for each in own:
        seat, log = each["seat"], tuple((piece["move"], piece["text"]) for piece in each["pieces"])
        players[seat] = players[seat]._replace(name=each["bot"])
        seats[seat] = seats[seat]._replace(log=log)
    outcome = record.outcome._replace(seats=tuple(seats))
    return record._replace(players=tuple(players), outcome=outcome), [each["seat"] for each in own]


def fetch_input(database: Database, game_id: int, seat: int) -> list[bytes]:
    """The server makes it, since the game's seed would give away the rivals' too."""
    with connect(**dict(membership.read(database.folder))) as api:
        return [f"{line}\n".encode() for line in api.call(f"games/{game_id}/input", seat=seat)]
