"""Who plays and who is ranked in a season, worked out without the arena.

Nearly everything follows from the rulings in force. A method that changes the season returns
whether the arena must allow that, and changes nothing if it must not.
"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

BOTS_A_TEAM = 1
PAST, FUTURE = range(2001, 2020), range(2101, 2120)
"""A deadline is just a year."""
BROKEN = "broken"
"""Files are just a word, and these cannot play."""


class Format(NamedTuple):
    schedule: str = "round-robin"
    table_size: int = 2
    rounds: int = 2
    games: int = 1
    settle: int = 0
    max_games: int = 0
    """A race has these two, and no `rounds`."""

    @property
    def is_pairs(self):
        """Only then does the model know every game that is due."""
        return (self.schedule, self.table_size) == ("round-robin", 2)


class Game(NamedTuple):
    tournament: str | None
    round: int
    rated: bool
    bots: frozenset
    season: str


@dataclass
class Bot:
    team: str | None
    """None for a bundled bot."""
    versions: list = field(default_factory=list)
    playing: int = 1
    retired: bool = False
    """Its team's own choice."""
    imported: str | None = None
    set_aside: bool = False
    """A roster retired it, so that the same files bring it back."""


@dataclass
class Tournament:
    format: Format
    entered: dict
    """Each bot's version at the start."""
    season: str
    finished: bool = False
    away: set = field(default_factory=set)
    """Those that it has ever gone on without."""
    served: set = field(default_factory=set)
    """Those that could play when it last finished."""


@dataclass
class Ruling:
    kind: str
    bot: str | None = None
    team: str | None = None
    tournament: str | None = None
    undone: bool = False
    spares: frozenset = frozenset()
    """Of a withdrawal from everything: the tournaments that had finished."""
    year: int | None = None
    games: frozenset = frozenset()
    version: int | None = None


