"""Foresees its rivals' cards with one small network, and judges each outcome with another.

train.py makes the networks. It and the folder `lessons` take no part in a game.
"""

from pathlib import Path

from network import load
from player import Player

from arena.bot import run

choose = Player(load(Path(__file__).with_name("weights.npz")))

if __name__ == "__main__":
    run(choose)
