"""From an event's settings to its field."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import Session

from arena.errors import BrokenBot, InputError
from arena.schedule.fields import references
from arena.schedule.stage import Stage
from arena.store import runs, teams
from arena.store.database import Database
from arena.tournament import field
from arena.tournament.config import Config
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings, is_guessable


class Gathered(NamedTuple):
    entrants: list[Entrant]
    stages: list[Stage]
    """With their challengers and references by name."""
    broken: list[BrokenBot]
    left_out: dict[str, list[str]]
    """Names, by why."""


def gather(database: Database, event: Config) -> Gathered:
    if not (event.field or event.all):
        where = " before --reference" * any(stage.reference for stage in event.stage)
        raise InputError(
            f"A tournament needs bots. Name them{where}, or give --all, or an event file with a "
            "`field`."
        )
    database.check_writable()
    with database.reading() as session:
        if event.name is not None:
            runs.check_name_free(session, event.name)
        entrants, broken = [], []
        for word in event.field:
            try:
                entrant = field.resolve(database, session, word)
                field.check_claim(session, entrant)
                entrants.append(entrant)
            except BrokenBot as error:
                broken.append(error)
        stages = [_with_names(database, session, stage, entrants) for stage in event.stage]
        named = {entrant.name for entrant in entrants}
        if event.all:
            entrants += [e for e in field.submitted(database, session) if e.name not in named]
        field.check_distinct(entrants)
        entrants = field.with_teams(entrants, event.teams, strict=not broken)
        for entrant in entrants:
            field.check_claim(session, entrant)
        left_out = {
            "disqualified": [each.name for each in entrants if each.disqualified],
            "withdrawn": [each.name for each in entrants if each.withdrawn],
        }
        entrants = [each for each in entrants if not (each.disqualified or each.withdrawn)]
        if event.one_per_team:
            nominees = (teams.passed_over(session, team) for team in teams.all_teams(session))
            left_out["nominated but unable to play"] = [name for name in nominees if name]
            rivals = [each for each in entrants if each.name in references(stages)]
            entries = [each for each in entrants if each not in rivals]
            entrants = field.one_per_team(session, entries) + rivals
    return Gathered(entrants, stages, broken, left_out)


def _with_names(
    database: Database, session: Session, stage: Stage, entrants: list[Entrant]
) -> Stage:
    """The bots that a stage names join `entrants`, unless they are there."""

    def enter(word: str) -> str:
        if word in [each.name for each in entrants]:
            return word
        entrant = field.resolve(database, session, word)
        field.check_claim(session, entrant)
        if (entrant.name, entrant.hash) not in [(each.name, each.hash) for each in entrants]:
            entrants.append(entrant)
        return entrant.name

    challenger = stage.challenger and enter(stage.challenger)
    reference = list(dict.fromkeys(map(enter, stage.reference)))
    return stage.model_copy(update={"challenger": challenger, "reference": reference})


def spoilers(entrants: Sequence[Entrant], settings: RunSettings) -> list[str]:
    """Warnings of what could spoil the result, whatever the schedule."""
    found = [
        "These have identical content, and a copy can spoil a bot's games: "
        f"{', '.join(sorted(entrant.name for entrant in copies))}."
        for copies in field.grouped(entrants, lambda entrant: entrant.code)
    ]
    if is_guessable(settings.seed):
        found.append("A short seed can be guessed by a bot. For a real contest, leave it out.")
    if settings.keep_alive:
        found.append("With --keep-alive bots remember earlier games, so results may not repeat.")
    return found
