"""The rules of Sioux: pure, standard library only, and importable inside the sandbox."""

from arena.sioux.cards import ANIMALS, CARDS, VALUES
from arena.sioux.events import Event
from arena.sioux.position import IllegalAction, Position
from arena.sioux.rules import Rules

__all__ = ["ANIMALS", "CARDS", "VALUES", "Event", "IllegalAction", "Position", "Rules"]
