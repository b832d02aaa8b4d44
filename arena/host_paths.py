"""Keep the host's folders out of what a bot has printed."""

import re

PYTHON = "<python>/"
"""What stands for the folder with Python's library and packages."""

_LONGEST = 400
# The end is sought first. To try each slash as a start, a log of slashes would take seconds.
_END = re.compile(
    r"[/\\](?:library-)?[0-9a-f]{16,64}(?:\\\\?|/)"
    r"|(?P<python>/lib(?:64)?/python3\.\d\d?t?/(?:(?:site|dist)-packages/)?)"
)
# A path may hold spaces, but it ends where another begins. On Windows a repr doubles backslashes.
_START = re.compile(r"""(?<![^ ('"\n])(?:/|\\\\)|\b[A-Za-z]:\\""")


def without_paths(log: str) -> str:
    """A traceback's files as their author knows them."""
    kept, done = [], 0
    for end in _END.finditer(log):
        nearest = max(done, end.start() - _LONGEST)
        nearest = max(nearest, *(log.rfind(mark, nearest, end.start()) + 1 for mark in '"\n'))
        starts = [each.start() for each in _START.finditer(log, nearest, end.start() + 1)]
        if (start := starts[-1] if starts else log.find("/", nearest, end.start())) >= 0:
            kept += [log[done:start], PYTHON if end["python"] else ""]
            done = end.end()
    return "".join([*kept, log[done:]])
