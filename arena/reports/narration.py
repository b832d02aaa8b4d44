"""Tell a stored game in sentences. The game's own narrator finds the words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.errors import GameError
from arena.game import Event, Game, Json, Narrator
from arena.records import GameRecord, Player
from arena.referee.replay import Step, steps
from arena.rulesets import Ruleset, blaming
from arena.text import decimal, listed, move_name

Names = Sequence[str]
Problems = dict[str, str]
"""Collects what went wrong, once for each kind, while the default narrator steps in."""


class Passage(NamedTuple):
    move: int | None
    sentences: list[str]
    view: Json | None
    """The spectator's, until the next passage. None if these belong to the view before."""


class Scene(NamedTuple):
    title: str
    sentences: list[str]
    board: str
    """What a spectator sees afterwards."""


def seat_names(players: Sequence[Player]) -> list[str]:
    """What to call each seat: its bot's name, with no more added than tells it from the rest."""
    names, labels = [p.name for p in players], [p.label for p in players]
    return [
        name
        if names.count(name) == 1
        else label
        if labels.count(label) == 1
        else f"{name} (seat {seat})"
        for seat, (name, label) in enumerate(zip(names, labels, strict=True))
    ]


def primer(rules: Ruleset, problems: Problems | None = None) -> str:
    """Enough of the rules to follow a game."""
    return narrated(rules.game, problems, "primer", rules.filled())


def sentence(
    game: Game, event: Event, names: Names, moment: str = "", problems: Problems | None = None
) -> str:
    """`names` is by seat. A forfeit names its `moment`, as it is told before that move."""
    if event["type"] == "forfeit":
        who, when = names[event["seat"]], f" in {moment}" if moment else ""
        return f"{who} forfeits ({event['kind']}){when}. A random stand-in plays on for it."
    return narrated(game, problems, "sentence", event, names)


def narrated(game: Game, problems: Problems | None, method: str, *arguments: object) -> str:
    """What a method of the game's narrator says. Without `problems`, a failure is raised."""
    try:
        with blaming(game):
            text = getattr(game.narrator, method)(*arguments)
            if not isinstance(text, str):
                raise TypeError(f"{method} must return a string, not {type(text).__name__}")
            return text
    except GameError as error:
        if problems is None:
            raise
        problems.setdefault(method, f"Plain text stands in for the game's own {method}. {error}")
        return str(getattr(Narrator(), method)(*arguments))


def told(record: GameRecord, problems: Problems | None = None) -> list[Event]:
    """Every event of a game, each with its sentence as `text`."""
    return [event for _, events in _told_steps(record, problems) for event in events]


def story(record: GameRecord) -> list[str]:
    """Its lines for a terminal. Unless the narrator lays them out, each move has its number."""
    narrator, lines = record.rules.game.narrator, []
    for step, events in _told_steps(record, None):
        with blaming(record.rules.game):
            own = [narrator.line(event, event["text"]) for event in events]
        if type(narrator).line is Narrator.line:
            numbers = ["" if step.move is None else step.move + 1, *[""] * len(own)]
            own = [f"{number:>4}{line}" for number, line in zip(numbers, own, strict=False)]
        lines += own
    return lines


def scenes(
    record: GameRecord, problems: Problems | None = None, whole: bool = False
) -> list[Scene]:
    """A game as text. With `whole`, each move is exactly one scene."""
    game, names, board, found = record.rules.game, seat_names(record.players), "", []
    for move, sentences, view in passages(record, problems, whole):
        if view is not None:
            board = narrated(game, problems, "board", view, names)
        found.append(Scene(move_title(move), sentences, board))
    return found


def passages(
    record: GameRecord, problems: Problems | None, whole: bool = False
) -> Iterator[Passage]:
    """One for each move, and unless they are `whole`, two for a move that also deals again."""
    new_deal = record.rules.game.narrator.new_deal_events
    for step, events in _told_steps(record, problems):
        texts = [event["text"] for event in events]
        cut = next((at for at, event in enumerate(events) if event["type"] in new_deal), 0)
        if cut and step.move is not None and not whole:
            yield Passage(step.move, texts[:cut], None)
            texts = texts[cut:]
        yield Passage(step.move, texts, step.play.view(None))


def move_title(move: int | None) -> str:
    return "The start" if move is None else move_name(move).capitalize()


def _told_steps(
    record: GameRecord, problems: Problems | None
) -> Iterator[tuple[Step, list[Event]]]:
    """Where the game has no event for a move, the move itself is told."""
    game, names, moment = record.rules.game, seat_names(record.players), ""
    fateful = {seat.fault.move for seat in record.outcome.seats if seat.fault}
    for following, step in enumerate(steps(record)):
        events = [
            {**each, "text": sentence(game, each, names, moment, problems)} for each in step.events
        ]
        if step.move is not None and not step.play.events(None):
            chosen = zip(names, record.outcome.moves[step.move].actions, strict=True)
            text = listed(f"{name} plays {action}" for name, action in chosen if action is not None)
            events.append({"type": "move", "move": step.move, "text": f"{text}."})
        if following in fateful:
            moment = narrated(game, problems, "moment", step.play.view(None))
        yield step, events


def verdict(record: GameRecord) -> str:
    """Who won, and why points do not help those who forfeited."""
    names, results = seat_names(record.players), record.outcome.seats
    first = [seat for seat, result in enumerate(results) if result.place == 1 and not result.fault]
    if not first:
        return "Every seat forfeited, so nobody wins."
    who, wins = listed(names[seat] for seat in first), "share the win" if first[1:] else "wins"
    points, unit = results[first[0]].points, record.rules.game.narrator.points
    said = f"{who} {wins} with {points} {unit.removesuffix('s') if points == 1 else unit}."
    if out := [name for name, result in zip(names, results, strict=True) if result.fault]:
        game, cost = record.rules.game, "last place"
        if game.ranked_by == "points":
            cost += f" and {decimal(game.lowest_points)} {unit},"
        said += f" {listed(out)} forfeited, which means {cost} whatever a stand-in scores."
    return said
