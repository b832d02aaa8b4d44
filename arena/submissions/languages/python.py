"""Python: a script, or a module of a package."""

import posixpath
import re
import sys

from arena.launcher.library import LIBRARY
from arena.submissions.languages.declaration import Language, Layout, Mistake, Project, Sources
from arena.submissions.languages.reading import is_aside, likeliest, stem, table, text
from arena.text import listed

_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w*)(?:\.| +import +)?(\w*)", re.MULTILINE)


def _named_entry(files: Sources) -> str | None:
    """With no script at the top: a package's `__main__.py`, or what pyproject.toml installs."""
    if (
        "__main__.py" in files
        and likeliest(p for p in files if re.fullmatch(r"\w+\.py", p)) is None
    ):
        return "__main__.py"
    if any(re.fullmatch(r"[^/]+\.py", path) and not is_aside(path) for path in files):
        return None
    packaged = [path for path in files if re.fullmatch(r"(src/)?(?!src/)\w+/\w+\.py", path)]
    if not {"pyproject.toml", "setup.py", "setup.cfg"} & files.keys():
        # Without these, it may as well be a folder of several bots.
        packaged = [p for p in packaged if f"{posixpath.dirname(p)}/__init__.py" in files]
    return (
        likeliest(path for path in packaged if stem(path) == "__main__")
        or likeliest(_scripts(files))
        or likeliest(path for path in packaged if stem(path) != "__init__")
    )


def _scripts(files: Sources) -> dict[str, str]:
    """The functions that pyproject.toml makes commands of, by their files."""
    declared = table(files, "pyproject.toml", "project", "scripts")
    declared = declared or table(files, "pyproject.toml", "tool", "poetry", "scripts")
    scripts: dict[str, str] = {}
    for target in declared.values():
        if isinstance(target, str) and (found := re.fullmatch(r"([\w.]+) *: *([\w.]+)", target)):
            module = found[1].replace(".", "/")
            places = (f"{r}{module}{end}" for r in ("", "src/") for end in (".py", "/__init__.py"))
            scripts |= {path: found[2] for path in places if path in files}
    return scripts


def _own_name(files: Sources, entry: str) -> str | None:
    """What a package calls itself, if its folder was handed in as the whole bot."""
    if "__init__.py" not in files and entry != "__main__.py":
        return None
    ours = {path.partition("/")[0].removesuffix(".py") for path in files}
    for path in sorted(path for path in files if path.endswith(".py")):
        for first, second in _IMPORT.findall(text(files, path)):
            known = first in (*sys.stdlib_module_names, "", "arena", "numpy") or first in ours
            if not known and second in ours:
                return str(first)
    return None


def _is_packaged(files: Sources, entry: str) -> bool:
    """Whether the entry has imports that fail in a plain script."""
    imported = {first for first, _ in _IMPORT.findall(text(files, entry))}
    under_src = {path.split("/")[1].removesuffix(".py") for path in files if path[:4] == "src/"}
    folder = posixpath.dirname(entry)
    packages = {*folder.split("/")} - {""} | (set() if folder == "src" else under_src)
    return bool(
        (len(files) > 1 and "" in imported)
        or imported & packages
        or _own_name(files, entry) in imported
        or (folder and entry in _scripts(files))
    )


def _module(project: Project) -> list[str]:
    """The arguments of launcher/package.py."""
    files, entry, _ = project
    root = "src/" if entry.startswith("src/") and "src/__init__.py" not in files else ""
    imported = {first for first, _ in _IMPORT.findall(text(files, entry))}
    root = "" if "src" in imported else root
    module = entry.removeprefix(root).removesuffix(".py").removesuffix("/__init__")
    top = _own_name(files, entry) or ("package" if "/" not in module and "" in imported else "")
    function = "" if stem(entry) == "__main__" else _scripts(files).get(entry, "")
    return [f"./{root}", top, module.replace("/", "."), function]


PYTHON = Language(
    "python",
    "Python",
    (".py",),
    run="python {entry}",
    aliases=("py", "python3"),
    words={"module": _module},
    named_entry=_named_entry,
    project_file="pyproject.toml",
    layouts={
        "package": Layout(_is_packaged, run="python {library}/arena/launcher/package.py {module}")
    },
    how_to_include=f"Only the standard library, numpy, {listed(LIBRARY)} are there. Include "
    "a package with `pip install --target . NAME` in the bot's folder, or ask the organiser for an "
    "interpreter that has it (--python).",
    flush="print(reply, flush=True)",
    out_of_memory=r"^[\w.]*MemoryError\b",
    missing_module=r"No module named '([\w.]{1,60})'",
    mistakes={
        r"^(Syntax|Indentation|Tab)Error": Mistake(
            "It has a syntax error.", "Fix the line that its output points at."
        ),
        r"^arena\.bot\.InputInChoose": Mistake(
            "It read stdin while it was choosing.",
            "Do not call input() inside `choose`: nobody is there to type. Decide from the turn, "
            "and return the action. To play yourself, use `arena play`.",
        ),
        r"attempted relative import": Mistake(
            "It has a relative import, but is started as a script.",
            "Write `import helper`, not `from . import helper`, and hand in the whole folder.",
        ),
        r"^ImportError": Mistake(
            "An import failed.",
            "Check the name that it imports, and that none of its files is named like a standard "
            "module, such as random.py.",
        ),
        r"^RecursionError": Mistake(
            "It passed Python's limit on recursion.",
            "Look for endless recursion. If it is meant to go deep, call "
            "sys.setrecursionlimit(10**6): the stack may grow to the memory limit.",
        ),
        r"mmap\(-1.*\n(.*\n)?PermissionError": Mistake(
            "It asked for shared memory, which the sandbox cannot meter.",
            "Use a bytearray, or give mmap flags=mmap.MAP_PRIVATE.",
        ),
        r"cannot cache function .* no locator available": Mistake(
            "It asked numba to save compiled code, and bots cannot write files.",
            "Remove cache=True. It then compiles in each game, so call the function once before "
            "answering `start`.",
        ),
    },
)
