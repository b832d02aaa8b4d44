"""Suggest whom an unknown name may mean, at a cost that does not grow with the class."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher

from arena.classroom.clues import WRITTEN, orders
from arena.classroom.directory import Directory, Known
from arena.submissions.names import folded

_PIECE = 3
_MOST_WITH_A_PIECE = 50
"""A piece that more names have tells too little to be worth counting."""
_MOST_COMPARED = 8
_CLOSE = 0.7


class Lookalikes:
    def __init__(self, directory: Directory) -> None:
        self._with_piece: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self._people = directory.people
        for known in directory.people.values():
            texts = [text.partition("@")[0] for kind, text in known.handles if kind in WRITTEN]
            texts += orders(known.name)
            if known == directory.members[known.team_id][0]:
                texts += directory.team_names.get(known.team_id, ())
            for text in {folded(each) for each in texts}:
                for piece in _pieces(text):
                    self._with_piece[piece].append((text, known.id))

    def nearest(self, name: str) -> Known | None:
        wanted = folded(name)
        lists = (self._with_piece.get(piece, ()) for piece in _pieces(wanted))
        shared = Counter(each for own in lists if len(own) <= _MOST_WITH_A_PIECE for each in own)
        scored = [
            (max(SequenceMatcher(None, wanted, text).ratio(), _CLOSE * (text in wanted)), person)
            for (text, person), _ in shared.most_common(_MOST_COMPARED)
        ]
        closeness, person = max(scored, default=(0, 0))
        return self._people[person] if closeness >= _CLOSE else None


def _pieces(text: str) -> list[str]:
    return [text[at : at + _PIECE] for at in range(len(text) - _PIECE + 1)]
