"""Lists of bots, games and head-to-head records."""

from collections.abc import Sequence

from sqlmodel import Session

from arena.records import Player
from arena.reports.models import Bot, Game, HeadToHead
from arena.store import bots, games, ratings
from arena.store.bots import Stored
from arena.store.contest import plugin_of
from arena.store.schema import OVERALL
from arena.submissions.submission import Submission, bundled, bundled_names


def bot_row(version: Stored, games: int) -> Bot:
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
        disqualified=version.disqualified,
        games=games,
        submitted_at=version.submitted_at or None,
        retired=version.retired,
        withdrawn=version.withdrawn,
    )


def bot_rows(session: Session, all_versions: bool = False, unplayed: bool = True) -> list[Bot]:
    """The submitted bots, then the bundled ones: with `unplayed`, also those not yet stored."""
    tallies = ratings.tallies(session, OVERALL)
    versions = [each for each in bots.versions(session) if all_versions or each.latest]
    stored = {each.player.name.lower() for each in versions}
    game = plugin_of(session).game
    missing = [name for name in bundled_names(game) if unplayed and name not in stored]
    versions += [_as_if_stored(bundled(name, game)) for name in missing]
    versions.sort(key=lambda each: (each.bundled, each.player.name.lower()))
    return [
        bot_row(each, tallies[each.player.id].games if each.player.id in tallies else 0)
        for each in versions
    ]


def _as_if_stored(bot: Submission) -> Stored:
    about = (bot.code, bot.recipe, bot.author, bot.description)
    return Stored(Player(0, bot.name, 1, bot.hash), *about, "", True, True, None, False)


def game_rows(session: Session, ids: Sequence[int]) -> list[Game]:
    """The newest first."""
    return [Game.model_validate(record.to_json()) for record in games.results(session, ids)]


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
