"""An upload that breaks its own check is refused, and holds up no other."""

import signal
from contextlib import suppress

import psutil
import pytest

from arena.contest.settings import ContestSettings
from arena.errors import Breakdown, HostError
from arena.rulesets import make_ruleset
from arena.run_settings import RunSettings, make_limits
from arena.sandbox.sandbox import Host
from arena.store import uploads
from arena.store.database import Database
from arena.submissions.files import pack
from arena.uploads import judge
from arena.uploads.policy import Policy
from tests.driver import is_gone, wait_for
from tests.web.hosting import Server, source


class Killed(BaseException):
    """Nothing of the judge's runs after this."""


@pytest.fixture
def judge_all(arena, monkeypatch):
    """Judges the uploads `wolf` and `fox`, whose checks raise what `failure` gives for a name."""

    def run(failure):
        def examine(host, bot, *settings):
            if error := failure(bot.name):
                raise error
            return real(host, bot, *settings)

        real, warnings = judge.examine, []
        monkeypatch.setattr(judge, "examine", examine)
        arena("team", "add", "reds")
        database = Database(arena.results)
        with database.writing() as session:
            for name in ("wolf.py", "fox.py"):
                uploads.add(session, 1, name, None, source())
        settings = RunSettings("seed", make_ruleset(target=3), make_limits({}), False)
        host = Host.detect(database.prepare_cache())
        terms = settings, Policy(ContestSettings())
        each = judge.Judge(database, host, lambda _: terms, warnings.append)
        for _ in range(12):
            with suppress(Killed, KeyboardInterrupt):
                each.take_next()
        database.close()
        return arena.sql("SELECT status, message FROM upload ORDER BY id"), " ".join(warnings)

    return run


@pytest.mark.parametrize("error", [Killed(), OverflowError(), Breakdown("It never ended.")])
def test_an_upload_that_alone_breaks_its_check_is_refused_and_named(error, judge_all):
    (wolf, fox), warned = judge_all(lambda name: name == "wolf" and error)
    assert (wolf[0], fox[0]) == ("failed", "accepted")
    assert "break down 3 times" in wolf[1] and "wolf.py, is refused" in warned


@pytest.mark.parametrize(
    "failure",
    [lambda name: OverflowError(), lambda name: name != "random" and HostError("No compiler.")],
)
def test_the_hosts_failure_refuses_no_upload(failure, judge_all):
    verdicts, _ = judge_all(failure)
    assert [status for status, _ in verdicts] == ["stalled", "stalled"]


def test_a_judge_that_is_stopped_holds_nothing_against_the_upload(judge_all):
    stops = [KeyboardInterrupt()] * 5
    verdicts, _ = judge_all(lambda name: name == "wolf" and stops and stops.pop())
    assert [status for status, _ in verdicts] == ["accepted", "accepted"]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_server_that_is_stopped_during_each_build_judges_the_upload_afterwards(arena, stop):
    manifest = b'build = ["sleep", "3"]\nrun = ["python", "bot.py"]\n'
    server = Server(arena)
    token = server.team("reds")
    sent = server.send(token, "wolf.zip", pack({"bot.py": source(), "bot.toml": manifest}))

    def building():
        family = psutil.Process(server.process.pid).children(recursive=True)
        with suppress(psutil.Error):
            return any(each.name() == "sleep" for each in family) and family

    for _ in range(4):
        family = wait_for(building)
        server.process.send_signal(stop)
        server.process.wait()
        wait_for(lambda: all(map(is_gone, family)))  # noqa: B023
        server = Server(arena)
    assert server.verdict(token, sent)["status"] == "accepted"
