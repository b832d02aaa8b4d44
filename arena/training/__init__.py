"""Play many games between `choose` functions in this process, for tuning and training."""

from arena.training.bundled import bundled_bot
from arena.training.games import Summary, play_games

__all__ = ["Summary", "bundled_bot", "play_games"]
