"""Write a bot's files into a folder, on a system that cannot store every name."""

import re
import sys
from pathlib import Path

from arena.errors import BrokenBot
from arena.submissions.files import Files

# With a colon or a backslash, a name would lead out of the folder. The last are devices.
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\]|[. ](/|$)|(^|/)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|/|$)',
    re.IGNORECASE,
)


def write_files(folder: Path, files: Files) -> None:
    """`folder` must be new or empty."""
    for name, content in files.items():
        if sys.platform == "win32" and _NOT_ON_WINDOWS.search(name):
            raise BrokenBot(f"Windows cannot store a file called '{name[:100]}'. Rename it.")
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with open(folder / name, "xb") as file:
                file.write(content)
        except FileExistsError:
            raise BrokenBot(
                f"'{name[:100]}' and another of its files have the same name here, where capitals "
                "make no difference. Rename one."
            ) from None
