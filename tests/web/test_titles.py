"""What the pages call a bot, its points and its chances."""

from contextlib import closing

import pytest

from arena.reports.titles import bot_titles
from arena.store import bots, teams
from arena.store.database import Database
from arena.submissions.submission import from_upload
from arena.text import chance
from arena.web import markup
from tests.web.hosting import source


def test_only_a_bot_named_after_its_team_takes_its_title_and_no_two_look_alike(tmp_path):
    entries = [("王伟", None), ("Ada Li", None), ("ADA LI", None), ("Les Élans", "otter")]
    entries += [("Otter", None), ("é" * 50, None), ("è" * 50, None)]
    with closing(Database(tmp_path)) as database, database.writing() as session:
        for title, name in entries:
            team = teams.create(session, title)
            bot = from_upload(f"{name or bots.name_for(session, team)}.py", source())
            bots.add(session, bot, bots.Claim(team.name, True))
        assert bot_titles(session) == {
            "wangwei": "王伟",
            "ada-li": "Ada Li (ada-li)",
            "ada-li-2": "ADA LI (ada-li-2)",
            "otter-2": "Otter (otter-2)",
            "e" * 40: "é" * 50,
            "e" * 38 + "-2": "è" * 50,
        }


@pytest.mark.parametrize(("points", "said"), [(0, "0 pts"), (1, "1 pt"), (1.5, "1.5 pts")])
def test_one_point_is_singular(points, said):
    assert markup.pts(points).split() == said.split()


def test_no_chance_is_rounded_to_none_or_to_a_certainty():
    assert not {chance(share / 10_000) for share in range(10_001)} & {"0%", "100%"}
