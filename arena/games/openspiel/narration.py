"""Put OpenSpiel's games into words. It has no texts of rules, so a game's type must do."""

import re
from collections.abc import Sequence
from typing import Any

import pyspiel

from arena.game import Event, Json, Narrator
from arena.text import listed, one_line

_Type = pyspiel.GameType
_RANKS = (
    "a five",
    "a six",
    "a seven",
    "an eight",
    "a nine",
    "a ten",
    "a jack",
    "a queen",
    "a king",
)
_RULES = {
    "kuhn_poker": "Each player pays 1 chip and is dealt one card. In turn they pass or bet 1 more, "
    "and to pass after a bet is to fold. The highest card that is still in wins the pot.",
    "leduc_poker": "Each player pays 1 chip and is dealt one card, from a deck with two of each "
    "rank. They bet, a shared card is turned up, and they bet again. A raise is 2 chips in the "
    "first round and 4 in the second, at most twice a round. A pair with the shared card wins the "
    "pot, or else the highest card.",
    "goofspiel": "Prize cards are turned up one by one. For each, all bid a card from their hand, "
    "and the highest bid takes it unless there is a tie. The prizes with the most value win.",
}


class OpenSpielNarrator(Narrator):
    def __init__(self, game: Any) -> None:
        self._game, self._kind = game, game.get_type()

    def primer(self, rules: Json) -> str:
        game, kind = self._game, self._kind
        how = "in turns" if kind.dynamics == _Type.Dynamics.SEQUENTIAL else "at the same time"
        traits = ["luck"] if kind.chance_mode != _Type.ChanceMode.DETERMINISTIC else []
        if kind.information == _Type.Information.IMPERFECT_INFORMATION:
            traits.append("hidden information")
        sentences = (
            f"{kind.long_name} is a game for {game.num_players()} players, who move {how}.",
            _RULES.get(kind.short_name) or (f"It has {listed(traits)}." if traits else ""),
            f"The result is from {game.min_utility():g} to {game.max_utility():g} points.",
        )
        return " ".join(filter(None, sentences))

    def sentence(self, event: Event, names: Sequence[str]) -> str:
        if event["type"] == "observation":
            return f"You see: {one_line(event['observation'])}"
        action = one_line(event["action"])
        if event["seat"] is not None:
            return f"{names[event['seat']]} plays {action}."
        outcome = re.sub(r"(?i)^chance outcome:? ?|^deal[: ]|^player=-1 move=deal ", "", action)
        if self._kind.short_name in ("kuhn_poker", "leduc_poker"):
            card, seat = self._card(int(outcome)), event["number"]
            is_own = seat < len(names)
            return f"{names[seat]} is dealt {card}." if is_own else f"The shared card is {card}."
        return f"Chance draws {outcome}." if outcome != action else f"Chance: {action}."

    def board(self, view: Json, names: Sequence[str]) -> str:
        if "action_ids" in view:
            return super().board(view, names)
        board = view["board"].rstrip()
        if self._kind.short_name == "kuhn_poker":
            return self._kuhn_board(board, names)
        if self._kind.short_name == "leduc_poker":
            return self._leduc_board(board, names)
        if self._kind.short_name == "goofspiel":  # These are not the points of the result.
            board = board.replace("Points:", "Value of the prizes won:")
        players = listed(f"{seat} is {name}" for seat, name in enumerate(names))
        return f"{board}\n\nPlayer {players}."

    def _kuhn_board(self, board: str, names: Sequence[str]) -> str:
        """From OpenSpiel's text, such as `2 1 pb`."""
        cards, moves = re.findall(r"\d+", board), re.findall("[pb]", board)
        lines = [f"{name}: {self._card(int(c))}" for name, c in zip(names, cards, strict=True)]
        bets = ", ".join("Bet" if move == "b" else "Pass" for move in moves)
        return "\n".join([*lines, f"Pot: {len(names) + moves.count('b')}", f"Bets: {bets or '-'}"])

    def _leduc_board(self, board: str, names: Sequence[str]) -> str:
        """From OpenSpiel's lines, whose labels differ between its releases."""
        values = [line.partition(":")[2].strip() for line in board.splitlines()]
        pot, money, cards, first, second = values[2:7]
        shared, *hands = (self._card(c) if c >= 0 else "-" for c in map(int, cards.split()))
        seats = zip(names, hands, money.split(), strict=True)
        lines = [f"{name}: {hand}, {chips} chips" for name, hand, chips in seats]
        lines += [f"Shared card: {shared}", f"Pot: {pot}"]
        return "\n".join([*lines, f"First bets: {first or '-'}", f"Second bets: {second or '-'}"])

    def _card(self, card: int) -> str:
        """With its number, by which the bots know it."""
        is_paired = not self._game.get_parameters().get("suit_isomorphism", True)
        ranks = _RANKS[-self._game.num_players() - 1 :]
        return f"{ranks[card // 2 if is_paired else card]} (card {card})"
