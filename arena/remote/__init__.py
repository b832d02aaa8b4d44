"""A contest's server, as an entrant's machine sees it."""
