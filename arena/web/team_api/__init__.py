"""The routes of the API for teams. All but sign-up check the team's token before they answer."""

from arena.web.team_api import analysis, bots, challenges, editor, games, tokens, uploads

ROUTERS = [each.router for each in (tokens, bots, analysis, games, challenges, uploads, editor)]
