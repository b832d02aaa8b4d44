"""The server behind a real nginx, set up as in the docs: with TLS, and under a sub-path."""

import socket
import ssl
import subprocess
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.driver import Arena, wait_for, write_bot
from tests.support import blocks, needs
from tests.web.browsing import click, go_to, sign_in, upload
from tests.web.hosting import Server, bearer, source

pytestmark = pytest.mark.slow

NGINX = "/usr/sbin/nginx"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def configuration(folder, port, server):
    (text,) = (text for kind, text in blocks("docs/hosting.md") if kind == "nginx")
    for documented, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/arena": str(folder),
        "location / ": "location /contest/ ",
        "http://127.0.0.1:8000/": server.url,
    }.items():
        assert documented in text
        text = text.replace(documented, ours)
    paths = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in TEMPORARY)
    alone = f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
    return f"{alone}\nhttp {{\naccess_log off;\n{paths}{text}}}\n"


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A server, with its `public` address and the `certificate` that signs for it."""
    needs(NGINX, "openssl")
    folder = tmp_path_factory.mktemp("proxy")
    arena = Arena(folder / "results")
    server = Server(arena, "--ladder", "--workers", 1)
    server.certificate = folder / "fullchain.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    subject = ("-subj", "/CN=arena", "-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run([*make.split(), *subject], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server.public = f"https://127.0.0.1:{port}/contest/"
    (folder / "nginx.conf").write_text(configuration(folder, port, server))
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: nginx.poll() is not None or is_listening(port))
            assert nginx.poll() is None
            yield server
        finally:
            nginx.terminate()
            arena.stop_all()


def test_the_command_line_uploads_only_to_a_certificate_that_it_trusts(proxied, arena, monkeypatch):
    token = proxied.team("otters")
    words = ("submit", write_bot("otter"), "--server", proxied.public, "--token", token)
    assert "certificate" in arena(*words, status=1).err
    monkeypatch.setenv("SSL_CERT_FILE", str(proxied.certificate))
    assert arena(*words).out.startswith("Stored otter@1")


def test_the_proxy_passes_the_largest_upload_and_the_servers_headers(proxied):
    trust = ssl.create_default_context(cafile=proxied.certificate)
    headers = bearer(proxied.team("whales"))
    with httpx.Client(base_url=proxied.public, verify=trust, trust_env=False, timeout=60) as http:
        assert "default-src 'none'" in http.get("").headers["content-security-policy"]
        for size, status in ((8 << 20, 202), ((8 << 20) + 1, 413)):
            sent = http.post("api/uploads?filename=a.txt", content=b"#" * size, headers=headers)
            assert sent.status_code == status


def test_a_team_and_a_spectator_never_leave_the_sub_path(proxied, page):
    answers = []
    page.on("response", lambda response: answers.append((response.url, response.status)))
    sign_in(page, proxied.public, proxied.team("herons"))
    upload(page, "heron.py", source("heron's words"), "heron")
    expect(page.locator("#uploads")).to_contain_text("Stored as heron")
    go_to(page, "Editor")
    expect(page.locator("#code")).not_to_be_empty()
    click(page, "Try")
    expect(page.frame_locator("iframe").locator("#sentence")).to_contain_text("Winter 1 begins")
    page.get_by_role("link", name="Start here").click()
    expect(page.locator("#on-windows")).to_contain_text(f"install {proxied.public}tools/")
    expect(page.locator("#on-windows")).to_contain_text(f"join {proxied.public} --token")
    wait_for(lambda: proxied.get("games?bot=heron")["rows"])
    page.get_by_role("searchbox").fill("heron")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="All its games").click()
    page.locator(".games a").first.click()
    expect(page.locator("#sentence")).to_contain_text("Winter 1 begins")
    page.get_by_role("link", name="Your team's log").click()
    expect(page.locator("#asked-log")).to_contain_text("heron's words")
    page.get_by_role("link", name="Rules").click()
    expect(page.locator("article img").first).not_to_have_js_property("naturalWidth", 0)
    assert [a for a in answers if not a[0].startswith(proxied.public) or a[1] >= 400] == []
