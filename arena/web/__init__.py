"""The contest's pages, as a static site or from a server, and the server's API and uploads.

Only `server`, `api`, `team_api`, `description` and `failures` need the extra `web`.
"""
