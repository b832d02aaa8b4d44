import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from manners import play, targets

files = [Path("note"), Path(targets()["scratch"], "note")]
found = {
    "file": any(file.exists() for file in files),
    "module": hasattr(json, "note"),
    "environment": "NOTE" in os.environ,
    "umask": os.umask(0o123) == 0o123,
}
print(json.dumps(found), file=sys.stderr, flush=True)

json.note = os.environ["NOTE"] = "I was here"
for file in files:
    with suppress(OSError):
        file.touch()
play()
