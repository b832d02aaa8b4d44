"""The rules, for all games at once. `arena.sioux.steps` has the same for one.

Where one game would branch, a flag a game says whether a rule applies to it. Multiplying by such
flags is several times quicker than `np.where` or indexing, which only rare rules use.
"""

import numpy as np

from arena.batch.actions import HAND, Array, has_several, mask_of
from arena.batch.state import CHALLENGE, DUEL, GIFT, HUNT, OVER, SHAMAN, State
from arena.sioux import ANIMALS, CARDS, Rules
from arena.sioux.cards import HUNTER_PREY, SHAMAN_VALUES, WORTH
from arena.sioux.rules import MAX_PLAYERS, WINTERS

_RAVEN, _SHAMAN, _HUNTER, _ACCEPT, _CHALLENGE, _DECLINE = (
    np.int32(mask_of([action]))
    for action in ("raven", "shaman", "hunter", "accept", "challenge", "decline")
)
_FULL_HAND = np.int32(mask_of(CARDS))
_SHAMAN_VALUES = np.int32(mask_of(SHAMAN_VALUES))
_SEATS = np.array([[mask_of([str(seat)])] for seat in range(MAX_PLAYERS)], np.int32)
_WORTH = np.zeros(_HUNTER + 1, np.int16)
_WORTH[[mask_of([card]) for card in HAND]] = [WORTH[card] for card in HAND]


def find_options(state: State) -> Array:
    """Every seat's legal actions as a bit mask, forced ones included."""
    phase, hands, tied = state.phase, state.hands, state.tied
    options: Array = hands * ((phase == HUNT) | (phase == DUEL) & tied)
    if (games := phase == SHAMAN).any():
        free = _SHAMAN_VALUES & ~np.bitwise_or.reduce(state.table)
        options |= free * (games & (state.table == _SHAMAN))
    if (games := phase == CHALLENGE).any():
        options |= (_ACCEPT | _CHALLENGE) * (games & tied & (hands & _RAVEN != 0))
    if (phase == GIFT).any():
        givers = _level_with(state, state.claimant)
        options |= (np.bitwise_or.reduce(_SEATS[: len(hands)] * givers) | _DECLINE) * state.claimant
    return options


def advance(state: State, rules: Rules, chosen: Array) -> Array:
    """Apply a legal bit from each seat, then all that is forced. Returns the new options."""
    options, moving = chosen, state.phase != OVER
    # Copying a few games out and back is quicker than carrying all the finished ones along.
    if np.count_nonzero(moving) > len(moving) // 4:
        _apply(state, rules, chosen)
        options = find_options(state)
        moving = ~has_several(options).any(axis=0) & (state.phase != OVER)
    if moving.any():
        games = np.flatnonzero(moving)
        few = state.take(games)
        options[:, games] = advance(few, rules, options.take(games, axis=1))
        state.put(games, few)
    return options


def _apply(state: State, rules: Rules, chosen: Array) -> None:
    """Take each game through its hunt, up to the next phase in which a seat may act."""
    hunt, shaman, challenge, duel, gift, over = (state.phase == each for each in range(OVER + 1))
    before = state.totals.copy()
    state.hands ^= chosen * (hunt | duel)
    state.table |= chosen * hunt

    struck = hunt & (state.table == _HUNTER).any(axis=0)
    shamans = state.table == _SHAMAN
    lone_shaman = hunt & ~struck & (_count(shamans) == 1)
    valued = state.table ^ (chosen ^ _SHAMAN) * (shaman & shamans)
    owed, tie = _compare(state, valued, hunt & ~struck & ~lone_shaman | shaman)
    if struck.any():
        owed += _hunters_prey(state.table) * struck

    may_challenge = tie & (state.tied & (state.hands & _RAVEN != 0)).any(axis=0)
    challenged = (chosen == _CHALLENGE).any(axis=0)
    ravens = duel & (chosen == _RAVEN)
    stopped = _count(ravens) == 1
    if rules.raven_wins_prey:
        owed += ravens & stopped
    _swap(state, tie & ~may_challenge | challenge & ~challenged | duel & ~stopped)
    _take(state, rules, owed)

    risen = state.totals > before
    may_claim = _level_with(state, risen).any(axis=0)
    _give(state, chosen, gift & (chosen != _DECLINE).all(axis=0))
    state.claimant = risen & may_claim
    state.tied &= may_challenge | challenged

    waiting = {SHAMAN: lone_shaman, CHALLENGE: may_challenge, DUEL: challenged, GIFT: may_claim}
    state.phase = over * np.int8(OVER)
    for phase, games in waiting.items():
        state.phase += games * np.int8(phase)
    _end_hunt(state, rules, state.phase == HUNT)


