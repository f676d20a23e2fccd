"""The Rust compiler, and the flags that it gets beside a C toolchain."""

import os
import platform
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fqbench.contract.model import Contestant, Toolchain
from fqcore.records import CompilerInfo

OLDEST = (1, 85)  # For the 2024 edition.


class NoRustError(Exception):
    """Its text says what is missing, and how to get it."""


@dataclass(frozen=True)
class Rust:
    cargo: str
    rustc: str
    description: str  # The first line of --version.
    host: str


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def _oldest_for(adapter: Path) -> tuple[int, ...]:
    try:
        package = tomllib.loads((adapter / "Cargo.toml").read_text("utf-8-sig"))["package"]
        return max(OLDEST, _version(package["rust-version"]))
    except (OSError, ValueError, KeyError, TypeError):  # A faulty file is for the build to report.
        return OLDEST


def find_rust(adapter: Path | None = None) -> Rust:
    """From PATH, or from where rustup installs. Raises NoRustError.

    It must meet the `rust-version` in the Cargo.toml of the adapter, if one is given.
    """
    oldest = _oldest_for(adapter) if adapter else OLDEST
    advice = f"install Rust {oldest[0]}.{oldest[1]} or later with rustup, or conda-forge's rust"
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    path = os.pathsep.join([os.environ.get("PATH", ""), str(home / "bin")])
    cargo, rustc = (shutil.which(name, path=path) for name in ("cargo", "rustc"))
    if not cargo or not rustc:
        raise NoRustError(f"there is no {'rustc' if cargo else 'cargo'}; {advice}")
    if not (rust := _described(cargo, rustc)):
        raise NoRustError(f"{rustc} does not run; {advice}")
    if _version(release := rust.description.split()[1]) < oldest:
        raise NoRustError(f"rustc {release} is too old; {advice}")
    return rust


@cache
def _described(cargo: str, rustc: str) -> Rust | None:
    # rustup chooses a version by the current folder, so ask it once and keep to the answer.
    def ask(*options: str) -> list[str]:
        done = subprocess.run([rustc, *options], capture_output=True, text=True, check=False)
        return [] if done.returncode else done.stdout.strip().splitlines()

    if not (about := ask("--version", "--verbose")) or not (root := ask("--print", "sysroot")):
        return None
    description, *lines = about
    facts = dict(line.split(": ", 1) for line in lines if ": " in line)
    own = str(Path(root[0], "bin"))
    cargo, rustc = (
        shutil.which("cargo", path=own) or cargo,
        shutil.which("rustc", path=own) or rustc,
    )
    return Rust(cargo, rustc, description, facts["host"])


def rust_flags(toolchain: Toolchain) -> tuple[str, ...]:
    """For every crate: the C compiler's CPU, checks in place of its sanitizers, and $RUSTFLAGS."""
    option = "-march=" if platform.machine() == "x86_64" else "-mcpu="
    cpus = [flag.removeprefix(option) for flag in toolchain.flags if flag.startswith(option)]
    flags = [f"-Ctarget-cpu={cpus[-1] if cpus else 'native'}"]
    if any(flag.startswith("-fsanitize") for flag in toolchain.flags):
        flags += ["-Cdebug-assertions", "-Coverflow-checks"]
    return (*flags, *os.environ.get("RUSTFLAGS", "").split())


def profile(adapter: Path) -> dict[str, object]:
    """Link-time optimisation inlines across crates. It takes seconds, so only if there are any."""
    across_crates = {"lto": "fat"} if (adapter / "Cargo.toml").exists() else {}
    return {"opt-level": 3, "codegen-units": 1, **across_crates, "panic": "abort"}


def compiler_info(contestant: Contestant) -> CompilerInfo:
    """Of the compiler that builds the contestant's traces."""
    toolchain = contestant.toolchain
    if contestant.variant.language != "rust":
        return CompilerInfo(toolchain.description, toolchain.flags, toolchain.label)
    flags = (f"-C{name}={value}" for name, value in profile(contestant.library.folder).items())
    return CompilerInfo(find_rust().description, (*flags, *rust_flags(toolchain)), toolchain.label)
