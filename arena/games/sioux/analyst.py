"""Where a seat's prey and high cards go, for `arena analyse`."""

from collections.abc import Iterator, Sequence
from itertools import chain

from arena.game import Analyst, Event, Measure, Reading, Setback
from arena.sioux import VALUES

_PREY, _HIGH, _SWAPS = "Prey a game", "Its cards 10 to 13", "Swaps that would cost it prey"
_HIGH_FROM = 10

WON = Measure(_PREY, "won in hunts", "more")
SWAPPED_AWAY = Measure(_PREY, "lost in swaps", "less")
SWAPPED_FOR = Measure(_PREY, "gained in swaps", "more")
GIVEN = Measure(_PREY, "lost as gifts", "less")
RECEIVED = Measure(_PREY, "gained as gifts", "more")
ROBBED = Measure(_PREY, "lost to thefts from its hunter", "less")
STOLEN = Measure(_PREY, "gained by thefts", "more")
_OF_PREY = (WON, SWAPPED_AWAY, SWAPPED_FOR, GIVEN, RECEIVED, ROBBED, STOLEN)

WASTED = Measure(_HIGH, "wasted in a tie that gained it nothing", "less", is_share=True)
OUTBID = Measure(_HIGH, "beaten by another card", "less", is_share=True)
YIELD = Measure(_HIGH, "prey won by each", "more")

ARMED = Measure(_SWAPS, "it still held its raven", "more", is_share=True)
CHALLENGED = Measure(_SWAPS, "it challenged, if it could", "more", is_share=True)
STOPPED = Measure(_SWAPS, "stopped", "more", is_share=True)

DUELS = Measure("Duels", "fought in a game")
PREVAILED = Measure("Duels", "went its way, if prey was at stake", "more", is_share=True)

WINTERS = [Measure("Rivals beaten, by winter", f"winter {n}", is_share=True) for n in (1, 2, 3)]


class SiouxAnalyst(Analyst):
    measures = (
        *_OF_PREY,
        *(WASTED, OUTBID, YIELD),
        *(ARMED, CHALLENGED, STOPPED),
        *(DUELS, PREVAILED),
        *WINTERS,
    )

    def study(
        self, events: Sequence[Sequence[Event]], names: Sequence[str]
    ) -> Iterator[Reading | Setback]:
        seats = range(len(names))
        sums = {(seat, measure): 0.0 for seat in seats for measure in (*_OF_PREY, DUELS)}
        for hunt in _hunts(events, len(names)):
            for found in chain(hunt.high_cards(), hunt.tie(), hunt.transfers(), hunt.standings()):
                if (key := (found.seat, found.measure)) in sums:
                    sums[key] += found.value
                else:
                    yield found
            yield from hunt.setbacks(names)
        yield from (Reading(*key, total) for key, total in sums.items())


class _Hunt:
    """The events from one reveal up to the next, by type, with the totals before them."""

    def __init__(self, reveal: Event, before: list[int]) -> None:
        self.cards, self.before = reveal["cards"], before
        self.events: dict[str, Event] = {"reveal": reveal}
        self.catches: list[Event] = []
        """Its `prey` events: the hunt's own, and perhaps one for a raven in a duel."""

    def high_cards(self) -> Iterator[Reading]:
        catch = self.catches[0]
        tied = catch["others"] if catch["reason"] == "tie" else ()
        for seat, card in enumerate(self.cards):
            if VALUES.get(card, 0) >= _HIGH_FROM:
                won = seat == catch["seat"]
                yield Reading(seat, WASTED, seat in tied and self._swapped(seat) <= 0)
                yield Reading(seat, OUTBID, not won and seat not in tied)
                yield Reading(seat, YIELD, sum(catch["cards"]) * won)

    def tie(self) -> Iterator[Reading]:
        catch = self.catches[0]
        if catch["reason"] != "tie" or len(catch["others"]) != 2:
            return
        poorer, richer = sorted(catch["others"], key=self.before.__getitem__)
        stopped, duelled = "swap" not in self.events, "duel" in self.events
        yield from (Reading(seat, DUELS, duelled) for seat in (poorer, richer))
        if self.before[poorer] == self.before[richer]:
            return
        said = self.events["challenge"]["actions"][richer] if "challenge" in self.events else None
        yield Reading(richer, ARMED, said is not None)
        yield Reading(richer, STOPPED, stopped)
        if said:
            yield Reading(richer, CHALLENGED, said == "challenge")
        if duelled:
            yield Reading(richer, PREVAILED, stopped)
            yield Reading(poorer, PREVAILED, not stopped)

    def transfers(self) -> Iterator[Reading]:
        for catch in self.catches:
            if catch["reason"] == "theft":
                yield Reading(catch["seat"], STOLEN, sum(catch["cards"]))
                yield Reading(catch["others"][0], ROBBED, sum(catch["cards"]))
            elif catch["cards"]:
                yield Reading(catch["seat"], WON, sum(catch["cards"]))
        for seat in range(len(self.cards)):
            if gain := self._swapped(seat):
                yield Reading(seat, SWAPPED_FOR if gain > 0 else SWAPPED_AWAY, abs(gain))
        if (gift := self.events.get("gift")) and gift["card"]:
            yield Reading(gift["seat"], RECEIVED, gift["card"])
            yield Reading(gift["giver"], GIVEN, gift["card"])

    def standings(self) -> Iterator[Reading]:
        if end := self.events.get("winter_end"):
            totals = end["totals"]
            for seat, total in enumerate(totals):
                beaten = sum(other < total for other in totals) + (totals.count(total) - 1) / 2
                yield Reading(seat, WINTERS[end["winter"] - 1], beaten / (len(totals) - 1))

    def setbacks(self, names: Sequence[str]) -> Iterator[Setback]:
        winter, hunt = self.events["reveal"]["winter"], self.events["reveal"]["hunt"]
        for seat, measure, prey in self.transfers():
            if measure == SWAPPED_AWAY:
                other = sum(self.events["swap"]["seats"]) - seat
                how = f"in a swap with {names[other]}, after playing {self.cards[seat]}"
            elif measure == GIVEN:
                how = f"as a gift to {names[self.events['gift']['seat']]}"
            elif measure == ROBBED:
                how = f"when {names[self.catches[0]['seat']]} robbed its hunter"
            else:
                continue
            text = f"Winter {winter}, hunt {hunt}: it lost {prey} prey {how}."
            yield Setback(seat, prey, text, f"winter-{winter}-hunt-{hunt}")

    def _swapped(self, seat: int) -> int:
        """What the seat gained by a swap."""
        swap = self.events.get("swap")
        return int(swap["totals"][seat]) - self.before[seat] if swap else 0


def _hunts(events: Sequence[Sequence[Event]], seats: int) -> list[_Hunt]:
    hunts: list[_Hunt] = []
    totals = [0] * seats
    for event in chain.from_iterable(events):
        if event["type"] == "reveal":
            hunts.append(_Hunt(event, totals))
        elif event["type"] == "prey":
            hunts[-1].catches.append(event)
        elif hunts:
            hunts[-1].events[event["type"]] = event
        totals = [0] * seats if event["type"] == "winter_start" else event.get("totals", totals)
    return hunts
