"""JavaScript and TypeScript, which both run on Node."""

import os
import posixpath
import re
import sys
from collections.abc import Container

from arena.submissions.languages.declaration import Language, Mistake, Probe, Project, Sources
from arena.submissions.languages.reading import as_file, setting, table, text

_PACKAGE = "package.json"
# Unless told, V8 sizes its heap by the machine, and collects too late. Each of its threads
# reserves a whole stack, so there are few.
_NODE = "node --max-old-space-size={heap} --v8-pool-size=1"
if sys.platform == "linux":  # Only the launcher gives it a stack so large.
    _NODE += " --stack-size={stack_kb}"
_ONLY_IN_MODULES = r"\bimport\.meta\b|^(for |(const|let|var) [^=\n]{1,200}= )?await\b"


def _named_entry(files: Sources) -> str | None:
    """What `npm start` would run, or else the package's `bin`, `main` or index."""
    if _PACKAGE not in files:
        return None
    start, program = setting(files, _PACKAGE, "scripts", "start"), setting(files, _PACKAGE, "bin")
    names = start.split()[:-20:-1] if isinstance(start, str) else []
    names = [name for name in names if "." in name or "/" in name]
    names += [*program.values()][:1] if isinstance(program, dict) else [program]
    names += [setting(files, _PACKAGE, "main"), "index.js"]
    paths = (posixpath.normpath(name.strip("'\"")) for name in names if isinstance(name, str))
    return next(filter(None, (_source_of(path, files) for path in paths)), None)


def _source_of(path: str, files: Sources) -> str | None:
    """The TypeScript from which a file is compiled, or else the file itself."""
    outputs = (*_folder_set_by("outDir", files), "dist/", "build/", "out/", "lib/")
    roots = (*_folder_set_by("rootDir", files), "src/", "")
    for script in (path, f"{path}.js", f"{path}/index.js"):
        inner = [script.removeprefix(each) for each in outputs if script.startswith(each)]
        compiled = [root + name for name in inner for root in roots]
        # A bundler may make an .mjs file of a .ts file.
        sources = [*map(typed, compiled), *(re.sub(r"[cm]js$", "ts", name) for name in compiled)]
        sources = [name for name in sources if name.endswith(TYPESCRIPT.suffixes)]
        for name in (*sources, typed(script), script, f"src/{typed(script)}"):
            if name in files and name.endswith(JAVASCRIPT.suffixes + TYPESCRIPT.suffixes):
                return name
    return None


def _folder_set_by(option: str, files: Sources) -> list[str]:
    """By a pattern, since tsconfig.json may have comments."""
    settings = re.sub(r"(?m)^[ \t]*//.*", "", text(files, "tsconfig.json"))
    found = re.search(rf'"{option}"\s*:\s*"([^"]*)"', settings)
    return [f"{posixpath.normpath(found[1])}/".removeprefix("./")] if found else []


def typed(path: str) -> str:
    """The name that a JavaScript file's TypeScript would have. Any other name stays."""
    return re.sub(r"\.([cm]?)js$", r".\1ts", path)


def is_compiled(path: str, paths: Container[str]) -> bool:
    """Whether it is JavaScript that lies beside its TypeScript, and so may be out of date."""
    return typed(path) != path and typed(path) in paths and "node_modules/" not in path


def _downloads(files: Sources) -> list[str]:
    wanted = table(files, _PACKAGE, "dependencies")
    return [name for name in wanted if f"node_modules/{name}/{_PACKAGE}" not in files]


def _is_module(project: Project) -> bool:
    files, entry, _ = project
    if entry.endswith((".mts", ".cts")):
        return entry.endswith(".mts")
    declared = setting(files, _PACKAGE, "type") == "module"
    return declared or re.search(_ONLY_IN_MODULES, text(files, entry), re.MULTILINE) is not None


def _bundle(project: Project) -> list[str]:
    """Beside the entry, so that paths from there to its data hold."""
    name = ".bot.mjs" if _is_module(project) else ".bot.cjs"
    return [as_file(posixpath.join(posixpath.dirname(project.entry), name))]


def _output(project: Project) -> list[str]:
    # A module has no `require`, which the packages bundled into it may call.
    shim = "import{createRequire as $r}from'module';globalThis.require=$r(import.meta.url);"
    kind = ["--format=esm", f"--banner:js={shim}"] if _is_module(project) else ["--format=cjs"]
    return [*kind, f"--outfile={_bundle(project)[0]}"]


JAVASCRIPT = Language(
    "javascript",
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    run=f"{_NODE} {{entry}}",
    aliases=("js", "node", "nodejs"),
    # Node refuses to start if OpenSSL's settings exist and cannot be read.
    env={"OPENSSL_CONF": os.devnull, "UV_THREADPOOL_SIZE": "1"},
    deep_stack=True,
    named_entry=_named_entry,
    project_file=_PACKAGE,
    downloads=_downloads,
    how_to_include="Run `npm install --omit=dev`, and include node_modules. Start the path of a "
    "file of your own with ./",
    install="apt install nodejs",
    download="from https://nodejs.org",
    oldest="12",
    version=Probe("node --version"),
    home=Probe("node -p process.execPath", r"(/.*)/bin/node"),
    settings=("/proc/self/stat",),  # For process.memoryUsage().
    sample="\n",
    flush="console.log(reply), as soon as the request's line has arrived",
    out_of_memory=r"FATAL ERROR: .*out of memory|Array buffer allocation failed",
    missing_module=r"Cannot find (?:module|package) '(?:[^'\n]*/)?([\w.@-]{1,60})'",
    mistakes={
        r"require is not defined in ES module|Cannot use import statement": Mistake(
            "It mixes import and require.", "Use import in .mjs files, require in .js files."
        ),
        r"^SyntaxError(?!.*JSON)": Mistake(
            "It has a syntax error.", "Fix the line that its output points at."
        ),
        r"Maximum call stack size exceeded": Mistake(
            "It ran out of stack.", "Look for endless recursion."
        ),
    },
)

TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    title="TypeScript",
    suffixes=(".ts", ".mts", ".cts"),
    run=f"{_NODE} --enable-source-maps {{bundle}}",
    # Types are dropped unchecked, so a bot needs no @types package.
    build="esbuild {entry} --bundle --platform=node --target=node{version} --sourcemap "
    "--log-level=error {output}",
    aliases=("ts",),
    words={"bundle": _bundle, "output": _output},
    install="apt install nodejs esbuild",
    download="Node from https://nodejs.org, then `npm install -g esbuild`",
    parts=("node_modules", "package.json"),
)
