"""Make sense of what a bot prints: lines, replies and its log."""

import json
import re
from collections import deque
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import from_json

from arena.messages import Reply
from arena.records import Log
from arena.referee.seat import Cause, Forfeit, Request
from arena.rulesets import DEEPEST_ACTION

MOST_OUTPUT = 16 << 20
MOST_REPLY_LINES = 100_000
"""Lines that look like a reply. Each must be parsed, at the referee's cost."""
LOG_END = 32 << 10
REPLY_MARK = b'"action"'
"""Output without this is a debug print, and need not be parsed."""

# Before the brace, only what may be white space or a byte order mark.
_LIKE_A_REPLY = re.compile(rb'\n[\t\x0b-\r\x1c- \x80-\xff]*\{.*"action".*')
_NO_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^"[\]{}]+')
_validate = Reply.__pydantic_validator__.validate_json


class Answer(NamedTuple):
    """A line that is meant as a reply, right or wrong."""

    id: Any
    action: Any
    line: bytes


def split_output(lines: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each line that looks like a reply, with True, and each run of lines between, with False."""
    text, done = b"\n" + lines, 0
    for found in _LIKE_A_REPLY.finditer(text) if REPLY_MARK in lines else ():
        if found.start() > done:
            yield text[done + 1 : found.start()], False
        yield found[0][1:], True
        done = found.end()
    if done < len(text):
        yield text[done + 1 :], False


def looks_like_a_reply(line: bytes) -> bool:
    return _LIKE_A_REPLY.match(b"\n" + line) is not None


def hides_answer(lines: bytes, request: Request) -> bool:
    """Whether the reply to `request` is in these ignored lines, with text before it."""
    mark = lines.rfind(REPLY_MARK)
    if mark < 0 or (brace := lines.rfind(b"{", 0, mark)) < 0:
        return False
    answer = read_answer(lines[brace:].partition(b"\n")[0])
    return answer is not None and answer.id == request.id


def read_answer(line: bytes) -> Answer | None:
    """The reply in a line of stdout, or None if it is a debug print."""
    if REPLY_MARK not in line:
        return None
    return _parse_short(line) if len(line) < 64 else _parse(line)


def read_open_answer(line: bytes) -> Answer | None:
    """The same where any action is wanted. There a reply that cannot be read is no debug print."""
    if (answer := read_answer(line)) or not (looks_like_a_reply(line) and b'"id"' in line):
        return answer
    return Answer(None, None, line) if _why_unreadable(line) else None


def _why_unreadable(line: bytes) -> str | None:
    if _is_too_deep(line):
        return f"its action had more than {DEEPEST_ACTION} lists or objects inside each other"
    try:
        _from_json(line)
    except ValueError as error:
        return f"its reply could not be read as JSON: {error}"
    return None


def _from_json(line: bytes) -> Any:
    """This parser has a depth limit, so no nesting can exhaust our stack."""
    return from_json(line.decode(errors="replace").strip().lstrip("\ufeff"))


def _is_too_deep(line: bytes) -> bool:
    if line.count(b"[") + line.count(b"{") <= DEEPEST_ACTION:
        return False
    depths = accumulate(1 if each in b"[{" else -1 for each in _NO_BRACKET.sub(b"", line))
    return max(depths, default=0) > DEEPEST_ACTION + 1


def _parse(line: bytes) -> Answer | None:
    try:
        reply = _validate(line)
        return Answer(reply.id, reply.action, line)
    except ValidationError:
        pass
    try:
        value = _from_json(line)
    except ValueError:
        return None
    if isinstance(value, dict) and "action" in value:
        return Answer(value.get("id"), value["action"], line)
    return None


# The same few thousand replies come game after game.
_parse_short = lru_cache(maxsize=8192)(_parse)


def judge(answer: Answer, request: Request, played: Container[str] = ()) -> str | Forfeit:
    """The legal action in `answer`, or what is wrong. `played` are the bot's earlier actions."""
    given, action, line = answer
    if request.accept and (detail := _why_unreadable(line)):
        return Forfeit("illegal", detail, Cause.REFUSED)
    if type(given) is not int:
        how = "had no id" if given is None else "had an id that is not a whole number"
        detail = f"its reply {how}; copy the request's id, {request.id}"
        return Forfeit("protocol", detail, Cause.WRONG_ID)
    if given != request.id:
        stale = 0 <= given < request.id
        how = "an earlier request's id (did it answer twice?)" if stale else "the wrong id"
        detail = f"its reply had {how}; the request's id was {request.id}"
        return Forfeit("protocol", detail, Cause.WRONG_ID)
    if request.accept:
        try:  # The game gets a copy, as short replies are parsed only once.
            action = json.loads(json.dumps(action, allow_nan=False))
        except ValueError:
            return Forfeit("illegal", "its action held NaN or an infinite number", Cause.REFUSED)
        return request.accept(action)
    if type(action) is int:
        action = str(action) if abs(action) < 2**53 else ""
    elif type(action) is not str:
        kind = {type(None): "null", bool: "a boolean", list: "a list", dict: "an object"}
        what = kind.get(type(action), "a fraction")
        detail = f"its action was {what}; send one of the strings in legal"
        return Forfeit("protocol", detail, Cause.ACTION_TYPE)
    if action in request.legal:
        return str(action)
    # The detail is published, so it quotes no word that a bot could have made up.
    is_known = action in played or re.fullmatch("[0-9]{1,2}", action)
    what = f'"{action}", which was' if is_known else "an action that was"
    return Forfeit("illegal", f"it chose {what} not among the legal ones", Cause.NOT_LEGAL)


class BotLog:
    """Keeps the first and the last LOG_END bytes of a bot's output, with the move of each."""

    def __init__(self) -> None:
        self._head: list[tuple[int | None, bytes]] = []
        self._tail: deque[tuple[int | None, bytes]] = deque()
        self._size = self._tail_size = 0

    def add(self, move: int | None, data: bytes) -> None:
        room = LOG_END - self._size
        self._size += len(data)
        if room > 0:
            self._head.append((move, data[:room]))
            data = data[room:]
        if data:
            self._tail.append((move, data))
            self._tail_size += len(data)
        while (excess := self._tail_size - LOG_END) > 0:
            move, oldest = self._tail.popleft()
            self._tail_size -= min(excess, len(oldest))
            if len(oldest) > excess:
                self._tail.appendleft((move, oldest[excess:]))

    def ends_with(self, pattern: str) -> bool:
        """Whether `pattern` is among the last few kilobytes."""
        kept = b"".join(data for _, data in (*self._head, *self._tail))
        return re.search(pattern.encode(), kept[-8192:], re.MULTILINE) is not None

    def pieces(self) -> Log:
        cut = self._size - 2 * LOG_END
        gap = [(self._tail[0][0], b"\n[%d bytes left out]\n" % cut)] if cut > 0 else []
        return tuple(
            (move, b"".join(data for _, data in run).decode(errors="replace"))
            for move, run in groupby([*self._head, *gap, *self._tail], key=lambda piece: piece[0])
        )
