"""`arena serve`: the server, with the judge, the tries, the ladder and the backups beside it."""

from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from arena.errors import InputError
from arena.listener import Tell
from arena.run_settings import is_guessable
from arena.store import backups, contest, locks, trials, uploads
from arena.store.database import Database
from arena.tournament import ladder
from arena.uploads import judge, trying
from arena.web import server
from arena.web.background import Pulse, Work, background
from arena.web.flags import ServerFlags
from arena.workers.venue import Machine


class Address(NamedTuple):
    host: str
    port: int


def serve(
    machine: Machine,
    flags: ServerFlags,
    address: Address,
    rotation: backups.Rotation | None,
    announce: Tell,
) -> None:
    """Until interrupted. `announce` is given the address."""
    database = machine.database
    if rotation:
        rotation.prepare(database)
    if flags.ladder and is_guessable(flags.seed):
        machine.listener.warn(
            "A bot could guess so short a --seed, and foresee its rivals' random numbers."
        )
    with database.reading() as session:
        flags.for_ladder(session)  # It checks the table size.
        if reason := flags.for_uploads(session)[1].why_closed(session):
            machine.listener.note(reason)
        is_left = bool(uploads.waiting(session)) and not machine.no_sandbox
    # What came in time is judged even when no more is taken, unless another server does so.
    is_judged = locks.is_held(database.cache, locks.keeper_of(uploads.JUDGE))
    judges = not flags.closed or (is_left and not is_judged)
    with server.listen(*address) as listener, ExitStack() as stack:
        pulses: dict[str, Pulse] = {}

        def start(title: str, busy: str, work: Work) -> None:
            pulses[title] = stack.enter_context(background(title, busy, database, work))

        if flags.ladder or judges:
            host = machine.host()
        if flags.ladder or judges or rotation:
            # The folder now remembers the game, for the work beside the server.
            with database.writing() as session:
                if judges and not is_judged:  # Whatever ended the last server, no upload did.
                    uploads.forget_tries(session)
        if judges:
            judging = partial(judge.judge_uploads, host=host, terms=flags.for_uploads)
            start(uploads.JUDGE, judge.BUSY, judging)
        if not flags.closed:
            trier = partial(trying.play_tries, host=host, terms=flags.for_uploads)
            start(trials.LOCK, trying.BUSY, trier)
        if flags.ladder:
            playing = partial(ladder.run_ladder, host=host, setup_in=flags.for_ladder)
            start(ladder.LOCK, ladder.BUSY, playing)
        if rotation:
            start(backups.LOCK, backups.BUSY, partial(backups.keep_backing_up, rotation=rotation))
        _remember(database, flags)
        announce(server.address_of(listener))
        server.run(listener, database, flags, pulses)


def _remember(database: Database, flags: ServerFlags) -> None:
    """A server that only shows the results, perhaps beside another, makes nothing forgotten."""
    with database.reading() as session:
        last = contest.last_server(session)
    only_shows = flags.closed and not flags.ladder
    now = {**(last if only_shows else {}), **flags.overrides}
    if now != last and database.path.exists():
        with suppress(InputError), database.writing() as session:  # The folder may be read-only.
            contest.set_last_server(session, now)
