"""The routes of the API that take a team's token. None answers before it has checked the token."""

from arena.web.team_api import analysis, bots, challenges, games, uploads

ROUTERS = (bots.router, analysis.router, games.router, challenges.router, uploads.router)
