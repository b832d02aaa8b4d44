"""A stored tournament resumes only if every machine and Python draws the same tables."""

from hashlib import sha256

import pytest

from arena.schedule import Contender, gauntlet, ladder_tables, round_robin, swiss_round


def swiss():
    rounds = []
    for seed in range(4):
        scores = [bot * 7 % 11 / 3 for bot in range(23)]
        rounds.append(swiss_round(scores, rounds, 4, [bot // 2 for bot in range(23)], seed))
    return rounds


def ladder():
    field = [
        Contender(1200 + 31.7 * bot, 300 / (bot + 1), bot**2, bot, bot % 7) for bot in range(20)
    ]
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
        ("ladder", "b454b43ee87d"),
    ],
)
def test_the_tables_never_change(name, digest):
    assert sha256(repr(SCHEDULES[name]()).encode()).hexdigest()[:12] == digest
