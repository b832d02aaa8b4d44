"""Several programs, or several users, at one results folder."""

import os
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import event

from arena.errors import HostError
from arena.store import teams
from arena.store.database import Database
from tests.store.test_formats import restore


def names(database):
    with database.reading() as session:
        return [team.name for team in teams.all_teams(session)]


def add_team(folder, name):
    with closing(Database(folder)) as database, database.writing() as session:
        teams.ensure(session, name)


def test_the_next_writer_waits_until_a_commit_and_its_checkpoint_are_over(arena):
    add_team(arena.results, "first")
    second = threading.Thread(target=add_team, args=(arena.results, "third"))

    def after_commit(_):
        # SQLite's own lock is free by now, as it is during the checkpoint.
        with closing(sqlite3.connect(arena.results / "arena.db", timeout=0)) as outsider:
            outsider.execute("BEGIN IMMEDIATE")
        second.start()
        second.join(0.5)
        waited.append(second.is_alive())

    waited = []
    with closing(Database(arena.results)) as database:
        with database.writing() as session:
            teams.ensure(session, "second")
            event.listen(session, "after_commit", after_commit)
        second.join()
        assert waited == [True]
        assert names(database) == ["first", "second", "third"]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_nothing_is_written_to_results_that_have_left_their_place(arena, is_replaced):
    add_team(arena.results, "first")
    with closing(Database(arena.results)) as database:
        assert names(database) == ["first"]
        arena.results.rename("moved")
        if is_replaced:
            add_team(arena.results, "other")
        with pytest.raises(HostError, match="moved, deleted or replaced"), database.writing():
            pass
        assert arena.results.exists() == is_replaced


@pytest.fixture
def as_guest(arena, monkeypatch):
    """Within this, the folder is read-only. Outside it, the test writes as its owner."""

    @contextmanager
    def guest():
        arena.results.chmod(0o555)
        with monkeypatch.context() as patch:  # Root may write anywhere.
            patch.setattr(os, "access", lambda path, mode: (path, mode) != (arena.results, os.W_OK))
            try:
                yield
            finally:
                arena.results.chmod(0o755)

    return guest


def test_a_reader_without_the_right_to_write_sees_what_the_owner_writes(arena, as_guest):
    add_team(arena.results, "a")
    with as_guest():
        reader = Database(arena.results)
        assert names(reader) == ["a"]
    add_team(arena.results, "b")
    with as_guest():
        assert names(reader) == ["a", "b"]
    with closing(Database(arena.results)) as owner:  # While it is open, its writes are in the log.
        with owner.writing() as session:
            teams.ensure(session, "c")
        with as_guest():
            assert names(reader) == ["a", "b", "c"]


def test_it_is_told_if_the_file_changed_under_it(arena, as_guest):
    add_team(arena.results, "a")
    with as_guest():
        reading = Database(arena.results).reading()
        reading.__enter__()
    add_team(arena.results, "b")
    with pytest.raises(HostError, match="while it was being read"):
        reading.__exit__(None, None, None)


def test_an_upgraded_copy_is_refused_once_the_original_has_changed(arena, as_guest):
    restore(arena, 2)
    with as_guest():
        reader = Database(arena.results)
        assert names(reader)
    arena.sql("UPDATE team SET title = 'changed'")
    with as_guest(), closing(reader), pytest.raises(HostError, match="Start again"):
        names(reader)
