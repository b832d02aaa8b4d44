"""The second back end, for kernels without Landlock: a mount namespace of the same paths."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.sandbox import procfs

_ISOLATION = (
    "--unshare-user-try --unshare-pid --unshare-net --unshare-ipc --unshare-uts "
    # Root would keep its capabilities otherwise.
    "--cap-drop ALL --die-with-parent"
)


def wrap(
    bwrap: str,
    argv: Sequence[str],
    folder: str,
    readable: Sequence[str],
    writable: Sequence[str],
    empty: Sequence[str],
) -> list[str]:
    """The command line that runs `argv` with only these paths in sight, and `empty` folders."""
    links: dict[Path, str] = {}
    modes = {_follow(Path(path), links): "--ro-bind" for path in readable if path[:6] != "/proc/"}
    modes |= {_follow(Path(path), links): "--bind" for path in writable}
    mounts = [word for path in empty for word in ("--dir", str(_follow(Path(path), links)))]
    for path, mode in sorted(modes.items()):
        if path.is_relative_to("/dev"):
            mounts += ["--dev-bind", str(path), str(path)]
        elif mode == "--bind" or modes.keys().isdisjoint(path.parents):
            mounts += [mode, str(path), str(path)]
    for link, target in links.items():
        if modes.keys().isdisjoint(link.parents):
            mounts += ["--symlink", target, str(link)]
    # Runtimes find themselves through /proc/self/exe. This /proc shows the bot alone.
    sealed = ["--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/"]
    return [bwrap, *_ISOLATION.split(), *mounts, *sealed, "--chdir", folder, "--", *argv]


def inner_pid(outer: int) -> int | None:
    """The bot under bubblewrap's process `outer`, once there is one. Between them is an init."""
    for pid in procfs.session(outer):
        if pid != outer and procfs.status(pid).get("PPid", outer) != outer:
            return pid
    return None


def _follow(path: Path, links: dict[Path, str]) -> Path:
    """The real path behind `path`. The links on the way are noted, to be made again inside."""
    real = Path("/")
    for part in path.parts[1:]:
        real = real.parent if part == ".." else real / part
        if real.is_symlink():
            links[real] = os.readlink(real)
            real = _follow(real.parent / links[real], links)
    return real
