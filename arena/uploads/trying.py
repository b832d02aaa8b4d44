"""Play the editors' tries. Nothing of one is rated, published or kept for long."""

import time
from dataclasses import replace
from threading import Thread
from typing import NoReturn

from arena.admission.entrants import Entrant, from_store, unclaimed
from arena.admission.explaining import explain, locate
from arena.errors import BrokenBot, HostError
from arena.host_paths import without_paths
from arena.listener import Beat, Tell
from arena.records import (
    GameRecord,
    GameSpec,
    Outcome,
    SeatResult,
    Slot,
    derive,
    derive_number,
    log_text,
)
from arena.referee.guarded import GuardedRunner
from arena.referee.runner import ceiling_seconds
from arena.referee.seat import Cause
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Host, Sandbox
from arena.store import bots, drafts, trials
from arena.store.database import Database
from arena.store.schema import Trial, now
from arena.store.trials import Result
from arena.submissions.builder import Builder
from arena.submissions.submission import from_upload
from arena.text import move_name, printable
from arena.uploads.judge import Terms
from arena.verdict import Verdict

BUSY = "Another server plays the tries for these results. Stop it, or add --no-uploads."
AT_ONCE = 2
"""So one slow build holds up nobody. More would take too much from the judge and the ladder."""
DRAFT = "your draft"
"""What a replay calls it. No bot can have this name."""
FAILED = "The server could not play this game, through no fault of yours. Try again."

_LOOK_SECONDS = 0.1
_PATIENCE = 1800
"""For the builds and the waits to write of one try, besides its game."""
_NO_TOOLS = (
    "The server cannot build this bot, through no fault of yours. It may lack the tools for its "
    "language. Tell the organiser."
)


class _NotBuilt(HostError):
    """The host cannot build the draft."""


def play_tries(database: Database, host: Host, terms: Terms, warn: Tell, beat: Beat) -> NoReturn:
    """Work through the queue until interrupted."""
    with database.exclusively(trials.LOCK, BUSY):
        with database.writing() as session:
            trials.fail_running(session)
        lanes = [Lane(database, host, terms, warn, number) for number in range(AT_ONCE)]
        threads = [Thread(target=lane.work, daemon=True) for lane in lanes]
        for thread in threads:
            thread.start()
        while all(thread.is_alive() for thread in threads):
            beat(min(lane.due for lane in lanes) - time.monotonic())
            time.sleep(1)
    raise HostError("A try could not be taken from the queue, or its result stored.")


class Lane:
    """Plays one try at a time."""

    def __init__(
        self, database: Database, host: Host, terms: Terms, warn: Tell, number: int
    ) -> None:
        self._database, self._terms, self._warn = database, terms, warn
        self._sandbox = Sandbox(host)
        self._for_rivals = Builder(self._sandbox)
        self._for_drafts = Builder(self._sandbox, apart=f"tries-{number}")
        self.due = time.monotonic() + _PATIENCE
        """After this, it has hung."""

    def work(self) -> NoReturn:
        while True:
            self.due = time.monotonic() + _PATIENCE
            if not self.take_next():
                time.sleep(_LOOK_SECONDS)

    def take_next(self) -> bool:
        """Play one try. Returns False if none is due."""
        with self._database.reading() as session:
            if not trials.next_due(session):
                return False
        with self._database.writing() as session:
            if not (trial := trials.next_due(session)):
                return False
            trial.status = "running"
        started, failed = time.monotonic(), False
        try:
            result = self._try(trial)
        except Exception as error:  # It may name the host's files, so only the organiser sees it.
            self._warn(f"A team's try failed: {error!s:.300}")
            result, failed = Result(_NO_TOOLS if isinstance(error, _NotBuilt) else FAILED), True
        finally:
            self._for_drafts.clear()
        with self._database.writing() as session:
            trials.finish(session, trial.id, result, time.monotonic() - started, failed)
        return True

    def _try(self, trial: Trial) -> Result:
        with self._database.reading() as session:
            settings, packed = self._terms(session)[0], drafts.packed(session, trial)
            rivals = [
                from_store(self._database, bots.with_id(session, key)) for key in trial.rivals
            ]
        # A team can ask for a deal again, but never for one that counts anywhere.
        seed = derive(settings.seed, "try", trial.team_id, trial.deal).hex()
        settings, memory_mb = (
            settings._replace(seed=seed, keep_alive=False),
            settings.limits.memory_mb,
        )
        try:
            draft = replace(unclaimed(DRAFT, from_upload("draft.zip", packed, "draft")), name=DRAFT)
            own = draft.build(self._for_drafts, memory_mb)
        except BrokenBot as error:
            problem, output = Verdict.of_error(error).for_a_page()
            return Result(problem, output, *locate(output, trial.texts, is_build=True) or ())
        except HostError as error:
            raise _NotBuilt(error) from error
        seat = derive_number(seed, "seat") % (len(rivals) + 1)
        commands = [rival.build(self._for_rivals, memory_mb) for rival in rivals]
        players = [rival.guest for rival in rivals]
        commands.insert(seat, own)
        players.insert(seat, draft.guest)
        spec = settings.spec(Slot(1, 1, 1), players)
        self.due += 2 * ceiling_seconds(spec.limits, len(players))
        outcome = self._play(spec, commands)
        terms = spec.rules, spec.limits, spec.keep_alive
        record = GameRecord(0, None, spec.slot, False, *terms, now(), spec.players, outcome)
        result = _result(record, seat, draft)
        last_words = self._at_the_fault(spec, commands, seat, outcome.seats[seat])
        found = locate(without_paths(last_words), trial.texts, is_build=False)
        return result._replace(**found._asdict()) if found else result

    def _play(self, spec: GameSpec, commands: list[Command]) -> Outcome:
        with GuardedRunner(self._sandbox) as runner:
            return runner.play(spec, commands)

    def _at_the_fault(
        self, spec: GameSpec, commands: list[Command], seat: int, ended: SeatResult
    ) -> str:
        """Output that may say where it was. Python says nothing in a loop, so it plays again."""
        own = commands[seat]
        if ended.cause == Cause.COMPUTING.name and own.python_script:
            sampler = f"{self._sandbox.python.library}/arena/launcher/sampled.py"
            commands[seat] = replace(own, argv=(own.argv[0], sampler, *own.argv[1:]))
            ended = self._play(spec, commands).seats[seat]
        elif not (ended.fault and ended.fault.kind in ("crash", "memory")):
            return ""
        return "".join(text for move, text in ended.log if ended.fault and move == ended.fault.move)


def _result(record: GameRecord, seat: int, draft: Entrant) -> Result:
    own, problem = record.outcome.seats[seat], ""
    if own.fault:
        cause, advice = explain(record, seat, draft.source.recipe, draft.files())
        kind, move, detail = own.fault
        problem = f"{cause} It forfeited at {move_name(move)} ({kind}): {detail}. {advice}".strip()
    log = without_paths(log_text(own.log))
    return Result(printable(problem), printable(log), seat=seat, game=record.to_json())
