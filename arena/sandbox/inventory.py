"""The list of what a build left, by which to tell that its folder is still whole.

It lies beside the folder, where no build can write, and marks the build as done.
"""

import json
import os
from pathlib import Path


def _path(folder: str | Path) -> Path:
    return Path(f"{folder}.done")


def write(folder: Path, stamp: str, sizes: bool) -> None:
    """`stamp` says how it was built. Without `sizes`, files may change so long as they stay."""
    files = {
        os.path.relpath(path, folder): os.lstat(path).st_size if sizes else None
        for parent, _, names in os.walk(folder)
        for path in (os.path.join(parent, name) for name in names)
    }
    _path(folder).write_text(json.dumps({"stamp": stamp, "files": files}))


def remove(folder: Path) -> None:
    _path(folder).unlink(missing_ok=True)


def is_whole(folder: str | Path, stamp: str | None = None) -> bool:
    try:
        noted = json.loads(_path(folder).read_bytes())
        found = ((os.lstat(f"{folder}/{name}"), size) for name, size in noted["files"].items())
        sized = all(size in (None, file.st_size) for file, size in found)
        return sized and stamp in (None, noted["stamp"])
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
