"""The meter's arithmetic, on a process whose figures the test makes up."""

from types import SimpleNamespace

import pytest

from arena.sandbox import meter


class Imagined:
    """Stands in for the clocks and for /proc. Each thread is runnable, has slept, has queued."""

    def __init__(self, monkeypatch):
        self.now = self.cpu = 0.0
        self.threads, self.counts_waits = {}, True
        clocks = SimpleNamespace(perf_counter=lambda: self.now, clock_gettime=lambda _: self.cpu)
        proc = SimpleNamespace(
            threads=lambda pid: list(self.threads),
            status=lambda pid, tid: dict(
                zip(("Runnable", "voluntary_ctxt_switches"), self.threads[tid], strict=False)
            ),
            counts_waits=lambda: self.counts_waits,
            queued_seconds=lambda pid, tid: self.threads[tid][2],
        )
        monkeypatch.setattr(meter, "time", clocks)
        monkeypatch.setattr(meter, "procfs", proc)
        monkeypatch.setattr(meter, "_LONGEST_GAP", 1)
        self.meter = meter.FairMeter(1)
        self.meter.start()

    def after_a_second(self, cpu, *threads):
        self.now, self.cpu, self.threads = self.now + 1, self.cpu + cpu, dict(enumerate(threads))
        self.meter.charge_sleep(self.meter.observe())
        return pytest.approx(self.meter.spent())


@pytest.fixture
def bot(monkeypatch):
    return Imagined(monkeypatch)


def test_what_is_neither_cpu_time_nor_a_wait_for_a_core_is_sleep(bot):
    assert bot.after_a_second(0.2, (False, 1, 0.3)) == 0.7


def test_a_wait_still_in_progress_is_not_taken_for_sleep(bot):
    assert bot.after_a_second(0, (True, 0, 0)) == 0
    assert bot.after_a_second(0, (True, 0, 0)) == 0
    assert bot.after_a_second(0.1, (False, 1, 2.9)) == 0.1


def test_sleep_before_a_wait_is_charged_once_that_wait_is_known(bot):
    assert bot.after_a_second(0, (True, 1, 0)) == 0
    assert bot.after_a_second(0, (False, 2, 0.5)) == 1.5


def test_threads_that_wait_side_by_side_buy_no_sleep(bot):
    assert bot.after_a_second(0, *[(False, 1, 0.25)] * 4) == 0.75


def test_a_thread_that_ends_takes_the_doubt_with_it(bot):
    bot.after_a_second(0, (False, 1, 0), (True, 0, 0))
    assert bot.after_a_second(0.1, (False, 1, 0)) == 0.1


def test_the_plain_stopwatch_charges_only_while_a_reply_is_seen_to_be_missing(bot):
    bot.meter = meter.Meter()
    bot.meter.start()
    assert bot.after_a_second(0) == 1
    bot.now += 60  # A person is thinking, and nobody looks at the pipe.
    assert bot.meter.stop() == pytest.approx(1 + meter.LOOK_EVERY)


@pytest.mark.parametrize("kind", [meter.Meter, lambda: meter.FairMeter(1)])
def test_time_in_which_the_referee_was_suspended_too_is_not_sleep(bot, kind):
    bot.meter = kind()
    bot.meter.start()
    bot.now += 60
    assert bot.after_a_second(0, (False, 1, 0)) == meter.LOOK_EVERY


def test_where_the_kernel_hides_waits_for_a_core_they_are_not_taken_for_sleep(bot):
    bot.counts_waits = False
    assert bot.after_a_second(0.1, (True, 0, 0)) == 0.1
    assert bot.after_a_second(0.1, (True, 1, 0)) == 0.2
    assert bot.after_a_second(0.1, (False, 2, 0)) == 0.3
    assert bot.after_a_second(0, (False, 2, 0)) == 1.3
