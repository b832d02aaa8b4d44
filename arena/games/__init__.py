"""The games that come with the arena. `arena.plugins` loads them, and nothing imports them."""
