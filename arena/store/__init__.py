"""Everything that lasts, in one SQLite file. docs/architecture.md describes the tables.

`Database` opens transactions; the functions of the other modules work inside one.
"""
