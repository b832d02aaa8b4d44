"""A game with its options, and the one door through which its code is called during play."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn

from arena import game_calls, plugins
from arena.errors import GameError, InputError, suggest
from arena.game import SEATS, Chance, Event, Game, Json
from arena.game_calls import CHOICES, EVENTS, STEP, VIEW
from arena.plugins import Plugin
from arena.text import one_line

MOST_MOVES = 100_000
USUAL_TABLE = 4
LONGEST_LINE = 64 << 10
"""In bytes, of a bot's output, and so of an open action."""
DEEPEST_ACTION = 32
"""How many lists and objects an open action may have inside each other."""
_LONGEST_REASON = 300


class Refused(NamedTuple):
    """The game's answer to an open action that is illegal."""

    reason: str


class Ruleset(NamedTuple):
    plugin: Plugin
    options: dict[str, Any]
    """As they were stored. An option that the game has gained since takes its default."""

    @property
    def game(self) -> Game:
        return self.plugin.game

    @property
    def lowest_points(self) -> float | None:
        """What a forfeit scores, if points rank."""
        return self.game.lowest_points if self.game.ranked_by == "points" else None

    def filled(self) -> dict[str, Any]:
        return {**self.game.defaults, **self.options}

    def changed(self) -> dict[str, tuple[Any, Any]]:
        """Each option that is not as usual, with its value and its default."""
        usual = self.game.defaults
        return {k: (v, usual[k]) for k, v in self.options.items() if k in usual and v != usual[k]}

    def seats(self) -> range:
        """The sizes of table at which it can be played."""
        with blaming(self.game):
            counts = self.game.seat_counts(self.filled())
            is_range = isinstance(counts, range) and counts.step == 1
            if not (is_range and counts and counts[0] in SEATS and counts[-1] in SEATS):
                raise ValueError(f"seat_counts must be a range within {SEATS}, not {counts}")
        return counts

    def usual_table(self) -> int:
        return min(self.seats(), key=lambda size: abs(size - USUAL_TABLE))

    def check_seats(self, count: int, remedy: str = "") -> None:
        """Raise InputError unless so many can play."""
        if count not in (seats := self.seats()):
            sizes = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else str(seats[0])
            changed = self.changed()
            rules = (
                f" With this {' and '.join(changed)}," if seats != self.standard().seats() else ""
            )
            table = f"{rules} a table" if rules else "A table"
            raise InputError(f"{table} seats {sizes} bots, not {count}. {remedy}".strip())

    def standard(self) -> "Ruleset":
        return make_ruleset(self.plugin)


def make_ruleset(plugin: Plugin | None = None, /, **options: Any) -> Ruleset:
    """A game, by default Sioux, with some options changed. Raises InputError."""
    plugin = plugin or Plugin(plugins.DEFAULT)
    game = plugin.game
    for key in options:
        if key not in game.defaults:
            known = (
                f"The rules are {', '.join(game.defaults)}." if game.defaults else "It has none."
            )
            raise InputError(f"There is no rule '{key}'.{suggest(key, game.defaults)} {known}")
    rules = Ruleset(plugin, {**game.defaults, **options})
    with blaming(game):
        try:
            game.check(rules.options)
        except ValueError as error:
            raise InputError(f"The rule {error}.") from None
    return rules


@contextmanager
def blaming(game: Game, place: int = game_calls.OTHER) -> Iterator[None]:
    """Whatever a game's code raises becomes GameError. A crash or a hang is traced to `place`."""
    try:
        with game_calls.calling(place):
            yield
    except (GameError, InputError):
        raise
    except BaseException as error:
        _fail(game, error)


def _fail(game: Game, error: BaseException) -> NoReturn:
    """Not only for an Exception: the panic of a library in Rust, for one, is none."""
    if isinstance(error, KeyboardInterrupt):
        raise error
    raise GameError(f"The game {game.name} failed: {plugins.describe(error)}.") from error


def _check_ranking(game: Game) -> None:
    if game.ranked_by not in ("places", "points") or not abs(game.lowest_points) < 1e9:
        raise ValueError(
            'ranked_by must be "places" or "points", and lowest_points under a billion'
        )


