"""One declaration a language. To add one, declare it here and put a kit in bots/kits."""

from typing import NamedTuple


class Language(NamedTuple):
    """How a language is recognised, built and run.

    In the commands, `{entry}` is the entry file, `{sources}` every file with one of the suffixes,
    `{units}` those of them that a linker needs, `{main}` the entry as a Java class, and `{heap}`
    three quarters of the memory limit in MB.
    """

    name: str
    title: str
    suffixes: tuple[str, ...]
    run: str
    build: str = ""
    install: str = ""
    aliases: tuple[str, ...] = ()
    also_needs: tuple[str, ...] = ()
    """Programs that the compiler starts."""
    settings: tuple[str, ...] = ()
    """Globs of files outside the toolchain's own folder that it cannot start without."""
    env: tuple[tuple[str, str], ...] = ()


PYTHON = Language("python", "Python", (".py",), "python {entry}", aliases=("py", "python3"))

_DECLARED = (
    PYTHON,
    Language(
        "javascript",
        "JavaScript",
        (".js", ".mjs", ".cjs"),
        # Unless told, V8 and the JVM size their heaps by the machine, and collect too late.
        "node --max-old-space-size={heap} {entry}",
        install="apt install nodejs",
        aliases=("js", "node", "nodejs"),
        # Node refuses to start if OpenSSL's settings exist and cannot be read.
        env=(("OPENSSL_CONF", "/dev/null"),),
    ),
    Language(
        "c",
        "C",
        (".c",),
        "./.bot",
        build="cc -O2 -pthread -Iinclude -o .bot {units} -lm",
        install="apt install gcc",
    ),
    Language(
        "cpp",
        "C++",
        (".cpp", ".cc", ".cxx"),
        "./.bot",
        build="c++ -O2 -std=c++20 -pthread -Iinclude -o .bot {units}",
        install="apt install g++",
        aliases=("c++", "cxx"),
    ),
    Language(
        "java",
        "Java",
        (".java",),
        # The serial collector starts no thread a core, and perf data would be a file in /tmp.
        "java -Xmx{heap}m -XX:+UseSerialGC -XX:-UsePerfData -cp .classes {main}",
        # javac is done too soon to gain from the optimising compiler.
        build="javac -J-Xmx1g -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 "
        "-encoding UTF-8 -d .classes {sources}",
        install="apt install default-jdk-headless",
        settings=("/etc/java*", "/etc/crypto-policies"),
    ),
    Language(
        "rust",
        "Rust",
        (".rs",),
        "./.bot",
        build="rustc -O --edition 2021 --crate-name bot -C strip=debuginfo -o .bot {entry}",
        install="apt install rustc",
        aliases=("rs",),
        also_needs=("cc",),
    ),
)
LANGUAGES = {language.name: language for language in _DECLARED}


def named(word: str) -> Language | None:
    word = word.strip().lower()
    return next((each for each in _DECLARED if word in (each.name, *each.aliases)), None)


def language_of(path: str) -> Language | None:
    return next((each for each in _DECLARED if path.lower().endswith(each.suffixes)), None)
