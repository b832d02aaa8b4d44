"""Java, in a plain folder or in the tree of Maven or Gradle, neither of which is run."""

import os
import re

from arena.submissions.languages.declaration import Language, Mistake, Probe, Project, Sources
from arena.submissions.languages.reading import as_file, code, likeliest, stem, text

_LONGEST_CLASS_NAME = 60  # So that, in any alphabet, it can name a file.
_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")
_MARKS = re.compile(r"[{}]|\bpublic\b|\bvoid\s+main\b|\b(?:class|record|enum)\s+(\w+)")
_BUILD_FILE = re.compile(r"([^/]+/)?(pom\.xml|build\.gradle(\.kts)?)")
_TOOLS_OWN = re.compile(r"([^/]+/)?(target(?!/dependency/)|build|gradle|buildSrc)/")
_TEST_TREE = re.compile(r"(^|/)(test|\w+Test|testFixtures|jmh)/java/")
_TEST_IMPORT = re.compile(r"^import (static )?(org\.junit|junit|org\.testng)\.", re.MULTILINE)
_MAIN_CLASS = re.compile(r"""(?:mainClass(?:Name|\.set)?|Main-Class)[>=:('" ]{1,9}([\w.]+)""")
_MAVEN_NEEDS = re.compile(r"<artifactId>([\w.-]+)<")
_GRADLE_NEEDS = re.compile(r"""\b(?:implementation|api)[ (]+(?:["'][\w.-]+:|libs\.)([\w.-]+)""")


def java_file_name(source: str) -> str | None:
    """What javac wants this file to be called, or else the class that has `main`."""
    public, main = _classes(source)
    return f"{public or main}.java" if public or main else None


def java_main_class(source: str, stem: str) -> str:
    """The full name of the class to start, given the entry file and its name without `.java`."""
    package = _PACKAGE.search(code(source))
    name = _classes(source)[1] or stem.lstrip("-@")
    return f"{package[1]}.{name}" if package else name


def _classes(source: str) -> tuple[str | None, str | None]:
    """Among the outermost classes, the public one and the one with a `main` method."""
    public = main = current = None
    depth, is_public = 0, False
    for mark in _MARKS.finditer(code(source)):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
            is_public = False
        elif mark[0] == "public":
            is_public = True
        elif mark[1] and depth == 0:
            current = mark[1][:_LONGEST_CLASS_NAME]
            public = current if is_public else public
        elif not mark[1] and depth == 1 and (main is None or current == public):
            main = current
    return public, main


def _build_files(files: Sources) -> list[str]:
    return [text(files, path) for path in sorted(files) if _BUILD_FILE.fullmatch(path)]


def _own(files: Sources, suffix: str) -> list[str]:
    """The files of this kind, without the tests, and without what a build tool has left."""
    built = any(map(_BUILD_FILE.fullmatch, files))
    return [
        path
        for path in sorted(files)
        if path.endswith(suffix)
        and not (built and _TOOLS_OWN.match(path))
        and not _TEST_TREE.search(path)
        and not (suffix == ".java" and _TEST_IMPORT.search(text(files, path)))
    ]


def _named_entry(files: Sources) -> str | None:
    if not (settings := _build_files(files)) and not any("main/java/" in path for path in files):
        return None
    programs = [path for path in _own(files, ".java") if _classes(text(files, path))[1]]
    named = {name.rpartition(".")[2] for each in settings for name in _MAIN_CLASS.findall(each)}
    return likeliest([path for path in programs if stem(path) in named] or programs)


def _sources(project: Project) -> list[str]:
    # As a module, it would not see the jars on its class path.
    own = (path for path in _own(project.files, ".java") if stem(path) != "module-info")
    return [as_file(path) for path in sorted({project.entry, *own})]


def _class_path(project: Project) -> list[str]:
    resources = (re.match(r"(.*/)?main/resources/", path) for path in sorted(project.files))
    folders = dict.fromkeys(found[0] for found in resources if found)
    return [os.pathsep.join([".classes", *folders, *_own(project.files, ".jar")])]


def _main(project: Project) -> list[str]:
    return [java_main_class(text(project.files, project.entry), stem(project.entry))]


def _downloads(files: Sources) -> list[str]:
    wanted = []
    for settings in _build_files(files):
        wanted += _GRADLE_NEEDS.findall(settings)
        for block in settings.split("<dependency>")[1:]:
            if "<scope>test" not in (block := block.partition("</dependency>")[0]):
                wanted += _MAVEN_NEEDS.findall(block)[:1]
    jars = " ".join(_own(files, ".jar"))
    return [name for name in wanted[:100] if name not in jars]


JAVA = Language(
    "java",
    "Java",
    (".java",),
    # Unless told, the JVM sizes its heap by the machine. -Xss is for the main thread only, as the
    # next option overrides it. The serial collector starts no thread a core, and perf data would
    # be a file in /tmp.
    run="java -Xmx{heap}m -Xss{stack}m -XX:ThreadStackSize=1024 -XX:+UseSerialGC -XX:-UsePerfData "
    "-cp {class_path} {main}",
    # javac is done too soon to gain from the optimising compiler.
    build="javac -J-Xmx1g -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 "
    "-encoding UTF-8 -proc:none -cp {class_path} -d .classes {sources}",
    words={"sources": _sources, "class_path": _class_path, "main": _main},
    named_entry=_named_entry,
    downloads=_downloads,
    how_to_include="Put its jar in lib/, as `mvn dependency:copy-dependencies "
    "-DincludeScope=runtime -DoutputDirectory=lib` does.",
    install="apt install default-jdk-headless",
    download="a JDK from https://adoptium.net",
    oldest="11",
    version=Probe("javac -version", r"javac (\d[\d.]*)"),
    home=Probe("javac -J-XshowSettings:properties -version", r"java\.home = (.*?)(?:/jre)?$"),
    settings=("/etc/java*", "/etc/crypto-policies"),
    sample="class main { public static void main(String[] words) {} }",
    flush="out.println(reply); out.flush()",
    out_of_memory=r"java\.lang\.OutOfMemoryError",
    missing_module=r"(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]{1,60})",
    mistakes={
        r"Main method not found|Could not find or load main class": Mistake(
            "Java found no main method in the class that its entry file is named after.",
            "Name the file after the class with main, or give that file as 'entry' in bot.toml.",
        ),
    },
)
