"""What is normal in a language works under the sandbox: its library, and deep recursion."""

import pytest

from arena.submissions.languages import language_of
from tests.sandbox.rig import BACKENDS, ZOO, under
from tests.support import TOOLS, needs

PROGRAMS = [
    pytest.param(path.name, marks=[pytest.mark.slow] * (path.suffix in (".go", ".cpp", ".java")))
    for path in sorted((ZOO / "ordinary").glob("library.*"))
]


@under(*BACKENDS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_standard_library_works(rig, name):
    needs(*TOOLS[language_of(name).name])
    run = rig.run(rig.from_zoo(f"ordinary/{name}"))
    assert (run.status, run.stdout) == (0, "fine\n"), run.stderr
