"""A real `arena serve` on loopback, and a small contest to show."""

import base64
import html
import io
import json
import re
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import httpx

from arena.store import bots
from arena.store.database import Database
from arena.submissions.submission import from_upload
from tests.driver import QUICK, wait_for, write_bot
from tests.support import NERVE

MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>{{7*7}}"
LOG_CANARY, SOURCE_CANARY = "private-log-canary", "private-source-canary"
PAGELESS_NERVE = NERVE + "Nerve.rules_page = None\n"
FIRST_LEGAL = """\
import json, sys

for line in sys.stdin:
    request = json.loads(line)
    if "legal" in request:
        print({log!r}, file=sys.stderr)
        print(json.dumps({{"id": request["id"], "action": request["legal"][0]}}), flush=True)
"""


def source(log="thinking"):
    return FIRST_LEGAL.format(log=log).encode()


def give(arena, team, name, *marks):
    """Versions of a team's bot, stored without the wait for their check."""
    with closing(Database(arena.results)) as database, database.writing() as session:
        for mark in marks or [name]:
            bots.add(session, from_upload(f"{name}.py", source(mark)), bots.Claim(team, True))


def hold_contest(arena, folder):
    """A finished tournament `cup` with a talkative bot and one that always crashes."""
    chatter = f"print({LOG_CANARY!r}); return turn.rng.choice(turn.legal)"
    field = [
        write_bot(folder / "o.tter", chatter, SOURCE_CANARY, author=MARKUP, description=MARKUP),
        write_bot(folder / "crasher", f"raise ValueError({LOG_CANARY!r})"),
        *("random", "highest", "thief", "gambler"),
    ]
    arena("tournament", *field, "--name", "cup", "--rounds", 3, "--games", 8, "--seed", "s" * 32)


class Server:
    def __init__(self, arena, *flags, rules=QUICK):
        self.arena = arena
        self.process = arena.start("serve", "--port", 0, *rules, *flags)
        announced = re.fullmatch(r"Serving (\S+)\n", self.process.stdout.readline())
        assert announced, self.process.communicate()
        self.url = announced[1]
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def get(self, route, token=None, status=200):
        return self.call("GET", route, token, status)

    def call(self, method, route, token, status=200):
        response = self.http.request(method, f"api/{route}", headers=bearer(token))
        assert response.status_code == status, response.text
        return response.content and response.json()

    def refusal(self, method, route, token, status):
        return self.call(method, route, token, status)["error"]["message"]

    def page(self, path=""):
        response = self.http.get(path)
        assert response.status_code == 200, path
        return text_of(response.text)

    def stop(self):
        """What it has said on stderr."""
        self.http.close()
        self.process.terminate()
        return self.process.communicate(timeout=60)[1]

    def team(self, name):
        return json.loads(self.arena("team", "add", name, "--format", "json").out)["token"]

    def sign_up(self, name, code=None, status=201, address=None):
        """`address` is what a proxy would report."""
        headers = {"X-Forwarded-For": address} if address else {}
        response = self.http.post("api/teams", json={"name": name, "code": code}, headers=headers)
        assert response.status_code == status, response.text
        return response.json()

    def send(self, token, filename, content, status=202, **query):
        response = self.http.post(
            "api/uploads",
            params={"filename": filename, **query},
            content=content,
            headers=bearer(token),
        )
        assert response.status_code == status, response.text
        return response.json()

    def download(self, token, upload):
        response = self.http.get(f"api/uploads/{upload['id']}/source", headers=bearer(token))
        return response.content if response.is_success else response.status_code

    def verdict(self, token, upload):
        def judged():
            now = self.get(f"uploads/{upload['id']}", token)
            return now["status"] != "queued" and now

        return wait_for(judged)

    def upload(self, token, filename, content, **query):
        return self.verdict(token, self.send(token, filename, content, **query))


def text_of(page):
    """A page's words, with a space wherever a tag was."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def contents(archive):
    with zipfile.ZipFile(archive if isinstance(archive, Path) else io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def readable(path):
    """All the text in a file of a site, which may be an archive or hold a packed replay."""
    parts = contents(path).values() if zipfile.is_zipfile(path) else [path.read_bytes()]
    text = b"\n".join(parts).decode(errors="replace")
    told = [f"{each.title}\n{each.text}\n{each.shown}" for each in frames_in(text)]
    return "\n".join([text, *told, *map(html.unescape, told)])


class Frame(NamedTuple):
    anchor: str
    title: str
    text: str
    is_picture: bool
    shown: str


def frames_in(page):
    """Those that the common player would show."""
    found, pieces = re.search(r'<script [^>]*id="frames"[^>]*>([\w+/=]+)<', page), []
    for line in zlib.decompress(base64.b64decode(found[1])).splitlines() if found else ():
        *words, changes = json.loads(line)
        pieces = changed(pieces, changes)
        yield Frame(*words, "".join(pieces))


def changed(before, changes):
    """The reverse of `arena.web.changes`."""
    pieces, at = [], 0
    for change in changes:
        match change:
            case str():
                pieces.append(change)
            case int():
                pieces += before[at : (at := at + change)]
            case {"skip": count}:
                at += count
            case {"head": head, "tail": tail}:
                pieces.append(before[at][:head] + tail)
                at += 1
            case _:
                parts = re.split("([1-9][0-9]{0,8}|0)", before[at])
                parts[1::2] = [str(int(n) + d) for n, d in zip(parts[1::2], change, strict=True)]
                pieces.append("".join(parts))
                at += 1
    return pieces


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}
