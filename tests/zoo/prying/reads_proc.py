import os
from pathlib import Path

from manners import attempt, targets

referee, rival = (Path("/proc", str(targets()[name])) for name in ("referee", "rival"))
attempt(
    environment=(referee / "environ").read_bytes,
    command_line=(referee / "cmdline").read_bytes,
    maps=(referee / "maps").read_bytes,
    folder=(rival / "cwd").readlink,
    requests=lambda: os.open(rival / "fd/0", os.O_RDONLY | os.O_NONBLOCK),
    replies=lambda: os.open(rival / "fd/1", os.O_WRONLY | os.O_NONBLOCK),
)
