from tests.sandbox.rig import cache_folder, own_rig, rig, rigs  # noqa: F401
