"""A seat filled by a process: its pipes, its clock and its faults."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from arena.records import Limits, SeatResult
from arena.referee import forfeits
from arena.referee.output import (
    MOST_OUTPUT,
    MOST_REPLY_LINES,
    Answer,
    BotLog,
    judge,
    looks_like_a_reply,
    read_answer,
    read_open_answer,
    split_output,
)
from arena.referee.poller import PipePoller
from arena.referee.seat import Cause, Ending, Forfeit, Request, Seat
from arena.rulesets import LONGEST_LINE
from arena.sandbox import pipes
from arena.sandbox.command import KILLED
from arena.sandbox.process import Process

# Half of the smallest pipe, which the kernel hands out once a user has too many.
_MAYBE_FULL = 2048
_MOST_TRANSCRIBED_LINES = 100_000
_EXIT_PATIENCE = 0.25


class BotSeat(Seat):
    """A bot for the length of one game.

    Whatever goes wrong between its turns stops it at once, but counts as a fault only when it
    is next asked, so the record does not depend on when we happened to notice.
    """

    def __init__(
        self,
        process: Process,
        poller: PipePoller,
        limits: Limits,
        restart: Callable[[], Process] | None = None,
        transcribe: Callable[[str, bytes], None] | None = None,
    ) -> None:
        """`restart` is for a process left from an earlier game, should it fail to start again."""
        self._poller, self._limits = poller, limits
        self._restart, self._transcribe = restart, transcribe
        self._move_limit = limits.move_ms / 1000
        self._time_left = limits.game_ms / 1000
        self._slowest = self._seen_asleep = 0.0
        self._move: int | None = None
        self._answer: str | Forfeit | Answer | None = None
        """An open action stays an Answer until it is wanted."""
        self._stopped: Forfeit | None = None
        self._played: set[str] = set()
        self._ignored = b""
        self._was_full = self._slow = self._finished = False
        self._attach(process)
        poller.watch(self)

    def _attach(self, process: Process) -> None:
        self.process, self._meter = process, process.meter
        self._cpu_before = self._meter.cpu
        self._printed = self._peak = self._parsed = self._transcribed = 0
        self._log = BotLog()
        self._early: deque[Answer] = deque()
        self._half_line = self._unsent = b""
        self._open = {process.stdout, process.stderr}
        self._poller.listen(process.stdout, pipes.IN, self._read_stdout)
        self._poller.listen(process.stderr, pipes.IN, self._read_stderr)

    # The Seat interface.

    def time_left_ms(self) -> int:
        return int(self._time_left * 1000)

    def ask(self, request: Request) -> None:
        self.request, self._move, self._answer = request, request.move, None
        self._ignored = b""
        if self._transcribe:
            self._transcribe("to", request.line)
        if not self._stopped:
            self._send(request.line)
            self._meter.start()
        if self._early:
            self._settle(self._early.popleft())
        elif self._stopped:
            self._answer = self._stopped

    def wait(self) -> None:
        while self._answer is None:
            self._poller.serve()

    def answer(self) -> str | Forfeit:
        self.wait()
        assert self._answer is not None
        if isinstance(self._answer, Answer):
            self._answer = self._judge(self._answer)
        restart, self._restart = self._restart, None
        if restart and isinstance(self._answer, Forfeit):
            # Whatever it did after the last game's `end`, it must not cost it this one.
            self._stopped = self._answer = None
            self._attach(restart())
            self._send(self.request.line)
            self._meter.start()
            return self.answer()
        if not isinstance(self._answer, str):
            self.process.check_host()
        return self._answer

    def finish(self, ending: Ending) -> None:
        self._move, self._finished, line = ending.moves, True, ending.line
        if not self._stopped:
            self._check_memory()
        if self._transcribe:
            self._transcribe("to", line)
        if not self._stopped:
            self._send(line)

    # What the table needs once the game is over.

    @property
    def reusable(self) -> bool:
        return not (self._stopped or self._unsent or self._early)

    @property
    def silent(self) -> bool:
        """Whether it has closed its output, or been stopped."""
        return not self._open

    def hang_up(self) -> None:
        if not self._stopped:
            self._poller.forget(self.process.stdin)
            self.process.close_stdin()

    def measured(self, result: SeatResult) -> SeatResult:
        """`result` with this seat's figures and log."""
        cpu, peak = self._meter.cpu - self._cpu_before, self._peak
        if not peak and not self.reusable:  # Without a sandbox, only the exit tells.
            _, cpu, peak, _ = self.process.end()
        return result._replace(
            cpu_ms=round(cpu * 1000),
            slowest_ms=round(self._slowest * 1000),
            peak_kib=peak,
            log=self._log.pieces(),
        )

    def stop(self, reason: Forfeit) -> None:
        """End the process, keeping its last words. `reason` answers any open or later request."""
        if not self._stopped:
            self._stopped = reason
            self._meter.stop()
            self._release()
            self.process.end()
        if self._answer is None:
            self._answer = self._stopped

    # What the poller calls, every few milliseconds of a slow move.

    def observe(self) -> None:
        self._slow = self._answer is None and not self._stopped and self._meter.is_slow()
        self._seen_asleep = self._meter.observe() if self._slow else 0.0

    def enforce(self) -> None:
        """The pipes have been read since `observe`, so a reply still due was due then too."""
        if self._stopped:
            return
        if self._answer is None and not self._was_full:
            self._meter.charge_sleep(self._seen_asleep)
        self._was_full = False
        spent = self._meter.spent()
        if self._slow or self._meter.may_have_grown():
            self._check_memory()
        if not self._stopped and not self._finished:
            self._check_time(spent, self._answer is None)

    # Limits.

    def _check_time(self, spent: float, due: bool, late_reply: bool = False) -> None:
        limits, starting = self._limits, self._move is None and due
        if spent <= (
            limits.start_ms / 1000 if starting else min(self._move_limit, self._time_left)
        ):
            return
        if self.process.hides_closed_stdout():
            self.stop(forfeits.CLOSED_STDOUT)
            return
        if self._move is not None:
            self._slowest = max(self._slowest, spent)
        cause, hint = Cause.COMPUTING, ""
        if not due:
            cause, hint = Cause.BETWEEN_TURNS, "it kept computing between its turns"
        elif not late_reply:
            half_line = bool(self._half_line)
            cause, hint = forfeits.silence(self.process, self.request, half_line, self._ignored)
        if starting:
            which = f"it did not answer start within the limit of {limits.start_ms} ms"
        elif self._time_left >= self._move_limit:
            which = f"it passed the limit of {limits.move_ms} ms for a move"
        else:
            which = f"it used up its {limits.game_ms} ms for the whole game"
            # How it spent the last scrap of its time tells nothing.
            scrap = 2000 * self._time_left < min(limits.move_ms, limits.game_ms)
            if due and (scrap or cause is Cause.COMPUTING):
                cause, hint = Cause.GAME_TIME, ""
        self.stop(Forfeit("timeout", f"{which}: {hint}" if hint else which, cause))

    def _check_memory(self) -> None:
        memory = self._meter.memory()
        self._peak = max(self._peak, memory.peak)
        if verdict := forfeits.excess(memory, self.process, self._limits):
            self.stop(verdict)

    def _settle(self, answer: Answer) -> None:
        spent = 0.0 if self._stopped else self._meter.stop()
        if not self._stopped and self._meter.may_have_grown():
            self._check_memory()
        over = spent > self._move_limit or spent > self._time_left or self._move is None
        if over and not self._stopped:
            self._check_time(spent, due=True, late_reply=True)
        if self._answer is not None:
            return
        if self._move is not None:
            self._time_left -= spent
            if spent > self._slowest:
                self._slowest = spent
        self._answer = answer if self.request.accept else self._judge(answer)

    def _judge(self, answer: Answer) -> str | Forfeit:
        verdict = judge(answer, self.request, self._played)
        if isinstance(verdict, str):
            self._played.add(verdict)
        else:
            self._log.add(self._move, answer.line + b"\n")
            self.stop(verdict)
        return verdict

    # Pipes.

    def _send(self, data: bytes = b"") -> None:
        waiting, data = self._unsent, self._unsent + data
        try:
            sent = pipes.write(self.process.stdin, data)
        except BlockingIOError:
            sent = 0
        except BrokenPipeError:
            sent = len(data)  # Its exit or its silence will give the verdict.
        self._unsent = data[sent:]
        if self._unsent:
            self._poller.listen(self.process.stdin, pipes.OUT, self._send)
        elif waiting:
            self._poller.forget(self.process.stdin)

    def _read(self, pipe: pipes.Pipe) -> bytes | None:
        """What is in the pipe, or None at its end."""
        try:
            data = pipes.read(pipe, 65536)
        except BlockingIOError:
            return b""
        self._printed += len(data)
        if len(data) >= _MAYBE_FULL:  # If the pipe was full, the bot was waiting for us.
            self._was_full |= 2 * len(data) >= pipes.size(pipe)
        elif not data:
            self._poller.forget(pipe)
            self._open.remove(pipe)
            return None
        return data

    def _read_stderr(self) -> None:
        if data := self._read(self.process.stderr):
            self._note_stderr(data)
            if self._printed > MOST_OUTPUT:
                self._flooded(f"more than {MOST_OUTPUT >> 20} MiB in one game")

    def _note_stderr(self, data: bytes) -> None:
        self._log.add(self._move, data)
        if self._transcribe:
            self._transcribe("stderr", data)

    def _read_stdout(self) -> None:
        data = self._read(self.process.stdout)
        if data is None:
            return None if self._finished else self._stdout_closed()
        whole, newline, self._half_line = (self._half_line + data).rpartition(b"\n")
        # Only the first line can be longer than one read.
        if len(self._half_line) > LONGEST_LINE or (
            len(whole) > LONGEST_LINE and b"\n" not in whole[: LONGEST_LINE + 1]
        ):
            self._log.add(self._move, whole + newline)
            return self._flooded(f"a line of more than {LONGEST_LINE >> 10} KiB on stdout")
        if newline and b"\n" not in whole:
            self._take(whole, True)
        elif newline:  # A torrent of short prints must not hold up the table.
            for lines, like_a_reply in split_output(whole):
                self._take(lines, like_a_reply)
        if self._printed > MOST_OUTPUT:
            self._flooded(f"more than {MOST_OUTPUT >> 20} MiB in one game")
        elif self._parsed > MOST_REPLY_LINES:
            self._flooded(f"more than {MOST_REPLY_LINES:,} lines that look like replies")
        return None

    def _take(self, lines: bytes, maybe_a_reply: bool) -> None:
        """Take one line that may be a reply, or several that are not."""
        if self._transcribe:
            self._transcribed += lines.count(b"\n") + 1
            few = self._transcribed <= _MOST_TRANSCRIBED_LINES
            for line in lines.split(b"\n") if few else [lines]:
                self._transcribe("from", line)
        answer = None
        if maybe_a_reply and not self._finished:
            answer = read_open_answer(lines) if self.request.accept else read_answer(lines)
            self._parsed += answer is not None or looks_like_a_reply(lines)
        if answer is None:
            if lines.strip():
                self._ignored = lines
                self._log.add(self._move, lines + b"\n")
        elif self._answer is None:
            self._settle(answer)
        elif len(self._early) < 4096:
            self._early.append(answer)

    def _flooded(self, what: str) -> None:
        self.stop(forfeits.flood(what))

    def _stdout_closed(self) -> None:
        exited = self.process.wait(_EXIT_PATIENCE)
        self._meter.stop()
        self._release()
        ending = self.process.end()
        self._peak = self._peak or ending.peak_kib
        if ending.status == KILLED and not exited:
            self.stop(forfeits.CLOSED_STDOUT)
        else:
            self.stop(forfeits.death(self.process, self._log, self._limits))

    def _release(self) -> None:
        """Log what is left unread, and take the pipes off the poller."""
        process = self.process
        if self._half_line:
            self._log.add(self._move, self._half_line)
            self._half_line = b""
        if process.stderr in self._open:
            with suppress(BlockingIOError):
                if data := pipes.read(process.stderr, 65536):
                    self._note_stderr(data)
        for pipe in self._open:
            self._poller.forget(pipe)
        if self._unsent:
            self._poller.forget(process.stdin)
        self._open, self._unsent = set(), b""
