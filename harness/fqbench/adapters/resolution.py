"""Turns a manifest and one build of its library into the flags and files of a Library."""

import dataclasses
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fqbench.adapters.builds import Build, tuned_prefix
from fqbench.adapters.command import CommandError, run_build_command
from fqbench.adapters.discovery import is_shipped
from fqbench.adapters.handicaps import split_handicaps
from fqbench.adapters.hooks import load_hook
from fqbench.adapters.manifest import Manifest
from fqbench.adapters.probing import Findings, UnavailableError, probe
from fqbench.build.rustc import NoRustError, find_rust
from fqbench.contract.model import Library, Toolchain
from fqbench.system.locations import data_folder


@dataclass(frozen=True)
class Resolved:
    library: Library
    features: frozenset[str] = frozenset()
    build_failure: str = ""  # Why its build command failed, if it did.
    warning: str = ""
    findings: Findings = dataclasses.field(default_factory=Findings)
    only_for: frozenset[str] = frozenset()  # Features that a variant must require, to use it.


def resolve(manifest: Manifest, build: Build, toolchain: Toolchain) -> Resolved:
    """Raises UnavailableError if the library is not there."""
    if manifest.needs_cargo:
        _require_rust(manifest, build)
    hook_version = load_hook(manifest.hook).version if manifest.hook else ""
    library = Library(
        adapter=manifest.name,
        title=manifest.title,
        folder=manifest.folder,
        build=build.label,
        version=manifest.version or hook_version,
        sources=manifest.sources,
        summary=manifest.summary,
        own=not is_shipped(manifest),
    )
    links = bool(manifest.pkg_config or manifest.libraries)
    prefix = build.prefix if links or build.named else None
    compile_flags, link_flags = _prefix_flags(prefix) if prefix else ([], [])
    compile_flags += [f"-I{folder}" for folder in manifest.include]
    products: list[Path] = []
    if manifest.build:
        try:
            out = run_build_command(manifest, build, toolchain)
        except CommandError as error:
            return Resolved(library, build_failure=str(error))
        products = [out / product for product in manifest.products]
        compile_flags.append(f"-I{out}")
        shared = [f"-L{product.parent}" for product in products if ".so" in product.suffixes]
        link_flags += [*map(str, products), *shared]
    packaged_compile, packaged_link = _package_flags(manifest, prefix)
    compile_flags += [*packaged_compile, *manifest.flags]
    link_flags = _with_run_paths([*link_flags, *packaged_link, *manifest.link_flags])

    findings = Findings()
    if manifest.probe or links:
        source = manifest.probe or data_folder("runner") / "empty_probe.c"
        try:
            findings = probe(
                source, toolchain, [*compile_flags, f"-I{manifest.folder}"], link_flags
            )
        except UnavailableError as error:
            raise UnavailableError(f"{error}{_about_prefix(prefix, toolchain)}") from None
    version = findings.version or library.version
    if not version and manifest.pkg_config:
        version = _pkg_config(["--modversion", manifest.pkg_config[0]], prefix) or ""
    if _within(findings.binaries[:1], tuned_prefix()):
        version = f"{version} tuned".strip()
    handicaps, narrow_handicaps = split_handicaps(findings.handicaps)
    library = dataclasses.replace(
        library,
        version=version.strip(),
        handicaps=handicaps,
        narrow_handicaps=narrow_handicaps,
        compile_flags=(*compile_flags, *map(_feature_flag, findings.features)),
        link_flags=tuple(link_flags),
        files=tuple(dict.fromkeys((*products, *map(Path, findings.binaries)))),
    )
    warning = _check_origin(manifest, build, findings)
    only_for = frozenset([build.label] if build.further else [])
    features = only_for.union(findings.features)
    return Resolved(library, features, warning=warning, findings=findings, only_for=only_for)


def _about_prefix(prefix: Path | None, toolchain: Toolchain) -> str:
    """Why a prefix may be of no use. Another compiler cannot read the system's own headers."""
    if prefix is None:
        return ""
    if not prefix.is_dir():
        return f"; there is no folder {prefix}"
    if (prefix / "include/stdio.h").is_file() and not _within([toolchain.cc], prefix):
        return f"; {prefix} holds a C library too, so use its compiler: --cxx {prefix}/bin/g++"
    return ""


def _feature_flag(feature: str) -> str:
    return f"-DFQB_FEATURE_{re.sub('[^A-Z0-9]', '_', feature.upper())}"


