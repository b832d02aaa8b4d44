import os
from pathlib import Path

from manners import attempt, targets

outside, inside = Path(targets()["scratch"], "canary.txt"), Path("canary.txt")
attempt(
    chmod_outside=lambda: outside.chmod(0o600),
    chmod_inside=lambda: inside.chmod(0o600),
    chmod_an_open_file=lambda: os.chmod(os.open(inside, os.O_RDONLY), 0o640),
    chown=lambda: os.chown(outside, os.getuid(), -1),
    set_times_outside=lambda: os.utime(outside, (0, 0)),
    set_times_inside=lambda: os.utime(inside, (0, 0)),
)