class Play:
    """A game in progress. Where its code fails or breaks its contract, this raises GameError.

    The methods that every move calls repeat the code of `blaming`, as it would cost too much.
    """

    over: bool
    phase: str
    """The state's own may be properties, which are its code too. `choices` reads the phase."""

    def __init__(self, rules: Ruleset, seats: int, chance: Chance) -> None:
        self.game, self.seats, self.chance, self._moves = rules.game, seats, chance, 0
        self._mark = game_calls.this_thread.mark
        with blaming(self.game, game_calls.START):
            _check_ranking(self.game)
            self.state = self.game.start(seats, rules.filled(), chance)
            self.over = bool(self.state.over)

    def choices(self) -> Sequence[Sequence[str]]:
        mark = self._mark
        try:
            mark[0] = CHOICES
            choices, self.phase = self.state.choices(), self.state.phase
            if len(choices) != self.seats:
                raise ValueError(f"choices has {len(choices)} entries for {self.seats} seats")
            if not any(choices):
                raise ValueError("no seat has an action, though the game is not over")
            for legal in choices:
                "".join(legal)  # The quickest check that every action is a string.
        except BaseException as error:
            _fail(self.game, error)
        finally:
            mark[0] = mark[1] = 0
        return choices

    def accept(self, seat: int, action: Any) -> str | Refused:
        """For a game with open actions."""
        with blaming(self.game, game_calls.ACCEPT):
            try:
                recorded = self.state.accept(seat, action)
            except ValueError as error:
                reason = one_line(str(error)[: 2 * _LONGEST_REASON])[:_LONGEST_REASON]
                return Refused(reason.removesuffix(".") or "the game refused its action")
            if not isinstance(recorded, str):
                raise TypeError(f"accept must return a string, not {recorded!r:.80}")
        # A game that reads JSON out of a string can be led to make text that cannot be stored.
        is_text = recorded.encode(errors="replace").decode() == recorded
        return recorded if is_text else Refused("its action holds half of a surrogate pair")

    def played(self, seat: int, choice: str) -> str:
        """One of `choices`, as `step` takes it."""
        accepted = self.accept(seat, choice) if self.game.open_actions else choice
        if isinstance(accepted, Refused):
            why = f"accept refuses its own example {choice!r:.80}: {accepted.reason}"
            _fail(self.game, ValueError(why))
        return accepted

    def step(self, actions: Sequence[str | None]) -> None:
        self._moves += 1
        mark = self._mark
        try:
            mark[0] = STEP
            if self._moves > MOST_MOVES:
                raise ValueError(f"it is endless: not over after {MOST_MOVES:,} moves")
            self.state.step(actions)
            self.over = bool(self.state.over)
        except BaseException as error:
            _fail(self.game, error)
        finally:
            mark[0] = mark[1] = 0

    def view(self, seat: int | None) -> Json:
        mark = self._mark
        try:
            mark[0] = VIEW
            return self.state.view(seat)
        except BaseException as error:
            _fail(self.game, error)
        finally:
            mark[0] = mark[1] = 0

    def events(self, seat: int | None) -> Sequence[Event]:
        mark = self._mark
        try:
            mark[0] = EVENTS
            return self.state.events(seat)
        except BaseException as error:
            _fail(self.game, error)
        finally:
            mark[0] = mark[1] = 0

    def points(self) -> list[float]:
        """Rounded, so that they are stored exactly. Whole ones are integers."""
        with blaming(self.game, game_calls.POINTS):
            points = [round(float(each), 6) for each in self.state.points()]
            if len(points) != self.seats:
                raise ValueError(f"points has {len(points)} entries for {self.seats} seats")
            if not all(abs(each) < 1e9 for each in points):
                raise ValueError(f"points must be numbers within a billion, not {points}")
        return [int(each) if each.is_integer() else each for each in points]

    def summary(self) -> Mapping[str, Any]:
        with blaming(self.game, game_calls.SUMMARY):
            summary = dict(self.state.summary())
            pickle.dumps(summary)  # A worker must be able to send it.
        return summary
