"""The actions, and sets of them as bit masks: bit `i` stands for `ACTIONS[i]`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.sioux import CARDS

Array = NDArray[Any]

HAND = (*CARDS, "hunter")

ACTIONS = (*HAND, "accept", "challenge", "0", "1", "decline")
"""Every action of the protocol, once each. As there, "2" is a card in a hunt, a seat in a gift."""

# Tables over half a mask at a time are quick to build, and stay in the processor's cache.
_HALF = 10
_FLAGS = np.arange(1 << _HALF)[:, None] >> np.arange(_HALF) & 1
_COUNT = _FLAGS.sum(axis=1, dtype=np.int16)
_MEMBERS = np.argsort(-_FLAGS, axis=1, kind="stable").astype(np.int16).ravel()
_BIT = np.array([*(1 << index for index in range(len(ACTIONS))), 0], np.int32)


def mask_of(actions: Iterable[str]) -> int:
    return sum(1 << ACTIONS.index(action) for action in actions)


def actions_in(mask: int) -> list[str]:
    return [action for index, action in enumerate(ACTIONS) if mask >> index & 1]


def bits_of(indices: Array) -> Array:
    """The mask of each index into `ACTIONS`, and an empty one for -1."""
    return _BIT.take(indices)


def has_several(masks: Array) -> Array:
    several: Array = masks & (masks - 1) != 0
    return several


def as_flags(masks: Array, count: int) -> Array:
    """The first `count` bits of each mask, along a new last axis."""
    octets = np.ascontiguousarray(masks, "<i4")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(bool)


def draw(masks: Array, rng: np.random.Generator) -> Array:
    """The index of one bit of each mask, all equally likely. An empty mask gives any."""
    low, high = (masks & (1 << _HALF) - 1).astype(np.int16), (masks >> _HALF).astype(np.int16)
    in_low = _COUNT.take(low)
    nth = (rng.random(masks.shape, np.float32) * (in_low + _COUNT.take(high))).astype(np.int16)
    beyond = (nth >= in_low).astype(np.int16)
    entry = (low + beyond * (high - low)) * _HALF + nth - beyond * in_low
    indices: Array = _MEMBERS.take(entry) + beyond * _HALF
    return indices
