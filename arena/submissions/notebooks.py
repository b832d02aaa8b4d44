"""The Python in a Jupyter notebook."""

import json
import posixpath
import re

from arena.errors import BrokenBot
from arena.submissions.files import Files, check_size, checked_name
from arena.text import decode

SUFFIX = ".ipynb"
_MOST_VALUES = 2_000_000  # Each takes about 70 bytes to read.
_WRITES_A_FILE = re.compile(r"%%(?:write)?file +(-a +)?(\S+)")
_RUNS_ITS_BODY = re.compile(r"%%(time|capture)\b")
_MAGIC = re.compile(r"^([ \t]*)(?:%time +(.*)|(%[A-Za-z]\w*(?: .*)?|![\w./].*))$", re.MULTILINE)


def sources_of(name: str, data: bytes) -> Files:
    """The files that its cells write with `%%writefile`, or else its code cells as bot.py."""
    written, script = dict[str, list[str]](), []
    for cell in _code_cells(name, data):
        first, _, body = cell.lstrip().partition("\n")
        if found := _WRITES_A_FILE.match(first):
            path = posixpath.normpath(found[2].strip("'\""))
            outside = path.startswith(("/", ".")) or "\\" in path
            path = posixpath.basename(path).lstrip(".") if outside else path
            parts = written.setdefault(path or "file", [])
            parts[len(parts) if found[1] else 0 :] = [f"{body.rstrip()}\n"]
            check_size(len(written), 0)
        elif not first.startswith("%%") or _RUNS_ITS_BODY.match(first):
            script.append(_MAGIC.sub(_plain_line, body if first.startswith("%%") else cell))
    if not any(path.endswith(".py") for path in written):
        if not "".join(script).strip():
            raise BrokenBot(f"the notebook '{name}' has no code. Save it, and hand it in again.")
        written["bot.py"] = [f"{cell.rstrip()}\n\n" for cell in script]
    return {checked_name(p): "".join(text).encode(errors="replace") for p, text in written.items()}


def _plain_line(magic: re.Match[str]) -> str:
    """IPython's own commands, such as `!pip install`, are left out."""
    indent, timed, other = magic.groups()
    return indent + (timed or (f"pass  # {other}" if indent else f"# {other}"))


def _code_cells(name: str, data: bytes) -> list[str]:
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
        raise BrokenBot(f"the notebook '{name}' is too large. Clear its outputs.")
    try:
        cells = json.loads(decode(data))["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, RecursionError, KeyError, TypeError):
        raise BrokenBot(
            f"'{name}' is not a readable notebook. Save it again from Jupyter, or as a .py file."
        ) from None
