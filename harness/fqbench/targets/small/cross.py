"""Builds programs for a small processor, and the simulator that runs them."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fqbench.build.cache import compile_cached
from fqbench.build.tools import BuildFailure
from fqbench.targets.small.processor import Engine, Processor, native_file

_SECTIONS = ("-ffunction-sections", "-fdata-sections")


@cache
def ask_compiler(processor: Processor, option: str) -> str:
    done = subprocess.run([processor.compiler, option], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()[0]


@cache
def simulator_program(engine: Engine) -> Path:
    """The libraries are the system's, which the pinned environment's compiler does not search."""
    compilers = filter(None, (shutil.which("cc", path=os.defpath), shutil.which("cc")))
    failure = BuildFailure("there is no C compiler for this machine")
    for compiler in compilers:
        try:
            serve = compile_cached([compiler, "-O2", "-c"], native_file("serve.c"), ".o")
            source = native_file(engine.source)
            return compile_cached([compiler, "-O2"], source, "", [serve, f"-l{engine.library}"])
        except BuildFailure as error:
            failure = error
    raise failure


def missing_packages(processor: Processor) -> list[str]:
    """By Debian's names."""
    packages = [] if processor.has_compiler() else list(processor.packages)
    try:
        simulator_program(processor.engine)
    except BuildFailure:
        packages.append(processor.engine.package)
    return packages


def _environment_flags(processor: Processor) -> tuple[str, ...]:
    if not processor.bare:
        return _SECTIONS
    return (
        *_SECTIONS, "-ffreestanding", "-fbuiltin", "-fno-pic", "-fno-stack-protector",
        "-nostdinc", "-D_LIBC_LIMITS_H_",
        "-isystem", ask_compiler(processor, "-print-file-name=include"),
        f"-I{native_file('include')}",
    )  # fmt: skip


def compile_object(
    processor: Processor, source: Path | tuple[str, str], flags: Sequence[str] = ("-O2",)
) -> Path:
    """From C or assembly: a file, or a file name and its text."""
    command = [processor.compiler, *processor.flags, *_environment_flags(processor), *flags, "-c"]
    return compile_cached(command, source, ".o")


def link(processor: Processor, objects: Sequence[Path], roots: Sequence[str] = ()) -> Path:
    """An ELF file. With `roots`, it has only those symbols and what they refer to."""
    first, *rest = objects
    more: list[str | Path] = [*rest, "-Wl,--build-id=none"]
    if processor.bare:
        flags = ("-O2", "-fno-builtin", "-fno-tree-loop-distribute-patterns")
        runtime = compile_object(processor, native_file("runtime.c"), flags)
        more += [runtime, "-nostdlib", "-static", "-no-pie", "-T", native_file("flat.ld")]
    else:
        more += ["-nostartfiles"]
    if roots:
        more += [f"-Wl,--gc-sections,-e,{roots[0]}", *(f"-Wl,-u,{root}" for root in roots)]
    return compile_cached([processor.compiler, *processor.flags], first, ".elf", more)
