from arena.cli import progress


def test_a_total_that_proves_too_low_grows(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LINE_EVERY", 0)
    with progress.progress("Playing", 3) as advance:
        advance(2)
        advance(2)
    counts = [line.partition(",")[0] for line in capsys.readouterr().err.splitlines()]
    assert counts == ["Playing 2/3", "Playing 4/4"]