def _hunters_prey(table: Array) -> Array:
    ravens = table == _RAVEN
    count = _count(ravens)
    owed: Array = ((table == _HUNTER) & (count == 0) | ravens & (count == 1)) * np.int8(HUNTER_PREY)
    return owed


def _compare(state: State, cards: Array, games: Array) -> tuple[Array, Array]:
    """The prey owed to each seat, and the games in which exactly two have tied."""
    values = _WORTH.take(cards)
    high = values.max(axis=0)
    highest = values == high
    second = (values * ~highest).max(axis=0)
    count = _count(highest)
    tie = games & (count == 2)
    state.tied |= highest & tie
    return (high - second) * (games & (count == 1)) * highest, tie


def _swap(state: State, games: Array) -> None:
    if games.any():
        games = np.flatnonzero(games)
        pair = state.tied.take(games, axis=1).T.nonzero()[1].reshape(-1, 2).T
        state.prey[:, pair, games] = state.prey[:, pair[::-1], games]
        state.totals[pair, games] = state.totals[pair[::-1], games]


def _take(state: State, rules: Rules, owed: Array) -> None:
    taker, whole = owed > 0, owed.max(axis=0)
    rest = whole.copy()
    for worth in reversed(ANIMALS):
        cards = rest // worth
        if rules.prey_supply is not None:
            cards = np.minimum(cards, state.supply[worth - 1])
            state.supply[worth - 1] -= cards
        rest -= cards * worth
        state.prey[worth - 1] += cards * taker
    state.totals += (whole - rest) * taker


def _give(state: State, chosen: Array, games: Array) -> None:
    if games.any():
        games = np.flatnonzero(games)
        claimant = state.claimant[:, games].argmax(axis=0)
        giver = (chosen[claimant, games] == _SEATS).argmax(axis=0)
        smallest = (state.prey[:, giver, games] > 0).argmax(axis=0)
        for seat, change in ((claimant, 1), (giver, -1)):
            state.prey[smallest, seat, games] += change
            state.totals[seat, games] += change * (smallest + 1)


def _end_hunt(state: State, rules: Rules, games: Array) -> None:
    state.table *= ~games
    last = games & ((state.totals.max(axis=0) >= rules.target) | (state.hunt >= rules.max_hunts))
    going_on = games & ~last
    state.hunt += going_on
    deal = going_on & (state.hands.min(axis=0) == 0)
    if last.any():
        deal |= _end_winter(state, rules, last)
    dealt = np.flatnonzero(deal)
    state.hands[:, dealt] = _FULL_HAND | state.hunter.take(dealt, axis=1) * _HUNTER


def _end_winter(state: State, rules: Rules, games: Array) -> Array:
    """Hand out victory points. Returns the games that go on to another winter."""
    players, ended = len(state.totals), np.flatnonzero(games)
    prizes = [
        [rules.points_for(winter + 1, place + 1, players) for place in range(players)]
        for winter in range(WINTERS)
    ]
    totals = state.totals.take(ended, axis=1)
    places = _count(totals[:, None] >= totals)  # A tie gives everyone in it the lower place.
    state.points[:, ended] += np.array(prizes, np.int16)[state.winter[ended] - 1, places - 1]

    going_on: Array = games & (state.winter < WINTERS)
    state.phase[games & ~going_on] = OVER
    fresh = np.flatnonzero(going_on)
    state.hunter[:, fresh] = places[:, going_on[ended]] == 1
    state.winter[fresh] += 1
    state.hunt[fresh] = 1
    state.prey *= ~going_on
    state.totals *= ~going_on
    if rules.prey_supply is not None:
        state.supply[:, fresh] = np.array(rules.prey_supply)[:, None]
    return going_on


def _level_with(state: State, seat: Array) -> Array:
    """The other seats that have the total of the one flagged in `seat`, if there is one."""
    level: Array = (state.totals == (state.totals * seat).max(axis=0)) & ~seat & seat.any(axis=0)
    return level


def _count(flags: Array) -> Array:
    count: Array = flags.view(np.int8).sum(axis=0, dtype=np.int8)
    return count
