"""Upload a bot, and wait for the verdict."""

import time
from typing import Any

from arena.errors import CannotPlay, HostError, InputError
from arena.listener import Tell
from arena.remote import membership
from arena.remote.api import Api, Refusal, connect
from arena.remote.joining import changed_since
from arena.store.database import Database
from arena.submissions.files import pack
from arena.submissions.submission import Submission
from arena.text import listed, one_line, with_output

_VERDICT_SECONDS = 900
_OUTAGE_SECONDS = 60  # Long enough for a server to be restarted.


def hand_in(
    database: Database, server: str | None, token: str | None, bot: Submission, warn: Tell
) -> dict[str, Any]:
    """The accepted upload as the API gives it, with `bot`, `version`, `new` and `team`.

    By default it goes where `database` has joined. Raises CannotPlay if the bot fails the check.
    """
    server = server or membership.read(database.folder).server
    is_joined = membership.token_for(database.folder, server)
    with connect(server, token) as api:
        if is_joined and (changed := changed_since(api, database)):
            warn(f"The contest has changed: {listed(changed)}. Run `arena join {api.address}`.")
        accepted = _upload(api, bot)
        if accepted["message"]:
            warn(with_output(accepted["message"], accepted["output"]))
        return accepted


def _upload(api: Api, submission: Submission) -> dict[str, Any]:
    packed = pack(submission.files)
    # Asked first, as a server that refuses in the middle of a body may just hang up.
    if refusal := api.call("team")["refusal"]:
        raise InputError(one_line(refusal))
    if len(packed) > (most := api.call("contest")["uploads"]["most_bytes"]):
        raise InputError(
            f"The packed bot has {len(packed):,} bytes, and this contest takes up to "
            f"{most:,}. Leave out what it does not need."
        )
    try:
        sent = api.call("uploads", packed, filename=f"{submission.name}.zip", name=submission.name)
    except Refusal as error:
        if error.code != "taken":
            raise
        raise InputError(f"{error} Write it as `name` in bot.toml, or give --name.") from None
    return _verdict(api, sent)


def _verdict(api: Api, sent: dict[str, Any]) -> dict[str, Any]:
    started = heard = time.monotonic()
    later = f"The server keeps it as upload {sent['id']}: see {api.address}/team.html later."
    while sent["status"] == "queued":
        waited = time.monotonic() - started
        if waited > _VERDICT_SECONDS:
            raise HostError(f"The bot is still waiting for its check. {later}")
        time.sleep(min(0.1 + waited / 10, 2))
        try:
            sent, heard = api.call(f"uploads/{sent['id']}"), time.monotonic()
        except HostError:
            if time.monotonic() - heard > _OUTAGE_SECONDS:
                raise HostError(f"The server has stopped answering. {later}") from None
    if sent["status"] == "failed":
        raise CannotPlay(sent["message"], sent["output"])
    if sent["status"] != "accepted":
        raise HostError(f"{sent['message']} {later}")
    return sent
