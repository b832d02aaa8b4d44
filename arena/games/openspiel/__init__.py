"""OpenSpiel's games, as in `--game 'openspiel:goofspiel(players=3)'`."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.errors import InputError, suggest
from arena.game import SEATS, Chance, Event, Game, Json, State
from arena.games.openspiel.public_moves import PUBLIC_MOVES
from arena.text import one_line

try:
    import pyspiel

    from arena.games.openspiel.narration import OpenSpielNarrator
except ModuleNotFoundError:
    raise InputError("OpenSpiel's games need its package: pip install open-spiel.") from None

_Type = pyspiel.GameType
_RANKED_BY = re.compile(r"(?<=[(,])\s*ranked_by\s*=\s*(\w*)\s*,?")


class OpenSpiel(Game):
    rules_page = Path(__file__).with_name("rules.md")
    credit = "The game is from OpenSpiel, by Google DeepMind and its contributors."

    def __init__(self, call: str = "") -> None:
        """`call` is a name with any parameters, as `pyspiel.load_game` takes it.

        The parameter `ranked_by` is the arena's own.
        """
        ranked_by = found[1] if (found := _RANKED_BY.search(call)) else "places"
        if ranked_by not in ("places", "points"):
            raise InputError(f"ranked_by is places or points, not '{ranked_by}'.")
        call = re.sub(r",\s*\)$", ")", _RANKED_BY.sub("", call))
        self._game = _load(call)
        if reason := _unsuitable(self._game):
            raise InputError(f"OpenSpiel's {call} cannot be played here: {reason}.")
        self.name, self.narrator = f"openspiel:{self._game}", OpenSpielNarrator(self._game)
        if ranked_by == "points":
            self.ranked_by, self.lowest_points = "points", self._game.min_utility()
            self.name = f"{self.name[:-1]},ranked_by=points)".replace("(,", "(")

    def seat_counts(self, rules: Json) -> range:
        return range(self._game.num_players(), self._game.num_players() + 1)

    def start(self, seats: int, rules: Json, chance: Chance) -> State:
        return _State(self._game, chance)


def _load(call: str) -> Any:
    name, known = call.partition("(")[0], pyspiel.registered_names()
    if not name:
        raise InputError("Name one of OpenSpiel's games, as in --game openspiel:tic_tac_toe.")
    if name not in known:
        advice = suggest(name, known) or " `pyspiel.registered_names()` lists them."
        raise InputError(f"OpenSpiel has no game '{name}'.{advice}")
    try:
        return pyspiel.load_game(call)
    except Exception as error:
        raise InputError(
            f"OpenSpiel cannot load {call}: {one_line(str(error))[:300]}. Check its parameters, "
            "as in goofspiel(players=3,num_cards=6)."
        ) from None


def _unsuitable(game: Any) -> str | None:
    kind, players = game.get_type(), game.num_players()
    if kind.dynamics == _Type.Dynamics.MEAN_FIELD:
        return "it is played by a crowd, not by seats"
    if players not in SEATS:
        return f"it is for {players}, and a table seats {SEATS[0]} to {SEATS[-1]}"
    if kind.utility == _Type.Utility.IDENTICAL:
        return "all players get the same points, so there is nobody to beat"
    if kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so a record could not replay it"
    if not (
        _is_open(kind) or kind.provides_information_state_string or kind.provides_observation_string
    ):
        return "it hides things, but does not say in text what each player may see"
    return None


def _is_open(kind: Any) -> bool:
    return bool(kind.information == _Type.Information.PERFECT_INFORMATION)


class _State(State):
    def __init__(self, game: Any, chance: Chance) -> None:
        self._state, self._kind, self._chance = game.new_initial_state(), game.get_type(), chance
        self._seats = range(game.num_players())
        self._events: list[Event] = []
        self._public: list[Event] = []
        self._is_public, self._drawn = PUBLIC_MOVES.get(self._kind.short_name), 0
        self._advance()

    def choices(self) -> list[list[str]]:
        return [list(legal) for legal in self._legal]

    def step(self, actions: Sequence[str | None]) -> None:
        chosen = [
            pyspiel.INVALID_ACTION if action is None else legal[action]
            for action, legal in zip(actions, self._legal, strict=True)
        ]
        self._events = [
            {"type": "move", "seat": seat, "action": action}
            for seat, action in enumerate(actions)
            if action is not None
        ]
        self._public = [*self._events] if self._is_public and self._is_public(self._state) else []
        if self._state.is_simultaneous_node():
            self._state.apply_actions(chosen)
        else:
            self._state.apply_action(chosen[self._state.current_player()])
        self._advance()

    def view(self, seat: int | None) -> Json:
        state, kind = self._state, self._kind
        view: dict[str, Any] = {"board": str(state)} if seat is None or _is_open(kind) else {}
        if seat is None:
            return view
        if kind.provides_observation_string and not view:
            view["observation"] = state.observation_string(seat)
        if kind.provides_information_state_string:
            view["information_state"] = state.information_state_string(seat)
        return view | {"action_ids": list(self._legal[seat].values())}

    def events(self, seat: int | None) -> list[Event]:
        if seat is None or _is_open(self._kind):
            return self._events
        if self._is_public or self._kind.provides_information_state_string:
            return self._public
        # The view tells only the present, so this is all that a seat learns between its turns.
        return [{"type": "observation", "observation": self._state.observation_string(seat)}]

    def points(self) -> list[float]:
        return list(self._state.returns())

    def _advance(self) -> None:
        """Let chance move, up to the next choice."""
        state = self._state
        while state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            drawn = outcomes[self._chance.weighted(weights)]
            word = state.action_to_string(pyspiel.PlayerId.CHANCE, drawn)
            self._events.append(
                {"type": "chance", "seat": None, "action": word, "number": self._drawn}
            )
            self._drawn += 1
            state.apply_action(drawn)
        self.over = state.is_terminal()
        self._legal = [self._named_actions(seat) for seat in self._seats]

    def _named_actions(self, seat: int) -> dict[str, int]:
        state = self._state
        if self.over or not (state.is_simultaneous_node() or state.current_player() == seat):
            return {}
        words = {each: state.action_to_string(seat, each) for each in state.legal_actions(seat)}
        times = Counter(words.values())
        return {w if w and times[w] == 1 else f"{w} #{each}": each for each, w in words.items()}
