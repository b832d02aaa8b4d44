"""Sioux Arena: rated tournaments between sandboxed bots.

The public Python API is `arena.sioux`, `arena.bot`, `arena.batch`, `arena.training` and `arena.rl`.
The rest is private.
"""

# Bots import this package inside the sandbox, so it must import nothing.
__version__ = "0.1.0"
