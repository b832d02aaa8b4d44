"""Sioux Arena: rated tournaments between sandboxed bots.

docs/library.md and docs/games.md describe the public Python API. The rest is private.
"""

# Bots import this package inside the sandbox, so it must import nothing.
__version__ = "0.1.0"
