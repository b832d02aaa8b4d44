"""A stored tournament resumes only if every machine and Python draws the same tables."""

from collections import namedtuple
from hashlib import sha256

import pytest

from arena.schedule.gauntlet import gauntlet
from arena.schedule.ladder import Contender, ladder_tables
from arena.schedule.round_robin import round_robin
from tests.schedule.rounds import swiss_round

Round = namedtuple("Round", "tables byes")


def swiss():
    rounds = []
    for seed in range(4):
        scores = [bot * 7 % 11 / 3 for bot in range(23)]
        rounds.append(swiss_round(scores, rounds, 4, [bot // 2 for bot in range(23)], seed))
    return [Round(*each) for each in rounds]


def ladder():
    field = [Contender(bot**2, bot, bot % 7) for bot in range(20)]
    return ladder_tables(field, 4, 20, seed=1)


SCHEDULES = {
    "round robin": lambda: round_robin(22, 4, seed=1),
    "gauntlet": lambda: gauntlet(22, 3, 5, seed=1),
    "swiss": swiss,
    "ladder": ladder,
}


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("round robin", "f5868a5dd32e"),
        ("gauntlet", "e33749ff47d7"),
        ("swiss", "fff1b520851e"),
        ("ladder", "aedf2253e9e5"),
    ],
)
def test_the_tables_never_change(name, digest):
    assert sha256(repr(SCHEDULES[name]()).encode()).hexdigest()[:12] == digest
