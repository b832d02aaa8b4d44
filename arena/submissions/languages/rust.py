"""Rust, compiled by rustc alone or by Cargo, offline."""

import json
import posixpath
import re
import sys

from arena.submissions.languages.declaration import (
    PROGRAM,
    Language,
    Layout,
    Probe,
    Project,
    Sources,
)
from arena.submissions.languages.reading import likeliest, setting, stem, table

_CARGO = "Cargo.toml"
_LINKER = "{library}/arena/launcher/runnable-gcc.sh"
_FLAGS, _OUTSIDE = "-C strip=debuginfo", ""
if sys.platform == "linux":
    _FLAGS += " -C link-arg={library}/arena/launcher/stack.c"
    # From /, as Cargo reads the settings in each folder above its own, such as the organiser's.
    _OUTSIDE = "env -C / "


def _manifest_of(files: Sources, entry: str) -> str | None:
    folder = entry
    while folder:
        folder = posixpath.dirname(folder)
        if (manifest := posixpath.join(folder, _CARGO)) in files:
            return manifest
    return None


def _programs(files: Sources, manifest: str) -> dict[str, str]:
    """The names of a package's programs, by their files."""
    folder = manifest.removesuffix(_CARGO)
    programs = {f"{folder}src/main.rs": setting(files, manifest, "package", "name")}
    for path in files:
        if found := re.fullmatch(r"src/bin/([^/]+)(/main)?\.rs", path.removeprefix(folder)):
            programs[path] = found[1]
    declared = setting(files, manifest, "bin")
    for each in declared if isinstance(declared, list) else ():
        if isinstance(each, dict) and isinstance(each.get("path"), str):
            programs[posixpath.normpath(folder + each["path"])] = each.get("name")
    usable = {path: name for path, name in programs.items() if isinstance(name, str)}
    return {p: name for p, name in usable.items() if p in files and re.fullmatch(r"[\w-]+", name)}


def _named_entry(files: Sources) -> str | None:
    if _CARGO not in files:
        return None
    programs, default = _programs(files, _CARGO), setting(files, _CARGO, "package", "default-run")
    members = (path for path in files if re.fullmatch(r"([^/]+/){1,2}src/main\.rs", path))
    chosen = [path for path, name in programs.items() if name == default]
    return likeliest(chosen or programs or members)


def _target(project: Project) -> list[str]:
    files, entry, folder = project
    manifest = _manifest_of(files, entry) or _CARGO
    name = _programs(files, manifest).get(entry, stem(entry))
    words = ["--manifest-path", f"{folder}/{manifest}", f"--bin={name}"]
    own = [path for path in (".cargo/config.toml", ".cargo/config") if path in files][:1]
    words += [f"--config={folder}/{path}" for path in own]
    if _vendored(files) and not any(table(files, path, "source") for path in own):
        words.append("--config=source.crates-io.replace-with='included'")
        words.append(f"--config=source.included.directory='''{folder}/vendor'''")
    return words


def _vendored(files: Sources) -> set[str]:
    marks = (re.fullmatch(r"vendor/([^/]+)/\.cargo-checksum\.json", path) for path in files)
    return {re.sub(r"-\d+\.\d.*", "", found[1]) for found in marks if found}


def _downloads(files: Sources) -> list[str]:
    kinds = ("dependencies", "build-dependencies", "dev-dependencies")
    wanted = {name: how for kind in kinds for name, how in table(files, _CARGO, kind).items()}
    local = {name for name, how in wanted.items() if isinstance(how, dict) and "path" in how}
    return sorted(wanted.keys() - local - _vendored(files))


def _as_workspace(files: Sources) -> Sources:
    """Or Cargo would seek one in the folders above, such as the author's own project."""
    if _CARGO not in files or setting(files, _CARGO, "workspace") is not None:
        return {}
    # Its path dependencies would become members, and their tests' dependencies be needed.
    others = sorted({path.partition("/")[0] for path in files if path.endswith(f"/{_CARGO}")})
    return {_CARGO: files[_CARGO] + f"\n[workspace]\nexclude = {json.dumps(others)}\n".encode()}


_BY_CARGO = Layout(
    fits=lambda files, entry: _manifest_of(files, entry) is not None,
    build=(
        f"{_OUTSIDE}cargo rustc --quiet --release --offline --jobs 2 "
        f"--target-dir {{folder}}/.tmp/target {{target}} -- {_FLAGS}",
    ),
    amend=lambda files, version: _as_workspace(files),
    programs=".tmp/target/**/release/*",
    needs=("cargo",),
)

RUST = Language(
    "rust",
    "Rust",
    (".rs",),
    run=f"./{PROGRAM}",
    build=f"rustc -O --edition 2021 --crate-name bot {_FLAGS} -o {PROGRAM} {{entry}}",
    aliases=("rs",),
    words={"target": _target},
    build_env={
        "CARGO_NET_OFFLINE": "true",
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER": _LINKER,
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": _LINKER,
    },
    named_entry=_named_entry,
    project_file=_CARGO,
    layouts={"cargo": _BY_CARGO},
    downloads=_downloads,
    how_to_include="Run `cargo vendor`, and include the folder vendor.",
    install="apt install rustc cargo",
    download="from https://rustup.rs",
    oldest="1.63",
    version=Probe("rustc --version"),
    home=Probe("rustc --print sysroot", r"^((?:/|\w:).*)"),
    also_needs=() if sys.platform == "win32" else ("cc",),
    sample="fn main() {}",
    flush="println!, or out.flush() on a BufWriter",
    out_of_memory=r"memory allocation of \d+ bytes failed",
)
