"""What Python bots can import of the arena. Only here does the sandbox name Sioux's files."""

LIBRARY = {"arena.bot": "bot.py", "arena.sioux": "sioux/*.py", "arena.batch": "batch/*.py"}
"""Each module with its files."""
MAIN_MODULE = next(iter(LIBRARY))
"""The one that most bots import."""
