"""Tools for the people who write bots."""
