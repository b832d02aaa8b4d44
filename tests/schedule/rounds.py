from collections import Counter

from arena.schedule import swiss
from arena.schedule.declaration import History
from benchmarks.in_memory import SEATS, met


def swiss_sizes(bots, size):
    return swiss.swiss_sizes(bots, size, SEATS)


def swiss_round(scores, earlier, size, teams, seed):
    """The round after the `earlier` pairings."""
    bots, byes = range(len(scores)), Counter(bot for past in earlier for bot in past.byes)
    tables = (table for past in earlier for table in past.tables)
    history = History(scores, met(bots, tables), [byes[bot] for bot in bots])
    return swiss.swiss_round(history, size, SEATS, teams, seed)
