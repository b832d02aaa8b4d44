"""From a roster and a course platform's download to teams, bots and their sources."""