class Model:
    def __init__(self):
        self.bots = {"random": Bot(None, ["bundled"])}
        self.tournaments = {}
        self.games = {}
        self.rulings = {}
        self.server_deadline = self.contest_deadline = None
        self.seasons = ["1"]
        """The current one is the last."""
        self.prize, self.prizes = None, {}
        """In the other game, what a right guess wins: now, and in each season that has ended."""

    # What holds now.

    def in_force(self, kind, **about):
        """The oldest first."""
        return [
            ruling
            for ruling in self.rulings.values()
            if ruling.kind == kind and not ruling.undone
            if all(getattr(ruling, key) == value for key, value in about.items())
        ]

    def withdrawals(self, bot, tournament=None):
        return self.in_force("withdrawal", bot=bot, tournament=tournament)

    def is_disqualified(self, bot):
        return bool(self.in_force("disqualification", bot=bot))

    def is_withdrawn(self, bot):
        return bool(self.withdrawals(bot))

    def is_retired(self, bot):
        return self.bots[bot].retired or self.is_withdrawn(bot)

    def is_barred(self, bot):
        return self.is_disqualified(bot) or self.is_withdrawn(bot)

    def is_active(self, bot):
        return not (self.bots[bot].retired or self.is_barred(bot))

    def deadline(self, team):
        """Its own, if it has one."""
        rulings = self.in_force("deadline", team=team)
        return rulings[-1].year if rulings else None

    def is_closed(self, team):
        return (self.deadline(team) or self.server_deadline or self.contest_deadline) in PAST

    def has_room(self, team, bot):
        active = [b for b, each in self.bots.items() if each.team == team and self.is_active(b)]
        return bot in active or self.is_barred(bot) or len(active) < BOTS_A_TEAM

    def rated(self, season):
        """The bots that must have a row on the leaderboard, and those that may."""
        tables = [
            {bot for bot in game.bots if not self.is_disqualified(bot)}
            for game in self.games.values()
            if game.rated and game.season == season
        ]
        return set().union(*(each for each in tables if len(each) > 1)), set().union(*tables)

    # What holds in one tournament.

    def players(self, name):
        entered = self.tournaments[name].entered
        return {
            bot for bot in entered if not (self.is_disqualified(bot) or self.has_left(name, bot))
        }

    def has_left(self, name, bot):
        """Whether a withdrawal takes its row."""
        everywhere = any(name not in ruling.spares for ruling in self.withdrawals(bot))
        return everywhere or bool(self.withdrawals(bot, name))

    def version_in(self, name, bot):
        fixed = self.in_force("rerun", bot=bot, tournament=name)
        return fixed[-1].version if fixed else self.tournaments[name].entered[bot]

    def games_in(self, name, *bots):
        return frozenset(
            number
            for number, game in self.games.items()
            if game.tournament == name and game.bots >= set(bots)
        )

    def short_pairs(self, name, rounds=None):
        """The pairs of players that have met less often than in so many rounds, or in all."""
        plan = self.tournaments[name].format
        due = plan.games * (plan.rounds if rounds is None else rounds)
        pairs = combinations(sorted(self.players(name)), 2)
        return [set(pair) for pair in pairs if len(self.games_in(name, *pair)) < due]

    def surely_missing(self, name):
        """Sets of bots. In each, at least one must have `missed_rounds`."""
        event, plan = self.tournaments[name], self.tournaments[name].format
        # Within the last round that has a game, the order of the tables is not known here.
        last = max((self.games[number].round for number in self.games_in(name)), default=0)
        past = min(last, plan.rounds) - 1
        if plan.is_pairs:
            return [pair & event.away for pair in self.short_pairs(name, past) if pair & event.away]
        if self.players(name) != set(event.entered):
            return []  # The rivals at its tables may be the very ones that cannot play.
        least = plan.games * (past - (plan.schedule == "swiss"))  # One round may be a bye.
        return [{bot} for bot in event.away - event.served if len(self.games_in(name, bot)) < least]

    def may_be_missing(self, name):
        """No other bot may have `missed_rounds`."""
        event = self.tournaments[name]
        if event.finished:
            done = self.players(name)
        elif event.format.is_pairs:
            done = self.players(name).difference(*self.short_pairs(name))
        else:
            done = set()
        return event.away - done

    def may_have_reopened(self, name):
        """Whether that depends on tables that the model does not know."""
        event = self.tournaments[name]
        return not event.format.is_pairs and bool(self.players(name) - event.served)

    # The contest's file.

    def has_rated_games(self):
        return any(game.rated and game.season == self.seasons[-1] for game in self.games.values())

    def apply(self, deadline, new_season):
        """A season without rated games goes on, since a new name would only rename it."""
        self.contest_deadline = deadline
        if new_season and self.has_rated_games():
            self.prizes[self.seasons[-1]] = self.prize
            self.seasons.append(str(len(self.seasons) + 1))

    def change_the_prize(self):
        self.apply(self.contest_deadline, new_season=True)
        self.prize += 1

    def season_of(self, name):
        return self.tournaments[name].season if name else self.seasons[-1]

    # Handing in.

    def version_of(self, bot, files):
        versions = self.bots[bot].versions
        if files not in versions:
            versions.append(files)
        return versions.index(files) + 1

    def submit(self, team, bot, files):
        record = self.bots.setdefault(bot, Bot(team))
        record.playing, record.retired = self.version_of(bot, files), False

    def upload(self, team, bot, files):
        """The verdict, or `closed`."""
        if self.is_closed(team):
            return "closed"
        if files == BROKEN or not self.has_room(team, bot):
            return "failed"
        self.submit(team, bot, files)
        return "accepted"

    def take_in(self, person, files):
        """The verdict of an import. A person's team and bot have their name."""
        known = self.bots.get(person)
        if files == BROKEN:
            return "failed"
        if known and known.imported == files and not known.set_aside:
            return "unchanged"
        before = known and known.playing
        self.submit(person, person, files)
        now = self.bots[person]
        now.imported, now.set_aside = files, False
        return "new" if not known else "unchanged" if now.playing == before else "changed"

    def leave(self, team):
        """Its only member joins another."""
        for bot in self.bots.values():
            if bot.team == team and not bot.retired:
                bot.retired = bot.set_aside = True

    def retire(self, bot, retired):
        """The HTTP status."""
        team = self.bots[bot].team
        if self.is_closed(team) or self.is_withdrawn(bot):
            return 403
        if not (retired or self.has_room(team, bot)):
            return 400
        self.bots[bot].retired = retired
        return 200

    # Playing.

    def may_match(self, bots, rated):
        return not (rated and any(map(self.is_barred, bots)))

    def begin(self, name, plan, named, everyone):
        submitted = [bot for bot, each in self.bots.items() if each.team and not each.retired]
        wanted = [*named, *submitted] if everyone else named
        entered = {bot: self.bots[bot].playing for bot in wanted if not self.is_barred(bot)}
        if len(entered) < plan.table_size:
            return False
        self.tournaments[name] = Tournament(plan, entered, self.seasons[-1])
        return True

    def went_on(self, name, to_the_end):
        event, players = self.tournaments[name], self.players(name)
        if not event.finished:
            event.away |= set(event.entered) - players
            if to_the_end:
                event.finished, event.served = True, players

    # Ruling.

    def _rule(self, kind, **facts):
        self.rulings[len(self.rulings) + 1] = Ruling(kind, **facts)
        return True

    def disqualify(self, bot):
        return self.is_disqualified(bot) or self._rule("disqualification", bot=bot)

    def reinstate(self, bot):
        return all(map(self.undo, self.in_force("disqualification", bot=bot)))

    def withdraw(self, bot, name):
        if self.withdrawals(bot, name) or (name and bot not in self.tournaments[name].entered):
            return False
        spares = frozenset(key for key, event in self.tournaments.items() if event.finished)
        return self._rule("withdrawal", bot=bot, tournament=name, spares=spares)

    def undo_withdrawal(self, bot, name):
        found = self.withdrawals(bot, name)
        if not (found or name):
            found = self.in_force("withdrawal", bot=bot)
        return bool(found) and self.undo(found[-1])

    def remove(self, team):
        return self._rule("removal", team=team)

    def set_deadline(self, team, year):
        return self._rule("deadline", team=team, year=year)

    def rerun_game(self, number):
        name = self.games[number].tournament
        return self._rule("rerun", tournament=name, games=frozenset([number]))

    def rerun_entry(self, name, bot, files):
        if not (games := self.games_in(name, bot)):
            return False
        version = self.version_of(bot, files)
        return self._rule("rerun", bot=bot, tournament=name, games=games, version=version)

    def undo(self, ruling):
        if ruling.undone or (ruling.kind == "rerun" and self._is_built_on(ruling)):
            return False
        ruling.undone = True
        for name, event in self.tournaments.items():
            if self.short_pairs(name) if event.format.is_pairs else self.surely_missing(name):
                event.finished = False
        return True

    def _is_built_on(self, rerun):
        latest = [each for each in self.in_force("rerun") if each.games & rerun.games][-1]
        played_on = rerun.bot and self.games_in(rerun.tournament, rerun.bot) != rerun.games
        return latest is not rerun or played_on
