"""What each page shows. However large the event, a page has a bounded size, and says so."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from arena.game import Game
from arena.records import GameRecord, Player
from arena.reports import listings, standings
from arena.reports.leaderboard import ENOUGH_GAMES
from arena.reports.models import HeadToHead, Rating
from arena.reports.narration import primer, scenes, seat_names, told, verdict
from arena.reports.rounds import round_report
from arena.rulesets import blaming
from arena.store import games, runs, search, summaries
from arena.store.schema import OVERALL
from arena.web import charts, documents, links
from arena.web.contest import Contest, Missing, Row

GAMES_A_PAGE = 40
RECENT_GAMES = 10
MOST_ROWS = 500
MOST_ROUNDS = 50
_MOST_IN_GRID = 16
_MOST_LINES = 5
_MOST_RIVALS = 20
_MOST_VERSIONS = 30
_MOST_TABLES = 120
_MOST_GAMES_A_TABLE = 12


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]


def leaderboard(contest: Contest) -> Page:
    board = contest.leaderboard()
    rows = board.rows[:MOST_ROWS]
    leaders = contest.players_of(rows[:_MOST_IN_GRID])
    context = {
        "rows": rows,
        "rated": len(board.rows),
        "warnings": board.warnings,
        "scale": charts.scale((end or 0 for row in rows for end in (row.elo_low, row.elo_high)), 5),
        "settled_games": ENOUGH_GAMES,
        "chart": charts.line_chart(contest.curves(leaders[:_MOST_LINES])),
        "grid": _grid(contest, OVERALL, leaders),
        "game_count": games.count(contest.session),
        "games": search.page(contest.session, search.Filter(), 5),
    }
    return Page("index.html", "leaderboard.html", context)


def tournaments(contest: Contest) -> Page:
    found = contest.tournaments()
    context = {"rows": found[:MOST_ROWS], "count": len(found)}
    return Page("tournaments.html", "tournaments.html", context)


def tournament(contest: Contest, name: str) -> Page:
    run = contest.tournament(name)
    report = contest.standings(run)
    context = {
        "report": report,
        "verdict": standings.verdict(report),
        "rows": report.rows[:MOST_ROWS],
        "grid": _grid(contest, run.id, contest.players_of(report.rows[:_MOST_IN_GRID])),
        "rounds": listed_rounds(contest, run.id),
    }
    return Page(links.tournament(report.name), "tournament.html", context)


def listed_rounds(contest: Contest, run_id: int) -> range:
    """The last rounds that have been paired."""
    return range(1, summaries.rounds_paired(contest.session, run_id) + 1)[-MOST_ROUNDS:]


def round_of(contest: Contest, name: str, number: int) -> Page:
    run = contest.tournament(name)
    listed = listed_rounds(contest, run.id)
    if not 1 <= number < listed.stop:
        raise Missing(f"{run.name} has no round {number}.")
    paired = runs.paired(contest.session, run.id, number)
    assert paired
    players = contest.entrants(run)
    tables = range(1, min(len(paired.tables), _MOST_TABLES) + 1)
    report = round_report(contest.session, paired, players, tables, _MOST_GAMES_A_TABLE)
    context = {"name": run.name, "report": report, "rounds": listed, "stages": len(run.stages)}
    return Page(links.round_of(str(run.name), number), "round.html", context)


def bots(contest: Contest) -> Page:
    rated = {row.bot: row for row in contest.leaderboard().rows}
    return Page("bots.html", "bots.html", {"rows": contest.bot_rows(), "rated": rated})


def bot(contest: Contest, name: str) -> Page:
    players = {each.player.version: each.player for each in contest.versions(name)}
    versions, board = contest.version_rows(name, _MOST_VERSIONS), contest.leaderboard().rows
    name = versions[0].bot
    rating = next((row for row in board if row.bot == name and row.version in players), None)
    every_version = contest.leaderboard(all_versions=True).rows if len(players) > 1 else board
    drawn = [players[row.version] for row in versions if row.games][:_MOST_LINES]
    mine = search.Filter(versions=[player.id for player in players.values()])
    context = {
        "bot": versions[0],
        "versions": versions,
        "version_count": len(players),
        "rating": rating,
        "rated": len(board),
        "ratings": {row.version: row for row in every_version if row.bot == name},
        "chart": charts.line_chart(contest.curves(drawn)),
        "rivals": _rivals(contest, players[rating.version], rating, board) if rating else [],
        "most_rivals": _MOST_RIVALS,
        "games": search.page(contest.session, mine, RECENT_GAMES),
        "forfeits": search.page(contest.session, mine._replace(faults_only=True), 5),
    }
    return Page(links.bot(name), "bot.html", context)


def _rivals(
    contest: Contest, player: Player, rating: Rating, board: list[Rating]
) -> list[HeadToHead]:
    """Its record against those nearest to it on the leaderboard."""
    first = max(0, min(rating.rank - 1 - _MOST_RIVALS // 2, len(board) - _MOST_RIVALS - 1))
    near = contest.players_of(board[first : first + _MOST_RIVALS + 1])
    return listings.head_to_head(contest.session, OVERALL, [player], near)


def _grid(contest: Contest, scope: int, players: list[Player]) -> Row:
    rows = listings.head_to_head(contest.session, scope, players, players)
    return {"players": players, "cells": {(row.bot, row.opponent): row for row in rows}}


def game_list(contest: Contest, before: int | None, found: Sequence[GameRecord]) -> Page:
    """`found` has one game more than a page holds, if there is a next page."""
    shown = found[:GAMES_A_PAGE]
    context = {
        "games": shown,
        "count": games.count(contest.session),
        "first": before is None,
        "older": links.games(shown[-1].id) if len(found) > len(shown) else None,
    }
    return Page(links.games(before), "games.html", context)


def game(contest: Contest, game_id: int) -> Page:
    record = contest.game(game_id)
    names, events = seat_names(record.players), told(record)
    with blaming(record.rules.game):
        own = record.rules.game.narrator.viewer_data(record.rules.filled())
    replay = {
        **own,
        "names": names,
        "places": [seat.place for seat in record.outcome.seats],
        "events": events,
        "verdict": verdict(record),
    }
    context = {
        "game": record,
        "names": names,
        "replay": replay,
        "primer": primer(record.rules),
        "scenes": partial(scenes, record),
    }
    return Page(links.game(game_id), "game.html", context)


def document(path: str, game: Game) -> Page:
    return Page(path, "document.html", {"document": documents.document(path, game)})
