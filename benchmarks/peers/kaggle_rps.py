"""Decisions a second in kaggle-environments: its lightest game, between two plain functions."""

import random
import time

from kaggle_environments import make


def agent(observation, configuration):
    return random.randrange(3)


game = make("rps", {"episodeSteps": 71})
decisions, started = 0, time.perf_counter()
while time.perf_counter() - started < 3:
    game.reset()
    decisions += 2 * (len(game.run([agent, agent])) - 1)
print(decisions / (time.perf_counter() - started))
