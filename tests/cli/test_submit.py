import shutil
from pathlib import Path

from arena.assets import asset
from tests.driver import QUICK, write_bot
from tests.support import needs


def test_versions_follow_content(arena):
    def submit():
        row = arena.json("submit", "mine")
        return row["version"], row["new"]

    write_bot("mine")
    assert [submit(), submit()] == [(1, True), (1, False)]
    write_bot("mine", mark="edited")
    assert submit() == (2, True)
    shutil.rmtree("mine")
    assert arena.json("match", "mine@1", "mine", *QUICK)[0]["seats"][1]["version"] == 2


def test_a_retired_bot_that_is_submitted_again_is_said_to_be_back(arena):
    words = ("submit", write_bot("otter"), "--name", "otter", *QUICK)
    assert "retired" not in arena(*words).err
    arena.sql("UPDATE bot SET retired = 1")
    assert "otter is no longer retired." in arena(*words).err


def test_a_bot_that_cannot_play_is_refused_unless_forced(arena):
    write_bot("mine", "return 'ace'")
    err = arena("submit", "mine", status=1).err
    assert "illegal" in err
    assert "--force" in err
    assert "mine" not in arena("bots").out
    assert "Stored mine@1" in arena("submit", "mine", "--force").out


def test_a_failed_build_shows_the_compilers_words(arena):
    needs("cc")
    Path("oops.c").write_text("int main(void) { return undeclared_thing; }")
    for words in (["submit", "oops.c"], ["match", "oops.c", "random"]):
        assert "undeclared_thing" in arena(*words, status=2).err
    assert "undeclared_thing" in arena("check", "oops.c", status=1).out
    assert not (arena.results / "arena.db").exists()


def test_a_name_belongs_to_its_path_and_team(arena):
    arena("submit", write_bot("a/ace"), "--team", "red")
    write_bot("b/ace", mark="another")
    assert "belongs to the bot from" in arena("submit", "b/ace", status=2).err
    assert "belongs to the bot from" in arena("match", "b/ace", "random", status=2).err
    assert "belongs to team red" in arena("submit", "a/ace", "--team", "blue", status=2).err
    write_bot("c/ACE", mark="a third")
    assert "belongs to" in arena("submit", "c/ACE", status=2).err
    row = arena.json("submit", "b/ace", "--name", "ace")
    assert (row["version"], row["team"]) == (2, "red")
    # The old content is still version 1 from anywhere, and does not roll the bot back.
    assert arena.json("submit", "a/ace")["version"] == 1
    assert arena.json("bots")[0]["version"] == 2


def test_a_copy_of_a_bundled_bot_is_that_bot(arena):
    shutil.copytree(asset("bots/random"), "copy")
    row = arena.json("submit", "copy")
    assert (row["bot"], row["version"], row["bundled"]) == ("random", 1, True)
    err = arena("submit", write_bot("mine"), "--name", "random", status=2).err
    assert "belongs to a bundled bot" in err


def test_tokens_are_stored_as_hashes_and_can_be_revoked(arena):
    token = arena("team", "add", "red").out.strip()
    assert len(token) > 40
    assert token.encode() not in (arena.results / "arena.db").read_bytes()
    assert "has a token already" in arena("team", "add", "red", status=2).err
    arena("team", "revoke", "red")
    (row,) = arena.json("team", "list")
    assert row.items() >= {"team": "red", "has_token": False, "nominee": None, "bots": []}.items()
    assert arena("team", "add", "red").out.strip() != token
