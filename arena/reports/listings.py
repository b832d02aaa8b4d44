"""Lists of bots, teams, games and head-to-head records."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlmodel import Session

from arena.ratings.results import Tally
from arena.records import Player
from arena.reports.models import Bot, Game, HeadToHead
from arena.store import bots, games, pauses, ratings, seasons, teams
from arena.store.bots import BotVersion
from arena.store.eligibility import Answer, Eligibility
from arena.store.held_game import plugin_of
from arena.store.schema import as_stored
from arena.submissions.submission import Submission, bundled, bundled_names


def absence(answer: Answer) -> dict[str, bool]:
    """The fields `retired` and `withdrawn` of a row."""
    withdrawn = "withdrawn" in answer.reasons
    return {"retired": withdrawn or "retired" in answer.reasons, "withdrawn": withdrawn}


def rows_of(session: Session, versions: Collection[BotVersion]) -> list[Bot]:
    ids, paused = [each.player.id for each in versions], pauses.reasons(session)
    tallies = ratings.tallies(session, seasons.current(session), ids)
    ask = Eligibility(session).in_general
    return [
        _bot_row(each, tallies.get(each.player.id), ask(each.bot_id), paused.get(each.player.id))
        for each in versions
    ]


def _bot_row(version: BotVersion, tally: Tally | None, answer: Answer, paused: str | None) -> Bot:
    return Bot(
        bot=version.player.name,
        version=version.player.version,
        latest=version.latest,
        hash=version.player.hash,
        language=version.recipe.language,
        team=version.team,
        author=version.author,
        description=version.description,
        bundled=version.bundled,
        disqualified="disqualified" in answer.reasons,
        games=tally.games if tally else 0,
        submitted_at=version.submitted_at or None,
        **absence(answer),
        paused=paused,
    )


def bot_rows(session: Session, all_versions: bool = False, unplayed: bool = True) -> list[Bot]:
    """The submitted bots, then the bundled ones: with `unplayed`, also those not yet stored."""
    versions = [each for each in bots.versions(session) if all_versions or each.latest]
    stored = {each.player.name.lower() for each in versions}
    game = plugin_of(session).game
    missing = [name for name in bundled_names(game) if unplayed and name not in stored]
    versions += [_as_if_stored(bundled(name, game)) for name in missing]
    versions.sort(key=lambda each: (each.bundled, each.player.name.lower()))
    return rows_of(session, versions)


def _as_if_stored(bot: Submission) -> BotVersion:
    about = (bot.code, bot.recipe, bot.author, bot.description)
    return BotVersion(Player(0, bot.name, 1, bot.hash), 0, *about, "", True, True, None)


def team_rows(session: Session) -> list[dict[str, Any]]:
    """For the organiser alone."""
    eligibility = Eligibility(session)
    return [
        {
            "team": team.name,
            "has_token": bool(team.token_hash),
            "nominee": eligibility.finalist(team),
            "bots": [bot.name for bot in teams.bots_of(session, team)],
            "title": team.title or team.name,
            "pseudonym": team.pseudonym,
            "deadline": (own := eligibility.own_deadline(team)) and as_stored(own),
        }
        for team in teams.all_teams(session)
        if not eligibility.is_removed(team)
    ]


def game_rows(session: Session, ids: Sequence[int]) -> list[Game]:
    """The newest first."""
    return list(map(Game.model_validate, games.listed(session, ids)))


def head_to_head(
    session: Session, scope: int, players: Sequence[Player], rivals: Sequence[Player]
) -> list[HeadToHead]:
    """How often each player finished ahead of, level with and behind each rival that it met."""
    records = ratings.records(session, scope, [p.id for p in players], [r.id for r in rivals])
    return [
        HeadToHead(
            bot=player.name,
            version=player.version,
            opponent=rival.name,
            opponent_version=rival.version,
            games=sum(record),
            wins=record.ahead,
            draws=record.level,
            losses=record.behind,
            score=round((record.ahead + record.level / 2) / sum(record), 6),
        )
        for player in players
        for rival in rivals
        if (record := records.get((player.id, rival.id)))
    ]
