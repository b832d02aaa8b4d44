"""What a table is, and how large it may be."""

Table = tuple[int, ...]
"""The bots at one table, by seat."""

TABLE_SIZES = range(2, 6)


def check_size(table_size: int) -> None:
    """Raise ValueError unless the game can be played at such a table."""
    if table_size not in TABLE_SIZES:
        raise ValueError(f"a table seats {TABLE_SIZES[0]} to {TABLE_SIZES[-1]}, not {table_size}")


def check_field(bots: int, table_size: int) -> None:
    """Raise ValueError unless the field fills such a table."""
    check_size(table_size)
    if bots < table_size:
        raise ValueError(f"tables of {table_size} need at least {table_size} bots, not {bots}")
