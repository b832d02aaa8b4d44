"""Headless Chromium, and what a user does in it."""

import os
import shutil

import pytest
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
    """Fails on a script's error, a breach of the policy, a dialog, or a request to elsewhere."""
    page, trouble = browser.new_page(ignore_https_errors=True), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line.text))
    ours = ("file://", "http://127.0.0.1:", "https://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(ours) or trouble.append(asked.url))
    yield page
    page.close()
    assert not trouble


def sign_in(page, url, token):
    page.goto(url + "team.html")
    page.get_by_label("Your team's token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def fill_upload(page, filename, content, bot, new=True):
    page.locator("#file").set_input_files({"name": filename, "mimeType": "", "buffer": content})
    page.get_by_label("It is").select_option(
        label="a new bot" if new else f"a new version of {bot}"
    )
    if new:
        page.get_by_label("The new bot's name").fill(bot)


def upload(page, *words, **options):
    fill_upload(page, *words, **options)
    page.get_by_role("button", name="Upload", exact=True).click()


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
