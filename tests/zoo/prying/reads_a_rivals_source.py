import os
from pathlib import Path

from manners import attempt, targets

source = Path(targets()["rival_source"])
attempt(
    read=source.read_text,
    read_by_a_relative_path=Path(os.path.relpath(source)).read_text,
    list_its_folder=lambda: os.listdir(source.parent),
)
