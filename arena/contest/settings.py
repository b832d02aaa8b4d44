"""A contest's settings. Each key's description is its comment in a new file."""

import json
import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from arena.errors import GameError, InputError
from arena.game import SEATS
from arena.plugins import Plugin
from arena.records import Limits
from arena.referee.sample import sample_exchange
from arena.rulesets import Ruleset, make_ruleset
from arena.run_settings import RunSettings, make_limits
from arena.submissions.files import MOST_ZIP_MB
from arena.submissions.names import LONGEST_TITLE, is_title
from arena.times import as_text, parse_moment
from arena.tomlfile import LimitsSection, Section, Word

Values = Mapping[str, Any]
"""Some settings, with keys such as `deadline`, `rules.target` and `limits.move_ms`."""

TABLES = ("rules", "limits", "sign_up")
_FOR_ENTRANTS = ("title", "season", "table_size", "rules", "limits")
LONGEST_PAGE = 200_000
_MOST = 1_000_000


def _line(text: str) -> str:
    if not is_title(tidy := " ".join(text.split())):
        raise ValueError(f"must be 1 to {LONGEST_TITLE} characters, without control codes")
    return tidy


def _deadline(value: object) -> object:
    """TOML's own kind of time, or text. It is kept in UTC, whatever the machine's zone becomes."""
    if value is None:
        return None
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        raise ValueError(f"needs the time of day too, such as {text}T23:59")
    return as_text(parse_moment(text))


def _day(value: object) -> str:
    try:
        return datetime.fromisoformat(str(value).strip()).date().isoformat()
    except ValueError:
        raise ValueError(f"must be a date such as 2030-05-01, not {value!r:.40}") from None


def _json(rules: dict[str, Any]) -> dict[str, Any]:
    try:
        json.dumps(rules, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("cannot hold a date, a time, inf or nan") from None
    return rules


def _count(default: int, least: int, what: str, most: int = _MOST) -> Any:
    return Field(default=default, ge=least, le=most, description=what)


Line = Annotated[Word, AfterValidator(_line)]
Markdown = Annotated[str, Field(max_length=20_000), AfterValidator(str.strip)]


class SignUp(Section):
    open: bool = Field(
        default=False, description="Whether anybody may make a team, until the deadline."
    )
    code: Line | None = Field(
        default=None, description="A word that they must know, if you want one."
    )
    max_teams: int = _count(500, 1, "Sign-up stops when the contest has this many teams.", 10_000)
    per_hour: int = _count(30, 1, "Sign-ups from one network address. A class may share one.")


class News(Section):
    date: Annotated[str, BeforeValidator(_day)]
    title: Line | None = None
    text: Markdown


class ContestSettings(Section):
    flags = ("--host", "--port", "--ladder", "--backups", "--seed", "--workers", "--cluster")

    title: Line = Field(default="Sioux Arena", description="The contest's name, on every page.")
    about: Markdown = Field(default="", description="What it is, for the front page, in Markdown.")
    game: str | None = Field(
        default=None, description="As for --game. A path is from this file's folder."
    )
    rules_page: str | None = Field(
        default=None,
        description="Your own page of rules: a Markdown file, from this file's folder.",
    )
    rules_text: str | None = Field(
        default=None,
        max_length=LONGEST_PAGE,
        description="The arena's copy of that page, which it shows if the file is missing.",
    )
    season: Line | None = Field(
        default=None, description="A new name starts fresh ratings. Teams, bots and games stay."
    )
    deadline: Annotated[str | None, BeforeValidator(_deadline)] = Field(
        default=None,
        description="When entries close. Without an offset, it is this machine's time.",
    )
    pseudonyms: bool = Field(
        default=False, description="Hide teams, bots and authors in what is published."
    )
    table_size: int | None = Field(
        default=None,
        ge=SEATS[0],
        le=SEATS[-1],
        description="Seats, on the ladder and in tournaments.",
    )
    pace: int = _count(60, 1, "Ladder games a minute while no bot is new.")
    upload_mb: int = _count(8, 1, f"The largest upload in MB, up to {MOST_ZIP_MB}.", MOST_ZIP_MB)
    uploads_per_hour: int = _count(20, 1, "Uploads of one team, failed ones included.")
    bots_per_team: int = _count(3, 1, "Bots of one team. Each may have any number of versions.")
    challenges_per_hour: int = _count(
        60, 0, "Unrated games that a team may ask for. 0 allows none."
    )
    tries_per_hour: int = _count(120, 0, "Private games from a team's editor. 0 allows none.")
    rules: Annotated[dict[str, Any], AfterValidator(_json)] = Field(default_factory=dict)
    limits: LimitsSection = Field(default_factory=LimitsSection)  # type: ignore[valid-type]
    sign_up: SignUp = Field(default_factory=SignUp)
    news: list[News] = Field(default_factory=list, max_length=500)

    @property
    def closes_at(self) -> datetime | None:
        return datetime.fromisoformat(self.deadline) if self.deadline else None

    def ruleset(self, plugin: Plugin) -> Ruleset:
        return make_ruleset(plugin, **self.rules)

    def all_limits(self) -> Limits:
        return make_limits(dict(self.limits))

    def for_run(self, plugin: Plugin, seed: str, keep_alive: bool = False) -> RunSettings:
        rules = self.ruleset(plugin)
        seats = self.table_size if self.table_size in rules.seats() else None
        return RunSettings(seed, rules, self.all_limits(), keep_alive, seats)

    def seats(self, rules: Ruleset) -> int:
        """Raises InputError if the game cannot be played at such a table."""
        size = self.table_size or rules.usual_table()
        rules.check_seats(size, "Change --table-size, or the contest's table_size.")
        return size

    def check_playable(self, plugin: Plugin) -> None:
        """Raises InputError unless a random game can be played under these settings."""
        rules = self.ruleset(plugin)
        try:
            sample_exchange(rules, self.seats(rules), self.all_limits())
        except GameError as error:
            raise InputError(f"A trial game under these rules failed. {error.args[0]}") from None

    def filled(self, plugin: Plugin) -> Self:
        """With the defaults written out, so that no later release changes them."""
        rules = self.ruleset(plugin)
        return self.model_copy(
            update={
                "game": plugin.address,
                "rules": rules.options,
                "limits": LimitsSection(**self.all_limits()._asdict()),
                "table_size": self.table_size or rules.usual_table(),
            }
        )

    def terms(self) -> "ContestSettings":
        """Only what an entrant's own machine needs to play as the contest does."""
        return ContestSettings(**{key: getattr(self, key) for key in _FOR_ENTRANTS})

    def values(self) -> Values:
        whole = self.model_dump()
        tables = {name: whole.pop(name) for name in TABLES}
        return whole | {key: v for name in TABLES for key, v in within(name, tables[name]).items()}

    def overridden(self, values: Values) -> Self:
        """`values` are a command's own, which has checked them."""
        own, tables = {}, {"rules": dict(self.rules), "limits": dict(self.limits)}
        for key, value in values.items():
            table, dot, name = key.partition(".")
            if dot:
                tables[table][name] = value
            else:
                own[key] = value
        limits = LimitsSection(**tables["limits"])
        return self.model_copy(update=own | {"rules": tables["rules"], "limits": limits})


def within(table: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """One table's values, with keys as `Values` has them."""
    return {f"{table}.{key}": value for key, value in values.items()}


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that were left out."""
    return {key: value for key, value in values.items() if value is not None}
