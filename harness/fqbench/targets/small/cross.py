"""Builds programs for a small processor, and the simulator that runs them."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fqbench.locations import cache_folder
from fqbench.targets.small.processor import Engine, Processor, native_file

_TIME_LIMIT = 300
_SECTIONS = ("-ffunction-sections", "-fdata-sections")


class BuildFailed(Exception):
    """The message is the tool's."""


def run_tool(*command: str | Path, text: str | None = None) -> str:
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, errors="replace",
            timeout=_TIME_LIMIT, check=False,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise BuildFailed(f"{command[0]} took more than {_TIME_LIMIT} s") from None
    if done.returncode:
        raise BuildFailed(done.stderr.strip())
    return done.stdout


@cache
def version(compiler: str) -> str:
    return run_tool(compiler, "--version").splitlines()[0]


def _cached(command: Sequence[str | Path], *contents: str | bytes) -> Path:
    """What `command -o FILE` makes. `contents` must stand for everything that it reads."""
    digest = hashlib.sha256(repr((version(str(command[0])), command[1:], contents)).encode())
    path = cache_folder() / "small" / digest.hexdigest()[:32]
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            run_tool(*command, "-o", Path(folder, "made"))
            os.replace(Path(folder, "made"), path)
    return path


@cache
def simulator_program(engine: Engine) -> Path:
    """The libraries are the system's, which the pinned environment's compiler does not search."""
    compilers = filter(None, (shutil.which("cc", path=os.defpath), shutil.which("cc")))
    sources = [native_file(name) for name in ("serve.c", engine.source)]
    headers = [native_file(name) for name in ("engine.h", "unicorn_core.h")]
    failure = BuildFailed("there is no C compiler for this machine")
    for compiler in compilers:
        try:
            command = (compiler, "-O2", *sources, f"-l{engine.library}")
            return _cached(command, *(each.read_bytes() for each in (*sources, *headers)))
        except BuildFailed as error:
            failure = error
    raise failure


def missing_packages(processor: Processor) -> list[str]:
    packages = [] if processor.has_compiler() else list(processor.packages)
    try:
        simulator_program(processor.engine)
    except BuildFailed:
        packages.append(processor.engine.package)
    return packages


@cache
def _environment_flags(processor: Processor) -> tuple[str, ...]:
    if not processor.bare:
        return (*processor.flags, *_SECTIONS)
    own_headers = run_tool(processor.compiler, "-print-file-name=include").strip()
    return (
        *processor.flags, *_SECTIONS, "-ffreestanding", "-fbuiltin", "-fno-pic",
        "-fno-stack-protector", "-nostdinc", "-D_LIBC_LIMITS_H_",
        "-isystem", own_headers, "-isystem", str(native_file("include")),
    )  # fmt: skip


def compile_source(processor: Processor, source: Path, flags: Sequence[str] = ("-O2",)) -> Path:
    """An object file, from C or assembly. The preprocessed text keys the cache."""
    command = (processor.compiler, *_environment_flags(processor), *flags)
    text = source.read_bytes() if source.suffix == ".s" else run_tool(*command, "-E", "-P", source)
    return _cached((*command, "-c", source), text)


def compile_text(processor: Processor, text: str, flags: Sequence[str] = ("-O2",)) -> Path:
    folder = cache_folder() / "small"
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.c"
    if not source.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False, encoding="utf-8") as file:
            file.write(text)
        os.replace(file.name, source)
    return compile_source(processor, source, flags)


@cache
def _runtime(processor: Processor) -> Path:
    flags = ("-O2", "-fno-builtin", "-fno-tree-loop-distribute-patterns")
    return compile_source(processor, native_file("runtime.c"), flags)


def link(processor: Processor, objects: Sequence[Path], roots: Sequence[str] = ()) -> Path:
    """An ELF file. With `roots`, it has only those functions and what they refer to."""
    command: list[str | Path] = [processor.compiler, *processor.flags, *objects]
    script = native_file("flat.ld")
    if processor.bare:
        command += [_runtime(processor), "-nostdlib", "-static", "-no-pie", "-T", script]
    else:
        command += ["-nostartfiles"]
    command += ["-Wl,--build-id=none"]
    if roots:
        command += [f"-Wl,--gc-sections,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots)]
    return _cached(command, script.read_bytes())
