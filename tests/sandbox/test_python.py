"""What a Python bot can import and read."""

import venv
from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.errors import InputError
from arena.sandbox.sandbox import Host, Sandbox
from tests.sandbox.rig import BACKENDS, Rig, under


@under(*BACKENDS, "abi-1", "none")
def test_numpy_the_engine_its_own_modules_and_its_data(rig):
    bot = rig.prepare(
        {
            "bot.py": """
                import numpy, arena.bot, arena.sioux
                from plans.opening import CARD
                weights = numpy.loadtxt("data/weights é.txt")
                print(CARD, (weights @ weights).trace(), arena.sioux.Rules().target)
                """,
            "plans/opening.py": "CARD = 'raven'",
            "data/weights é.txt": "1 2\n3 4\n",
        }
    )
    assert rig.run(bot) == (0, "raven 29.0 20\n", "")


@under(*BACKENDS)
def test_the_engine_is_a_copy_and_the_checkout_is_out_of_reach(rig):
    checkout = Path(arena.__file__).parents[1]
    if not (checkout / "pyproject.toml").exists():
        pytest.skip("the arena is not run from a checkout")
    bot = rig.prepare("import arena.sioux; print(arena.sioux.__file__)")
    assert Path(rig.run(bot).stdout.strip()).is_relative_to(rig.host.cache)
    assert not any(checkout.is_relative_to(path) for path in bot.runtime)


@under(*BACKENDS)
def test_another_interpreter_brings_its_packages_and_nothing_beside_them(rig, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "extra.py").write_text("ANSWER = 42")
    (canary := tmp_path / "env" / "canary").touch()
    with Rig(replace(rig.host, python=str(tmp_path / "env/bin/python"))) as other:
        other.sandbox.prove()
        bot = other.prepare(f"import extra, arena.bot; print(extra.ANSWER); open({str(canary)!r})")
        status, stdout, stderr = other.run(bot)
    assert (status, stdout) == (1, "42\n")
    assert str(canary) in stderr


@pytest.mark.parametrize("python", ["/no/such/python", "/bin/true"])
def test_an_interpreter_that_is_none_is_bad_input(cache_folder, python):
    with pytest.raises(InputError, match="--python"):
        Sandbox(Host(cache_folder, "none", python))
