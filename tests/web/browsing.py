"""Headless Chromium, and what a user does in it."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support import needs

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM", "chromium")
    needs(program)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which(program),
            args=FLAGS,
            chromium_sandbox=os.geteuid() != 0,  # It refuses to start as root otherwise.
        )


@pytest.fixture
def page(browser):
    """Fails on a script's error, a breach of the policy, a dialog, or a request to elsewhere.

    The kinds of dialog in `page.dialogs` must each come once, and get `page.answer`.
    """
    page, trouble = browser.new_page(ignore_https_errors=True), []
    page.dialogs, page.answer = [], None

    def answer(dialog):
        if dialog.type in page.dialogs:
            page.dialogs.remove(dialog.type)
        else:
            trouble.append(dialog.type)
        dialog.accept(page.answer)

    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", trouble.append)
    page.on("dialog", answer)
    page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line.text))
    ours = ("file://", "http://127.0.0.1:", "https://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(ours) or trouble.append(asked.url))
    yield page
    page.close()
    assert not trouble + page.dialogs


def sign_in(page, url, token):
    page.goto(url + "team.html")
    page.get_by_label("Your team's token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def slow_down(page, bytes_a_second=2_000_000):
    """As on a real network, each request takes 300 ms more."""
    speeds = dict.fromkeys(("uploadThroughput", "downloadThroughput"), bytes_a_second)
    conditions = {"offline": False, "latency": 300, **speeds}
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", conditions)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, job):
    page.locator("#jobs").get_by_role("link", name=job).click()


def visit_and_return(link):
    """Chromium may drop a step back that comes while the other page is still on its way."""
    with link.page.expect_navigation():
        link.click()
    link.page.go_back()


def fill_upload(page, filename, content, bot, new=True):
    go_to(page, "Uploads")
    page.locator("#file").set_input_files({"name": filename, "mimeType": "", "buffer": content})
    page.locator("#upload-for").select_option(
        label="a new bot" if new else f"a new version of {bot}"
    )
    if new:
        page.get_by_label("The new bot's name").fill(bot)


def upload(page, *words, **options):
    fill_upload(page, *words, **options)
    click(page, "Upload")


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def hidden_parts(page):
    """Of a replay's sentence and controls, those that are off the screen or under another part."""
    return page.evaluate("""() => ["sentence", "toggle", "slider"].filter((id) => {
      const part = document.getElementById(id), box = part.getBoundingClientRect();
      const at = (y) => document.elementFromPoint(box.left + box.width / 2, y);
      return !part.contains(at(box.top + 2)) || !part.contains(at(box.bottom - 2));
    })""")


def faults(page):
    found = Axe().run(page).response["violations"]
    named = [(each["id"], node["html"][:80]) for each in found for node in each["nodes"][:2]]
    return [*named, "too wide"] if is_too_wide(page) else named
