"""Thousands of games of Sioux in one numpy step, for training and search.

It is importable inside the sandbox, so it needs only numpy and `arena.sioux`.
"""

from arena.batch.actions import ACTIONS
from arena.batch.batch import Batch

__all__ = ["ACTIONS", "Batch"]