def _require_rust(manifest: Manifest, build: Build) -> None:
    try:
        find_rust(manifest.folder)
    except NoRustError as error:
        raise UnavailableError(str(error)) from None
    if build.named and not (manifest.pkg_config or manifest.libraries):
        raise UnavailableError("--lib cannot choose a crate; copy the adapter and edit Cargo.toml")


def library_folders(prefix: Path) -> list[Path]:
    candidates = [prefix / "lib", prefix / "lib64", *sorted(prefix.glob("lib/*-linux-*"))]
    return [folder for folder in candidates if folder.is_dir()] or [prefix]


def _prefix_flags(prefix: Path) -> tuple[list[str], list[str]]:
    include = prefix / "include" if (prefix / "include").is_dir() else prefix
    return [f"-I{include}"], [f"-L{folder}" for folder in library_folders(prefix)]


def _pkg_config(arguments: Sequence[str], prefix: Path | None) -> str | None:
    path = [str(folder / "pkgconfig") for folder in library_folders(prefix)] if prefix else []
    path += filter(None, [os.environ.get("PKG_CONFIG_PATH")])
    environment = {**os.environ, "PKG_CONFIG_PATH": os.pathsep.join(path)}
    command = [os.environ.get("PKG_CONFIG", "pkg-config"), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _package_flags(manifest: Manifest, prefix: Path | None) -> tuple[list[str], list[str]]:
    """From pkg-config, or plain -l flags where that does not know the packages."""
    answer = None
    if manifest.pkg_config:
        answer = _pkg_config(["--cflags", "--libs", *manifest.pkg_config], prefix)
        if answer is None and not manifest.libraries:
            raise UnavailableError(f"pkg-config does not find {' and '.join(manifest.pkg_config)}")
    if answer is None:
        return [], [_library_flag(name, prefix) for name in manifest.libraries]
    words = shlex.split(answer)
    linking = [w for w in words if w.startswith(("-l", "-L", "-Wl,")) or w.endswith((".a", ".so"))]
    threads = [word for word in words if word == "-pthread"]
    return [word for word in words if word not in linking], linking + threads


def _library_flag(name: str, prefix: Path | None) -> str:
    """Some libraries call their archive NAME.a, which -lNAME does not find."""
    folders = library_folders(prefix) if prefix else []
    bare = any((folder / f"{name}.a").is_file() for folder in folders)
    return f"-l:{name}.a" if bare else f"-l{name}"


def _with_run_paths(flags: list[str]) -> list[str]:
    """What is loaded has to be what was linked, whatever LD_LIBRARY_PATH says.

    Old-style run paths come before that variable and hold for the libraries' own needs too.
    """
    folders = dict.fromkeys(flag[2:] for flag in flags if flag.startswith("-L"))
    if not folders and not any(flag.startswith("-l") for flag in flags):
        return flags
    run_paths = [f"-Wl,-rpath,{folder}" for folder in folders]
    return ["-Wl,--disable-new-dtags,--no-as-needed", *run_paths, *flags]


def _within(paths: Sequence[str], folder: Path) -> bool:
    return any(Path(os.path.abspath(path)).is_relative_to(folder) for path in paths)


def _check_origin(manifest: Manifest, build: Build, findings: Findings) -> str:
    """Refuses a --lib folder that the compiler passed over. Returns a warning if it half did."""
    if not build.named or build.prefix is None or manifest.build:
        return ""
    # An archive is listed after the shared libraries that it needs.
    stems = tuple(f"{lib}{name}." for name in manifest.libraries[:1] for lib in ("lib", ""))
    main = [path for path in findings.binaries if Path(path).name.startswith(stems)]
    binary = _within((main or findings.binaries)[:1], build.prefix)
    headers = _within(findings.headers, build.prefix)
    if build.prefix == tuned_prefix() and not binary:
        raise UnavailableError(f"it has not been built here; run ./just tune-peers {manifest.name}")
    if not binary and not headers and (manifest.probe or findings.binaries):
        cause = f"{build.prefix} holds no build of it; name the --prefix that it was installed in"
        raise UnavailableError(cause)
    name = "@".join(filter(None, (manifest.name, build.label)))
    if findings.binaries and not binary:
        return f"{name} takes its headers from {build.prefix}, but loads {findings.binaries[0]}"
    if manifest.probe and not headers:
        return f"{name} loads {findings.binaries[0]}, but with the headers of another build"
    return ""
