"""Say each event of a game in a sentence that someone new to Sioux can follow."""

from collections.abc import Callable, Iterable, Sequence
from types import MappingProxyType

from arena.game import Json, Narrator
from arena.sioux import ANIMALS, CARDS, Event
from arena.text import listed

Names = Sequence[str]

_QUESTIONS = {
    "hunt": "Play a card",
    "shaman": "Choose what your shaman is worth",
    "challenge": "You are about to swap prey. Accept, or challenge to a duel, where a lone raven "
    "stops the swap",
    "duel": "Lay a card, which is then spent. Exactly one raven stops the swap",
    "gift": "You drew level, so you may take a level rival's smallest prey card. Name its seat",
}


class SiouxNarrator(Narrator):
    points = "victory points"
    synonyms = MappingProxyType({"1": "raven"})

    def primer(self, rules: Json) -> str:
        return (
            "In each hunt everyone shows a card at once, and spends it. The highest card takes "
            "prey worth its lead over the next; two who tie for highest swap all their prey. The "
            "raven is worth 1, the shaman 6, 7 or 8. A winter ends when someone has "
            f"{rules['target']} prey, and pays victory points by prey. The most points after three "
            "winters win."
        )

    def sentence(self, event: Event, names: Names) -> str:
        return _SENTENCES[event["type"]](event, names)

    def line(self, event: Event, sentence: str) -> str:
        if event["type"] in ("winter_start", "winter_end"):
            return f"\n{sentence}"
        label = f"Hunt {event['hunt']}" if event["type"] == "reveal" else ""
        return f"  {label:8} {sentence}"

    def moment(self, view: Json) -> str:
        phase = "" if view["phase"] == "hunt" else f", {view['phase']}"
        return f"winter {view['winter']}, hunt {view['hunt']}{phase}"

    def board(self, view: Json, names: Names) -> str:
        from tabulate import tabulate  # Workers load this module too, and print nothing.

        columns = {
            "seat": range(len(names)),
            "who": names,
            "points": view["points"],
            "prey": view["totals"],
            "cards": ["+".join(map(str, pile)) for pile in view["prey"]],
            "hand": [" ".join(hand) for hand in view["hands"]],
        }
        table = tabulate(columns, "keys", disable_numparse=True)
        return f"Winter {view['winter']} of 3, hunt {view['hunt']}\n{table}"

    def question(self, phase: str) -> str:
        return _QUESTIONS[phase]

    def viewer_data(self, rules: Json) -> Json:
        return {"target": rules["target"], "cards": CARDS, "animals": ANIMALS}


def _who(seats: Iterable[int], names: Names) -> str:
    return listed(names[seat] for seat in seats)


def _card(card: str | None) -> str:
    return "nothing" if card is None else card if card.isdigit() else f"the {card}"


def _animals(cards: Sequence[int]) -> str:
    return " + ".join(f"{ANIMALS[card]} {card}" for card in cards)


def _winter_start(event: Event, names: Names) -> str:
    opening = f"Winter {event['winter']} begins with full hands and no prey."
    if event["hunter"] is None:
        return opening
    return f"{opening} {names[event['hunter']]} won the last one, and holds the hunter."


def _reveal(event: Event, names: Names) -> str:
    shown = zip(names, event["cards"], strict=True)
    return ", ".join(f"{name} plays {_card(card)}" for name, card in shown) + "."


def _shaman(event: Event, names: Names) -> str:
    who = _who(event["seats"], names)
    if len(event["seats"]) > 1:
        return f"The shamans of {who} meet, so each is worth 6."
    if event["value"] is None:
        return f"6, 7 and 8 are all on the table, so the shaman of {who} is worth nothing."
    return f"{who} sees the cards, and makes the shaman worth {event['value']}."


def _prey(event: Event, names: Names) -> str:
    reason, seat, others = event["reason"], event["seat"], event["others"]
    if reason == "tie":
        then = "so they are to swap their prey" if len(others) == 2 else "so nothing happens"
        return f"{_who(others, names)} tie at {event['high']}, {then}."
    if reason == "ravens":
        return f"The ravens of {_who(others, names)} spoil the hunter's catch: nobody takes prey."
    name, cards = names[seat], event["cards"]
    if reason == "highest":
        why = f"{name} wins the hunt, {event['high']} against {event['second']}, and takes"
    elif reason == "hunter":
        why = f"The hunter beats every card, so {name} takes"
    elif reason == "theft":
        why = f"A lone raven robs the hunter of {_who(others, names)}, so {name} takes"
    else:
        why = f"For stopping the swap, {name} takes"
    haul = f"{sum(cards)} prey ({_animals(cards)})" if cards else "no prey"
    if sum(cards) < event["owed"]:
        haul += f", as the supply cannot pay the full {event['owed']}"
    return f"{why} {haul}. That makes {event['totals'][seat]}."


def _challenge(event: Event, names: Names) -> str:
    said = {"accept": "accepts the swap", "challenge": "challenges the swap"}
    spoke = [seat for seat in event["seats"] if event["actions"][seat]]
    return listed(f"{names[seat]} {said[event['actions'][seat]]}" for seat in spoke) + "."


def _duel(event: Event, names: Names) -> str:
    cards = event["cards"]
    laid = listed(f"{names[seat]} lays {_card(cards[seat])}" for seat in event["seats"])
    if event["stopped_by"] is not None:
        return f"In the duel {laid}. A lone raven stops the swap."
    why = "Two ravens cancel out" if "raven" in cards else "No raven shows"
    return f"In the duel {laid}. {why}, so the swap goes ahead."


def _swap(event: Event, names: Names) -> str:
    (one, other), totals = event["seats"], event["totals"]
    return (
        f"They swap: {names[one]} now has {totals[one]} prey, and {names[other]} {totals[other]}."
    )


def _gift(event: Event, names: Names) -> str:
    seat, giver, totals = event["seat"], event["giver"], event["totals"]
    if giver is None:
        return f"{names[seat]} has drawn level with a rival, but declines a gift."
    return (
        f"{names[seat]} has drawn level with {names[giver]}, and takes its smallest card "
        f"({_animals([event['card']])}) as a gift: {totals[seat]} against {totals[giver]}."
    )


def _refill(event: Event, names: Names) -> str:
    return "A hand is empty, so everyone takes back all their cards."


def _winter_end(event: Event, names: Names) -> str:
    totals = event["totals"]
    best_first = sorted(range(len(names)), key=lambda seat: -totals[seat])
    if event["reason"] == "target":
        why = f"ends, as {names[best_first[0]]} has {max(totals)} prey"
    else:
        why = f"is called off after {event['hunts']} hunts"
    earned = ", ".join(f"{names[seat]} +{event['earned'][seat]}" for seat in best_first)
    tie = (
        " Those level on prey all get the lower of their awards."
        if len({*totals}) < len(totals)
        else ""
    )
    return f"Winter {event['winter']} {why}. Victory points: {earned}.{tie}"


_SENTENCES: dict[str, Callable[[Event, Names], str]] = {
    "winter_start": _winter_start,
    "reveal": _reveal,
    "shaman": _shaman,
    "prey": _prey,
    "challenge": _challenge,
    "duel": _duel,
    "swap": _swap,
    "gift": _gift,
    "refill": _refill,
    "winter_end": _winter_end,
}
