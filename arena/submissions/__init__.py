"""Take in a bot as people hand it over, tell what it is, and build it."""
