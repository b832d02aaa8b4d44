"""Who plays whom: pure functions from a field and its results to tables.

Bots are the integers from 0. The same arguments give the same tables on every machine: searches
are bounded by steps, never by the clock.
"""

from arena.schedule.cycles import exhaustive, gauntlet, round_robin, round_robin_size
from arena.schedule.ladder import Contender, ladder_tables
from arena.schedule.swiss import Round, swiss_round, swiss_sizes
from arena.schedule.tables import Table

__all__ = [
    "Contender",
    "Round",
    "Table",
    "exhaustive",
    "gauntlet",
    "ladder_tables",
    "round_robin",
    "round_robin_size",
    "swiss_round",
    "swiss_sizes",
]
