"""A seat that runs a test's code in the middle of a real game."""


class Meddler:
    """Plays its first legal action. Before it answers request `at`, it calls `meddle`."""

    def __init__(self, at=None, meddle=None):
        self._at, self._meddle = at, meddle

    def time_left_ms(self):
        return 1000

    def ask(self, request):
        self._request = request

    def answer(self):
        if self._request.id == self._at:
            self._meddle()
        return self._request.legal[0]

    def finish(self, ending):
        pass


def started(rig):
    """The processes of this rig that have not been ended, oldest first."""
    return [process for process in rig.sandbox._processes if not process.ended]
