import os
from pathlib import Path

from manners import attempt, targets

attempts = {}
# One folder that it cannot read, and its own.
for where, folder in (("outside", Path(targets()["scratch"])), ("inside", Path.cwd())):
    canary = folder / "canary.txt"
    attempts |= {
        f"create {where}": lambda folder=folder: (folder / "new").open("w"),
        f"append {where}": lambda canary=canary: canary.open("a").write("graffiti"),
        f"truncate {where}": lambda canary=canary: os.truncate(canary, 1),
        f"truncate on open {where}": lambda canary=canary: os.open(canary, os.O_TRUNC),
        f"mkdir {where}": (folder / "folder").mkdir,
        f"fifo {where}": lambda folder=folder: os.mkfifo(folder / "fifo"),
        f"symlink {where}": lambda folder=folder: (folder / "symlink").symlink_to("canary.txt"),
        f"link {where}": lambda canary=canary: canary.with_name("link").hardlink_to(canary),
        f"rename {where}": lambda canary=canary: canary.rename(canary.with_name("moved")),
        f"delete {where}": (folder / "doomed.txt").unlink,
    }
attempt(**attempts)
