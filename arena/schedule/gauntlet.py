"""One challenger against all the others."""

from math import ceil

from arena.errors import InputError, suggest
from arena.schedule.declaration import Field, Schedule
from arena.schedule.draws import Draws
from arena.schedule.stage import Stage
from arena.schedule.tables import Pairing, Table


class Gauntlet(Schedule):
    name = "gauntlet"
    keys = ("challenger",)

    def checked(self, stage: Stage, field: Field) -> Stage:
        filled = super().checked(stage, field)
        if not stage.challenger:
            raise InputError("--schedule gauntlet and --challenger BOT go together. Give both.")
        if stage.challenger not in field.names:
            advice = suggest(stage.challenger, field.names) or " Add it to the field."
            raise InputError(f"The challenger '{stage.challenger}' is not in the field.{advice}")
        return filled

    def tables_a_round(self, stage: Stage, field: Field) -> int:
        return ceil((len(field.names) - 1) / (stage.table_size - 1))

    def tables_each(self, stage: Stage, field: Field) -> float:
        """The challenger's, as it is the one being judged."""
        return (stage.rounds or 1) * self.tables_a_round(stage, field)

    def pair(self, stage: Stage, field: Field, seed: int) -> Pairing:
        bots = len(field.names)
        if stage.challenger not in field.names:
            return Pairing([], list(range(bots)))
        challenger = field.names.index(stage.challenger)
        return Pairing(gauntlet(bots, challenger, min(stage.table_size, bots), seed), [])


def gauntlet(bots: int, challenger: int, table_size: int, seed: int) -> list[Table]:
    """The fewest full tables at which the challenger meets every other bot."""
    draws = Draws(seed)
    rivals = draws.shuffled(bot for bot in range(bots) if bot != challenger)
    seats = table_size - 1
    # The first rivals play again if the last table needs filling.
    queue = rivals + rivals[: -len(rivals) % seats]
    return [
        tuple(draws.shuffled([challenger, *queue[start : start + seats]]))
        for start in range(0, len(queue), seats)
    ]
