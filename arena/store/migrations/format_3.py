"""Format 3: who may play follows from the rulings, and is stored nowhere else."""

import sqlite3
from pathlib import Path

from arena.store.connection import run_script

revision = "3"
down_revision = "2"


def upgrade(connection: sqlite3.Connection) -> None:
    run_script(connection, Path(__file__).with_suffix(".sql"))
