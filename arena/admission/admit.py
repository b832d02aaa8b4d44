"""Check an entrant's right to its name, try it out, and store it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sqlmodel import Session

from arena.admission.check import check_bot
from arena.admission.entrants import Entrant, from_submission
from arena.errors import BrokenBot, InputError
from arena.run_settings import RunSettings
from arena.sandbox.sandbox import Host, Sandbox
from arena.store import bots
from arena.store.bots import BotVersion, HandedIn
from arena.store.eligibility import Eligibility
from arena.store.held_game import plugin_of
from arena.submissions.builder import Builder
from arena.submissions.submission import Submission, bundled
from arena.verdict import Verdict


def check_claim(session: Session, entrant: Entrant) -> None:
    """Raise BrokenBot if storing it would take over another's name, or revive a removed team."""
    if isinstance(entrant.source, Submission):
        if entrant.team and (why := Eligibility(session).against_team(entrant.team)):
            raise BrokenBot(why, bot=entrant.word)
        try:
            bots.check_claim(session, entrant.source, entrant.claim)
        except BrokenBot as error:
            raise BrokenBot(error.problem, bot=entrant.word) from None


def check_distinct(entrants: Iterable[Entrant]) -> None:
    """Raise InputError if two share a name."""
    for one, other, *_ in grouped(entrants, lambda entrant: entrant.name.lower()):
        if one.hash == other.hash:
            raise InputError(f"'{one.word}' and '{other.word}' are the same bot. Enter it once.")
        raise InputError(
            f"'{one.word}' and '{other.word}' are both called {one.name}. Give one another name, "
            "in its bot.toml or with `arena submit PATH --name NAME`."
        )


def grouped(entrants: Iterable[Entrant], key: Callable[[Entrant], str]) -> list[list[Entrant]]:
    """The groups of two or more with the same key."""
    groups = defaultdict(list)
    for entrant in entrants:
        groups[key(entrant)].append(entrant)
    return [group for group in groups.values() if len(group) > 1]


def examine(host: Host, entrant: Entrant, settings: RunSettings) -> Verdict:
    """Build it and let it play briefly. Only a failure of the host is raised."""
    with Sandbox(host) as sandbox:
        try:
            command = entrant.build(Builder(sandbox), settings.limits.memory_mb)
        except BrokenBot as error:
            return Verdict.of_error(error)
        results = check_bot(sandbox, command, settings, short=True)
    entry = entrant.source.entry_warning if isinstance(entrant.source, Submission) else None
    warnings = [" ".join(entry)] if entry else []
    for each in results:
        if each.status == "failed":
            return Verdict(
                "would forfeit", " ".join([each.detail, *warnings]), each.advice, each.log
            )
        if each.status == "warning":
            warnings.append(f"{each.detail} {each.advice}".strip())
    return Verdict("accepted", "\n".join(warnings), output="".join(each.log for each in results))


def admit(session: Session, entrant: Entrant) -> HandedIn:
    """Store it. Its claim is checked again, as time has passed."""
    source = entrant.source
    if isinstance(source, Submission):
        return bots.add(session, source, entrant.claim)
    if entrant.team and entrant.team != source.team:
        source = bots.set_team(session, source, entrant.team)
    return HandedIn(source, new=False, replaced=None)


def admit_all(session: Session, entrants: Sequence[Entrant]) -> list[BotVersion]:
    """They are stored in an order that does not depend on the command line's."""
    ordered = sorted(entrants, key=lambda each: (each.source.code, each.name))
    stored = {each.word: admit(session, each).version for each in ordered}
    return [stored[entrant.word] for entrant in entrants]


def admit_bundled(session: Session, name: str) -> BotVersion:
    """Afresh, since a new release may have changed it."""
    submission = bundled(name, plugin_of(session).game)
    return admit(session, from_submission(session, name, submission)).version


def with_eligibility(eligibility: Eligibility, verdict: Verdict, taken: HandedIn) -> Verdict:
    """Say if it plays again, or may not play. It is stored all the same, for an appeal."""
    name, said = taken.version.player.name, [verdict.detail]
    if taken.revived:
        said.append(f"{name} is no longer retired.")
    if not (answer := eligibility.by_name(taken.version.bot_id)).plays:
        said.append(answer.why(name))
    return verdict._replace(detail="\n".join(said).strip())
