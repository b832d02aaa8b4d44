"""C and C++, compiled whole or by CMake."""

import posixpath
import re

from arena.submissions.languages.declaration import (
    PROGRAM,
    Language,
    Layout,
    Probe,
    Project,
    Sources,
)
from arena.submissions.languages.reading import as_file, likeliest, text, with_code

_C, _CPP = (".c",), (".cpp", ".cc", ".cxx")
_CMAKE = "CMakeLists.txt"
_STACK = "{library}/arena/launcher/stack.c"
_MAIN = r"\b(?:int|void|auto)\s+main\s*\("
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_FETCHED = re.compile(r"(?:FetchContent_Declare|ExternalProject_Add)\s*\(\s*([\w.-]+)", re.I)


def units_to_link(project: Project, suffixes: tuple[str, ...] = _C) -> list[str]:
    """The files of one program: not a test or an old copy, which has its own `main`, and not a
    file that another includes."""
    files, entry, _ = project
    sources = {entry, *(path for path in files if path.endswith(suffixes))}
    programs = set(with_code(files, (*suffixes, entry), _MAIN))
    others = programs - {entry} if entry in programs else set()
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), header))
        for name in sources - others
        for header in _INCLUDE.findall(text(files, name))
    }
    return [as_file(path) for path in sorted(sources - others - (included - {entry}))]


def _named_entry(files: Sources) -> str | None:
    return likeliest(with_code(files, _C + _CPP, _MAIN)) if _CMAKE in files else None


_BY_CMAKE = Layout(
    fits=lambda files, entry: _CMAKE in files,
    build=(
        f"cc -c {_STACK} -o .tmp/stack.o",
        "cmake -S . -B .tmp/build -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF "
        "-DBUILD_SHARED_LIBS=OFF -DFETCHCONTENT_FULLY_DISCONNECTED=ON --log-level=ERROR -Wno-dev "
        '-DCMAKE_EXE_LINKER_FLAGS="{folder}/.tmp/stack.o"',
        "cmake --build .tmp/build",
    ),
    programs="**/*",
    needs=("cmake", "make", "cc"),
)

C = Language(
    "c",
    "C",
    _C,
    run=f"./{PROGRAM}",
    build=f"cc -O2 -pthread -Iinclude -o {PROGRAM} {{units}} {_STACK} -lm",
    words={"units": units_to_link},
    named_entry=_named_entry,
    layouts={"cmake": _BY_CMAKE},
    downloads=lambda files: _FETCHED.findall(text(files, _CMAKE)),
    how_to_include="Copy its sources into the bot's folder, and use add_subdirectory.",
    install="apt install gcc",
    download="MinGW-w64 on Windows, or `xcode-select --install` on macOS",
    oldest="10",
    version=Probe("cc -dumpversion", r"(\d[\d.]*)"),
    sample="int main(void) { return 0; }",
    flush="fflush(stdout)",
)

CPP = C._replace(
    name="cpp",
    title="C++",
    suffixes=_CPP,
    build=f"c++ -O2 -std=c++20 -pthread -Iinclude -o {PROGRAM} {{units}} -x c++ {_STACK}",
    aliases=("c++", "cxx"),
    words={"units": lambda project: units_to_link(project, _CPP)},
    install="apt install g++",
    version=Probe("c++ -dumpversion", r"(\d[\d.]*)"),
    flush="std::cout << reply << std::endl",
    out_of_memory="std::bad_alloc",
)
