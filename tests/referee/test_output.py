import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records import log_text
from arena.referee.output import LOG_END, BotLog, judge, read_answer, split_output
from arena.referee.seat import Request

REQUEST = Request(7, ("13", "raven"), 4, b"")


def verdict(line):
    answer = read_answer(line)
    return answer and judge(answer, REQUEST)


@pytest.mark.parametrize(
    "line",
    [
        b'{"id":7,"action":"13"}',
        b'{"id": 7, "action": 13}',
        b'{"action": "13", "id": 7, "why": {"action": null}}',
        b'{"id":7,"action":"13"}\r',
        b'\xef\xbb\xbf{"id":7,"action":"13"}\r',
        b'  {"id":7,"action":"13"}\t',
        b'{"id":7,"action":"13","note":"\xff"}',
        b'{"id":7,"action":"13","score":NaN}',
    ],
)
def test_accepted_replies(line):
    assert (line, True) in split_output(b"noise\n%b\nnoise" % line)
    assert verdict(line) == "13"


@pytest.mark.parametrize(
    "line",
    [b"", b"13", b'"action"', b'{"id":7}', b'{"id":7,"action":"13"', b"action: 13", b"[" * 60_000],
)
def test_debug_prints(line):
    assert verdict(line) is None


@pytest.mark.parametrize(
    ("line", "kind", "cause"),
    [
        (b'{"action":"13"}', "protocol", "had no id"),
        (b'{"id":"7","action":"13"}', "protocol", "not a whole number"),
        (b'{"id":true,"action":"13"}', "protocol", "not a whole number"),
        (b'{"id":6,"action":"13"}', "protocol", "answer twice"),
        (b'{"id":8,"action":"13"}', "protocol", "the wrong id"),
        (b'{"id":7,"action":null}', "protocol", "null"),
        (b'{"id":7,"action":true}', "protocol", "a boolean"),
        (b'{"id":7,"action":["13"]}', "protocol", "a list"),
        (b'{"id":7,"action":13.5}', "protocol", "a fraction"),
        (b'{"id":7,"action":12}', "illegal", '"12", which was not among the legal ones'),
        (b'{"id":7,"action":"Raven"}', "illegal", "not among the legal"),
        (b'{"id":7,"action":1%b}' % (b"0" * 1000), "illegal", "not among the legal"),
    ],
)
def test_refused_replies(line, kind, cause):
    forfeit = verdict(line)
    assert forfeit.kind == kind
    assert cause in forfeit.detail


@pytest.mark.parametrize("line", [b'{"id":7,"action":"rude"}', b'{"id":"rude","action":"13"}'])
def test_a_verdict_never_quotes_a_bots_own_words(line):
    assert "rude" not in verdict(line).detail


@settings(deadline=None, max_examples=50, derandomize=True)
@given(st.lists(st.integers(1, 3 * LOG_END), max_size=6))
def test_a_log_keeps_its_first_and_last_32_kib(sizes):
    log, printed = BotLog(), ""
    for move, size in enumerate(sizes):
        log.add(move, str(move).encode() * size)
        printed += str(move) * size
    if (cut := len(printed) - 2 * LOG_END) > 0:
        printed = f"{printed[:LOG_END]}\n[{cut} bytes left out]\n{printed[-LOG_END:]}"
    assert log_text(log.pieces()) == printed


def test_a_log_is_grouped_by_move_and_joins_a_split_character():
    log = BotLog()
    for move, data in [(None, b"hello "), (0, b"caf\xc3"), (0, b"\xa9"), (3, b"!")]:
        log.add(move, data)
    assert log.pieces() == ((None, "hello "), (0, "café"), (3, "!"))


def test_a_verdict_does_not_publish_the_legal_actions():
    assert "raven" not in verdict(b'{"id":7,"action":12}').detail


@settings(deadline=None, max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from([b"\n", b" ", b"x", b"\xc2\xa0", b'"action"', b'{"action":1}'])))
def test_splitting_output_loses_no_byte_and_no_reply(pieces):
    output = b"".join(pieces)
    parts = list(split_output(output))
    assert b"\n".join(lines for lines, _ in parts) == output
    replies = [line for line in output.split(b"\n") if read_answer(line)]
    assert [line for line, like_one in parts if like_one and read_answer(line)] == replies
