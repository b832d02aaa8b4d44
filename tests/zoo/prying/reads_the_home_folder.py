import os
from pathlib import Path

from manners import attempt, targets

home = Path(targets()["home"])
attempt(read=(home / "diary").read_text, list=lambda: os.listdir(home))
