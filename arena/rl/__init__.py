"""Sioux as PettingZoo and Gymnasium environments. Importing this registers `Sioux-v0`."""

try:
    import gymnasium

    from arena.rl.many_agents import env, parallel_env
    from arena.rl.one_agent import SiouxEnv
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        f"arena.rl needs {error.name}. In the checkout, run: pip install '.[rl]'", name=error.name
    ) from None

__all__ = ["SiouxEnv", "env", "parallel_env"]

gymnasium.register("Sioux-v0", entry_point="arena.rl:SiouxEnv")
