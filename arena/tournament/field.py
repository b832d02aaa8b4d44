"""From an event's settings to its field."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from sqlmodel import Session

from arena.admission.admit import check_claim, check_distinct, grouped
from arena.admission.entrants import Entrant, from_store, resolve
from arena.errors import BrokenBot, InputError, suggest
from arena.listener import Tell
from arena.run_settings import RunSettings, is_guessable
from arena.schedule.fields import references
from arena.schedule.stage import Stage
from arena.store import bots, runs, teams
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.submissions.names import check_title
from arena.text import listed
from arena.tournament.config import Config
from arena.tournament.queue import wait_for_queue


class Gathered(NamedTuple):
    entrants: list[Entrant]
    stages: list[Stage]
    """With their challengers and references by name."""
    broken: list[BrokenBot]
    left_out: dict[str, list[str]]
    """Names, by why."""


def gather(database: Database, event: Config, tell: Tell) -> Gathered:
    """It first waits for the uploads whose verdict may change who plays, and in which version."""
    if not (event.field or event.all):
        where = " before --reference" if any(stage.reference for stage in event.stage) else ""
        raise InputError(
            f"A tournament needs bots. Name them{where}, or give --all, or an event file with a "
            "`field`."
        )
    database.check_writable()
    if event.all:
        wait_for_queue(database, None, tell)
    found = _gather(database, event)
    by_name = [each for each in found.entrants if not each.is_handed_in and "@" not in each.word]
    if not event.all and wait_for_queue(database, {e.team for e in by_name if e.team}, tell):
        found = _gather(database, event)
    if event.all:
        _warn_of_time_left(database, tell)
    for why, names in found.left_out.items():
        tell(f"Left out, as {why}: {', '.join(names)}.")
    return found


def _warn_of_time_left(database: Database, tell: Tell) -> None:
    with database.reading() as session:
        who = listed(team.name for team in Eligibility(session).with_time_left(datetime.now(UTC)))
    if who:
        tell(f"The own deadline of {who} has not passed. What comes later will not play here.")


def _gather(database: Database, event: Config) -> Gathered:
    with database.reading() as session:
        if event.name is not None:
            runs.check_name_free(session, event.name)
        entrants, broken, eligibility = [], [], Eligibility(session)
        for word in event.field:
            try:
                entrants.append(_claimed(database, session, word))
            except BrokenBot as error:
                broken.append(error)
        stages = [_with_names(database, session, stage, entrants) for stage in event.stage]
        answers = {each.name: eligibility.by_name(each.bot_id) for each in entrants}
        for each in bots.versions(session) if event.all else ():
            if each.latest and not each.bundled and each.player.name not in answers:
                answers[each.player.name] = eligibility.in_general(each.bot_id)
                entrants.append(from_store(database, each))
        check_distinct(entrants)
        entrants = _with_teams(entrants, event.teams, strict=not broken)
        left_out = defaultdict(list)
        for entrant in entrants:
            check_claim(session, entrant)
            for bar in answers[entrant.name].bars[:1]:
                left_out[bar.reason].append(entrant.name)
        entrants = [each for each in entrants if answers[each.name].plays]
        if event.one_per_team:
            for nominee in filter(None, map(eligibility.passed_over, teams.all_teams(session))):
                left_out["nominated but unable to play"].append(nominee)
            rivals = [each for each in entrants if each.name in references(stages)]
            entries = [each for each in entrants if each not in rivals]
            entrants = _one_per_team(session, eligibility, entries) + rivals
    return Gathered(entrants, stages, broken, left_out)


def _claimed(database: Database, session: Session, word: str) -> Entrant:
    check_claim(session, entrant := resolve(database, session, word))
    return entrant


def _with_names(
    database: Database, session: Session, stage: Stage, entrants: list[Entrant]
) -> Stage:
    """The bots that a stage names join `entrants`, unless they are there."""

    def enter(word: str) -> str:
        if word in [each.name for each in entrants]:
            return word
        entrant = _claimed(database, session, word)
        if (entrant.name, entrant.hash) not in [(each.name, each.hash) for each in entrants]:
            entrants.append(entrant)
        return entrant.name

    challenger = stage.challenger and enter(stage.challenger)
    reference = list(dict.fromkeys(map(enter, stage.reference)))
    return stage.model_copy(update={"challenger": challenger, "reference": reference})


def _with_teams(
    entrants: Sequence[Entrant], members: dict[str, list[str]], strict: bool
) -> list[Entrant]:
    """The entrants, with teams as an event file lists them. If `strict`, none may be absent."""
    names, team_of = [entrant.name for entrant in entrants], dict[str, str]()
    for team, own in members.items():
        for name in own:
            if strict and name not in names:
                advice = suggest(name, names) or " Use the bot's name, not its path."
                raise InputError(f"'teams.{team}': the field has no bot '{name}'.{advice}")
            if team_of.setdefault(name, check_title(team, "team")) != team:
                raise InputError(f"'teams': {name} is in {team_of[name]} and {team}. Keep one.")
    return [replace(e, claim=bots.Claim(team_of.get(e.name, e.team))) for e in entrants]


def _one_per_team(
    session: Session, eligibility: Eligibility, entrants: Sequence[Entrant]
) -> list[Entrant]:
    """Of each team's entrants, the nominated one, or else the one handed in last."""
    preferred = {
        bot.name: rank
        for team in teams.all_teams(session)
        for rank, bot in enumerate(eligibility.playing_for(team))
    }
    dropped = set()
    for squad in grouped((each for each in entrants if each.team), lambda e: str(e.team).lower()):
        squad.sort(key=lambda each: (preferred.get(each.name, 0.5), each.source.code))
        dropped |= {each.name for each in squad[1:]}
    return [entrant for entrant in entrants if entrant.name not in dropped]


def spoilers(entrants: Sequence[Entrant], settings: RunSettings) -> list[str]:
    """Warnings of what could spoil the result, whatever the schedule."""
    found = [
        "These have identical content, and a copy can spoil a bot's games: "
        f"{', '.join(sorted(entrant.name for entrant in copies))}."
        for copies in grouped(entrants, lambda entrant: entrant.source.code)
    ]
    if is_guessable(settings.seed):
        found.append("A short seed can be guessed by a bot. For a real contest, leave it out.")
    if settings.keep_alive:
        found.append("With --keep-alive bots remember earlier games, so results may not repeat.")
    return found
