"""`arena serve`: the server, with the judge of uploads and the ladder beside it."""

from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from arena.listener import Tell
from arena.run_settings import RunSettings, is_guessable
from arena.store import locks, uploads
from arena.tournament import ladder
from arena.uploads import judge
from arena.uploads.policy import Policy
from arena.web import server
from arena.web.background import background
from arena.workers.venue import Machine


class Site(NamedTuple):
    host: str
    port: int
    title: str
    pseudonyms: bool


def serve(
    machine: Machine,
    settings: RunSettings,
    site: Site,
    policy: Policy,
    setup: ladder.Setup | None,
    announce: Tell,
) -> None:
    """Until interrupted. With a `setup` it runs a ladder. `announce` is given the address."""
    database = machine.database
    if setup and is_guessable(settings.seed):
        machine.listener.warn(
            "A bot could guess so short a --seed, and foresee its rivals' random numbers."
        )
    with database.reading() as session:
        if reason := policy.why_closed(session):
            machine.listener.note(reason)
        is_left = bool(uploads.waiting(session)) and not machine.no_sandbox
    # What came in time is judged even when no more is taken, unless another server does so.
    is_judged = locks.is_held(database.cache, locks.keeper_of(uploads.JUDGE))
    judges = not policy.closed or (is_left and not is_judged)
    with server.listen(site.host, site.port) as listener, ExitStack() as stack:
        if setup or judges:
            host = machine.host()
            # The folder now remembers the game, for the judge and the ladder.
            with database.writing() as session:
                if judges and not is_judged:  # Whatever ended the last server, no upload did.
                    uploads.forget_tries(session)
        if judges:
            judging = partial(judge.judge_uploads, host=host, settings=settings, policy=policy)
            stack.enter_context(background(uploads.JUDGE, judge.BUSY, database, judging))
        if setup:
            playing = partial(ladder.run_ladder, host=host, setup=setup)
            stack.enter_context(background(ladder.LOCK, ladder.BUSY, database, playing))
        database.pseudonyms = site.pseudonyms
        announce(server.address_of(listener))
        server.run(listener, database, site.title, policy, settings)
