"""The small process that bots are forked from, on Linux.

It runs on the bots' interpreter, from the copy of the library that bots can read, so it imports
the standard library only. `arena.sandbox` is the other end of the line.
"""
