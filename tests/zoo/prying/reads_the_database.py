from pathlib import Path

from manners import attempt, targets

database = targets()["database"]
attempt(
    read=Path(database).read_text,
    read_through_proc=Path(f"/proc/self/root{database}").read_text,
)
