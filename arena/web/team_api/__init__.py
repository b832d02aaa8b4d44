"""The routes of the API that take a team's token. None of their answers is cached."""

from arena.web.team_api import bots, challenges, games, uploads

ROUTERS = (bots.router, games.router, challenges.router, uploads.router)
