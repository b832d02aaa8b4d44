import random

import pytest

from arena.errors import HostError
from arena.records import Outcome
from arena.tournament import dispatch


class Scrambler:
    """A crew that reports in any order, and fails or hands back some games first."""

    def __init__(self, seed, failures):
        self._rng, self._jobs, self._failures = random.Random(seed), [], failures

    def room(self):
        return 5 - len(self._jobs)

    def send(self, jobs):
        self._jobs += jobs

    def collect(self, seconds):
        if not self._jobs:
            return []
        number, spec = self._jobs.pop(self._rng.randrange(len(self._jobs)))
        if self._rng.random() < 0.2:
            return [(number, None)]
        if self._failures.get(number):
            self._failures[number] -= 1
            return [(number, HostError("It broke."))]
        return [(number, Outcome((), (), (), sandbox=f"played {spec}"))]


@pytest.mark.parametrize("seed", range(20))
def test_each_game_comes_back_once_and_in_order(seed):
    batches = dispatch.play(Scrambler(seed, {3: 2, 17: 1, 49: 2}), range(50))
    played = [(spec, outcome.sandbox) for batch in batches for spec, outcome in batch]
    assert played == [(number, f"played {number}") for number in range(50)]


def test_the_third_failure_stops_the_run_without_a_gap():
    played = []
    with pytest.raises(HostError, match=r"failed 3 times.*It broke"):
        for batch in dispatch.play(Scrambler(0, {30: 3}), range(50)):
            played += [spec for spec, _ in batch]
    assert played == list(range(len(played)))
    assert 0 < len(played) <= 30


def test_a_slow_game_bounds_what_piles_up_behind_it():
    class Stuck:
        def __init__(self):
            self.sent, self._jobs, self._waits = 0, [], 0

        def room(self):
            return 100

        def send(self, jobs):
            self.sent += len(jobs)
            self._jobs = [number for number, _ in jobs if number]

        def collect(self, seconds):
            self._waits += 1
            done = self._jobs if self._waits < 100 else [0]
            return [(number, Outcome((), (), ())) for number in done]

    crew = Stuck()
    assert len(next(dispatch.play(crew, range(10**9)))) == crew.sent == 2000
