"""Fill a results folder far faster than bots could play, through the store's ordinary code.

The games are real ones between random players, refereed in this process. Each is stored many
times, at different tables, where stronger bots tend to get its better seats.
"""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arena.records import Limits, Outcome, Played, Player, Slot
from arena.referee.game import referee
from arena.referee.seat import Request
from arena.sioux import Rules
from arena.store import bots as stored_bots
from arena.store import games as stored_games
from arena.store import runs
from arena.store.database import Database
from arena.store.tables import Round
from arena.submissions.submission import bundled, from_upload
from arena.tournament import director
from arena.tournament.stages import Stage
from arena.tournament.terms import Terms

SEATS = 4
TERMS = Terms("synthetic", Rules(), Limits())


class RandomSeat:
    def __init__(self, rng: random.Random) -> None:
        self._rng, self._left = rng, TERMS.limits.game_ms

    def time_left_ms(self) -> int:
        self._left -= self._rng.randrange(30)  # A bot that thinks, whose clock takes more space.
        return self._left

    def ask(self, request: Request) -> None:
        self._legal = request.legal

    def answer(self) -> str:
        return self._rng.choice(self._legal)

    def finish(self, line: bytes, moves: int) -> None:
        pass


def fill(folder: Path, games: int, bots: int) -> None:
    """Add a finished tournament of `games` four-seat games among `bots` playable bots."""
    database, rng = Database(folder), random.Random(games)
    source = bundled("random").files["bot.py"]
    rounds = -(-games // (bots // SEATS))
    with database.writing() as session:
        entries = [from_upload(f"bot-{n}.py", source + b"# %d\n" % n) for n in range(bots)]
        field = [stored_bots.add(session, entry) for entry in entries]
        stages = [Stage(rounds=rounds).model_dump()]
        run = director.new_run("tournament", TERMS, stages=stages, planned=games)
        runs.start(session, run, field)
    players, paired = [each.player for each in field], list[Round]()
    stream = islice(_games(run.id, players, rng, paired), games)
    while batch := list(islice(stream, 5000)):
        with database.writing() as session:
            session.add_all(paired)
            stored_games.record(session, run.id, batch)
        paired.clear()
    director.finish(database, run)
    database.close()


def _games(
    run_id: int, players: list[Player], rng: random.Random, paired: list[Round]
) -> Iterator[Played]:
    outcomes = [_outcome(rng) for _ in range(min(500, 4 * len(players)))]
    strength = {player: random.Random(player.name).gauss(0, 1) for player in players}
    for number in range(1, 1 << 30):
        order, tables, played = rng.sample(players, len(players)), [], []
        while len(order) >= SEATS:
            table = [order.pop() for _ in range(SEATS)]
            table.sort(key=lambda player: -strength[player] - rng.gauss(0, 2))
            outcome = rng.choice(outcomes)
            best_first = sorted(range(SEATS), key=lambda seat: outcome.seats[seat].place)
            seated = [table[best_first.index(seat)] for seat in range(SEATS)]
            tables.append([player.id for player in seated])
            played.append((TERMS.spec(Slot(number, len(tables), 1), seated), outcome))
        byes = [player.id for player in order]
        paired.append(Round(run_id=run_id, number=number, stage=0, byes=byes, tables=tables))
        yield from played


def _outcome(rng: random.Random) -> Outcome:
    outcome = referee([RandomSeat(rng) for _ in range(SEATS)], b"", TERMS.rules, TERMS.limits)
    seats = [seat._replace(cpu_ms=900, slowest_ms=30, peak_kib=11_000) for seat in outcome.seats]
    return outcome._replace(seats=tuple(seats), sandbox="landlock")
