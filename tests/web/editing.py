"""What the editor asks of a server."""

from tests.driver import wait_for
from tests.web.hosting import bearer

ROUTE = "team/editor"


class Editor:
    def __init__(self, server, token):
        self.server, self.token = server, token

    def get(self, route, status=200):
        return self.server.get(f"{ROUTE}/{route}", self.token, status)

    def save(self, texts, name="otter", status=200, **fields):
        """`texts` may be the text of bot.py alone."""
        texts = texts if isinstance(texts, dict) else {"bot.py": texts}
        body, headers = {"name": name, "texts": texts, **fields}, bearer(self.token)
        response = self.server.http.post(f"api/{ROUTE}/drafts", json=body, headers=headers)
        assert response.status_code == status, response.text
        return response.json()

    def delete(self, draft, status=204):
        route = f"{ROUTE}/drafts/{draft['id']}?revision={draft['revision']}"
        self.server.call("DELETE", route, self.token, status)

    def post(self, draft, job, query, status=202):
        route = f"{ROUTE}/drafts/{draft['id']}/{job}?revision={draft['revision']}&{query}"
        return self.server.call("POST", route, self.token, status)

    def ask(self, draft, rivals=("random",), deal=1, status=202):
        query = "&".join([f"deal={deal}", *(f"rival={name}" for name in rivals)])
        return self.post(draft, "tries", query, status)

    def result(self, asked):
        def ended():
            now = self.get(f"tries/{asked['key']}")
            return now["status"] not in ("queued", "running") and now

        return wait_for(ended)

    def tried(self, texts, **options):
        return self.result(self.ask(self.save(texts), **options))

    def submit(self, draft, new="false"):
        return self.server.verdict(self.token, self.post(draft, "upload", f"new={new}"))
