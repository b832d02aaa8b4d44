"""The game of the results in 2.sql. They hold its hash, so it is never changed."""

from arena.game import Game, State


class Guess(State):
    def __init__(self, chance):
        self.chance, self.hits, self.turn = chance, [0, 0], 0

    def choices(self):
        return [("0", "1")] * 2

    def step(self, actions):
        coin = str(self.chance.below(2))
        self.hits = [hits + (each == coin) for hits, each in zip(self.hits, actions, strict=True)]
        self.turn += 1
        self.over = self.turn == 5

    def view(self, seat):
        return {"hits": self.hits}

    def points(self):
        return self.hits


class Coins(Game):
    name = "coins"

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        return Guess(chance)
