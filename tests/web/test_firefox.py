"""A smoke test in the system's own Firefox, driven through Mozilla's Marionette."""

import os
import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.driver import Arena
from tests.support import ROOT, needs
from tests.web.hosting import Server, source

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(tmp_path):
    program = os.environ.get("FIREFOX", "firefox-esr")
    needs(program)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    driver = Marionette(
        bin=shutil.which(program),
        port=port,
        headless=True,
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"network.dns.disabled": True, "network.proxy.type": 0},
    )
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


def test_a_search_a_replay_a_try_and_an_upload(firefox, site, arena, tmp_path):
    def find(query):
        return firefox.find_element(By.CSS_SELECTOR, query)

    def wait_until(query, text):
        not_yet = (NoSuchElementException, StaleElementException)
        Wait(firefox, 60, ignored_exceptions=not_yet).until(lambda _: text in find(query).text)

    firefox.navigate((site / "index.html").as_uri())
    find(".find input").send_keys("1", Keys.ENTER)
    wait_until("#sentence", "Winter 1 begins")
    find("#next").click()
    wait_until("#moment", "Winter 1, hunt 1")

    other, game = Arena(tmp_path / "other"), ROOT / "benchmarks/skirmish.py"
    other("--game", game, "match", "random", "random", "--rule", "turns=3", "--seed", 1)
    other("site", "site")
    firefox.navigate((tmp_path / "site/games/1.html").as_uri() + "#move-2")
    wait_until("#moment", "Move 2")
    assert len(find("#picture").shadow_root.find_elements(By.CSS_SELECTOR, "circle")) == 40

    server = Server(arena)
    (tmp_path / "fox.py").write_bytes(source())
    firefox.navigate(server.url + "team.html")
    find("#token").send_keys(server.team("foxes"), Keys.ENTER)
    wait_until("#team-name", "foxes")
    wait_until(".numbers", "1\n2")
    find("#code").send_keys("\n")
    find("#try .primary").click()
    wait_until("#said", "Your draft")
    firefox.switch_to_frame(find("iframe"))
    wait_until("#sentence", "Winter 1 begins")
    firefox.switch_to_frame()
    wait_until("#saved", "Saved")
    find("[href='#/uploads']").click()
    wait_until("#uploads", "Nothing yet")
    find("#file").send_keys(str(tmp_path / "fox.py"))
    find("#name").send_keys("fox", Keys.ENTER)
    wait_until("#finalist", "fox v1")
