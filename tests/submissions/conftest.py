import pytest

from arena.sandbox.sandbox import Host, Sandbox


@pytest.fixture
def folder_of(tmp_path):
    """Write files, given as text or bytes by path, into a new folder."""

    def write(files, name="mybot"):
        folder = tmp_path / name
        folder.mkdir(parents=True)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(Host.detect(tmp_path_factory.mktemp("results of Renée") / "cache")) as sandbox:
        yield sandbox
