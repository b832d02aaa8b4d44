"""Drive the arena through a season, by its commands and routes alone."""

from contextlib import contextmanager
from pathlib import Path
from unittest.mock import ANY, patch

from sqlalchemy import event

from arena.store import games
from tests.driver import QUICK, Arena, write_bot
from tests.season.model import BOTS_A_TEAM, BROKEN
from tests.web.hosting import Server

DONE, REFUSED, INTERRUPTED = 0, 2, 130

# A folder with open actions, which is ranked by points.
OTHER_GAME = """
from arena.game import Game, State
from prize import PRIZE


class Guess(State):
    def __init__(self, seats, target, chance):
        self.won, self.left, self.chance = [0] * seats, target, chance

    def choices(self):
        return [("1", "2", "3")] * len(self.won)

    def accept(self, seat, action):
        if action not in (1, 2, 3, "1", "2", "3"):
            raise ValueError("guess from 1 to 3")
        return str(action)

    def step(self, actions):
        die, self.left = str(1 + self.chance.below(3)), self.left - 1
        self.won = [won + (PRIZE if a == die else -1) for won, a in zip(self.won, actions)]
        self.over = not self.left

    def view(self, seat):
        return {"won": self.won}

    def points(self):
        return self.won


class Dice(Game):
    name, defaults = "dice", {"target": 6}
    open_actions, ranked_by, lowest_points = True, "points", -6

    def seat_counts(self, rules):
        return range(2, 6)

    def start(self, seats, rules, chance):
        return Guess(seats, rules["target"], chance)
"""
OTHER_BOT = """import json, random, sys
for request in map(json.loads, sys.stdin):
    if request["type"] == "start":
        random.seed(request["seed"])
    if "legal" in request:
        action = random.randint(1, 3) if request["id"] else "ready"
        print(json.dumps({"id": request["id"], "action": action}), flush=True)
"""


def status(allowed):
    return DONE if allowed else REFUSED


def moment(year):
    return f"{year}-06-01T00:00Z"


@contextmanager
def stopping_after(most):
    """As Ctrl-C would, once `most` more games are stored and there is another."""
    record, room = games.record, most

    def interrupt(*_):
        raise KeyboardInterrupt

    def record_some(session, run_id, batch):
        nonlocal room
        if not room:
            interrupt()
        if len(batch) > room:
            del batch[room:]
            # This batch may be the last, and then no later call would stop the run from finishing.
            event.listen(session, "after_commit", interrupt, once=True)
        room -= len(batch)
        return record(session, run_id, batch)

    with patch.object(games, "record", record if most is None else record_some):
        yield


class Product:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.arena = Arena(self.folder / "results")
        self.server = None
        self._tokens = {}
        self.game = self.folder / "dice"
        """If it is there, it is played in place of Sioux."""

    def write_game(self, prize, remark=""):
        self.game.mkdir(exist_ok=True)
        (self.game / "game.py").write_text(OTHER_GAME)
        (self.game / "prize.py").write_text(f"PRIZE = {prize}  # {remark}")

    def write(self, bot, files, place="work"):
        """The folder of a bot whose content differs with its name and with the word `files`."""
        body = "return (" if files == BROKEN else "return turn.rng.choice(turn.legal)"
        folder = write_bot(self.folder / place / bot, body, f"{bot} {files}")
        if self.game.exists() and files != BROKEN:
            Path(folder, "bot.py").write_text(f"{OTHER_BOT}# {bot} {files}")
        return folder

    def rule(self, *words, allowed):
        """Make a ruling, or undo one. Without a reason it must always be refused."""
        self.arena(*words, status=REFUSED)
        self.arena(*words, "--reason", "Agreed", status=status(allowed))

    def play(self, *words, stop_after):
        """Whether it played to the end."""
        with stopping_after(stop_after):
            ran = self.arena(*words, status=ANY)
        assert ran.status == DONE or (ran.status == INTERRUPTED and stop_after is not None), ran
        return ran.status == DONE

    def games(self):
        return {game["id"]: game for game in self.arena.json("games", "--limit", 10_000)}

    def roster(self, teams):
        """Its path. `teams` has each person's, which may be empty."""
        lines = (f"id-{person},{person},{team}\n" for person, team in teams.items())
        (path := self.folder / "roster.csv").write_text("".join(["ID,Name,Team\n", *lines]))
        return path

    def take_in(self, download, *flags):
        for person, files in download.items():
            self.write(person, files, "download")
        rows = self.arena.json("import", self.folder / "download", *flags, *QUICK)
        return {row["name"]: row["verdict"] for row in rows}

    def serve(self, deadline):
        """The server. It starts only when it is needed, as that takes seconds."""
        if not self.server:
            flags = ["--bots-per-team", BOTS_A_TEAM, "--uploads-per-hour", 1000]
            flags += ["--deadline", moment(deadline)] if deadline else []
            self.server = Server(self.arena, *flags)
        return self.server

    def apply(self, season, deadline, move_ms=1000, allowed=True):
        text = f"season = '{season}'\ntable_size = 2\nlimits.move_ms = {move_ms}\n"
        text += f"deadline = {moment(deadline)}" if deadline else ""
        self.arena.apply(text, status=status(allowed))

    def forget_token(self, team):
        self._tokens.pop(team, None)

    def token(self, team):
        if team not in self._tokens:
            self._tokens[team] = self.arena.json("team", "add", team)["token"]
        return self._tokens[team]

    def stop_serving(self):
        server, self.server = self.server, None
        try:
            if server:
                server.stop()
        finally:
            self.arena.stop_all()
