"""The one way in, for `submit`, an upload, `import` and a path on the command line.

Each makes an `Entrant`, whose name `check_claim` checks, and which `admit` stores. In between, the
first three have `examine` give a `Verdict`. A path is only built, since its games follow at once.
"""
