"""What tests in every folder share."""

import os
import shutil

import pytest


def needs(*programs):
    """Skip without an optional program on a user's machine. In CI its absence is a failure."""
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
