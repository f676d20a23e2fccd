"""Compilers, flags and machines, and how a test runs a tool.

A *build* is a compiler's command line. Its first word may be a name in BUILDS: "portable -O1".
"""

import shutil
import subprocess
from pathlib import Path

import pytest

from fqgen.request import Machine

_CPU = Path("/proc/cpuinfo")
HOST_FEATURES = frozenset(_CPU.read_text().split() if _CPU.exists() else ())
HOST = Machine("x86_64", 64, HOST_FEATURES)
# Every variant is listed for it. One whose instructions the build lacks takes its portable path.
X86 = Machine(
    "x86_64", 64, frozenset({"adx", "bmi2", "pclmulqdq", "fma", "avx2", "avx512f", "avx512ifma"})
)
ARM = Machine("aarch64", 64, frozenset({"asimd", "pmull"}))
ALL = Machine("all", 64, X86.features | ARM.features)
WORD32 = Machine("portable", 32)

STRICT = "-Wall -Wextra -Wshadow -Wpedantic -Werror"
ADX = "-madx -mbmi2"
# At -O0, gcc otherwise compiles the functions that nothing calls.
QUICKLY = "gcc -std=c99 -O0 -ftoplevel-reorder"
_TRAP = "-fsanitize=undefined -fsanitize-undefined-trap-on-error"
_CROSS = "aarch64-linux-gnu-gcc"
BUILDS = {
    "native": "gcc -std=c99 -O2 -march=native",
    "unoptimised": f"{QUICKLY} -march=native -DFQ_VERIFY",
    "portable": f"{QUICKLY} -DFQ_PORTABLE -DFQ_VERIFY",
    "no-int128": f"{QUICKLY} -DFQ_PORTABLE -DFQ_VERIFY -U__SIZEOF_INT128__",
    "sanitized": f"gcc -std=c99 -O1 -DFQ_PORTABLE -DFQ_VERIFY {_TRAP}",
    "intel": "gcc -std=c99 -O1 -masm=intel",
    "system-gcc": "/usr/bin/gcc -std=c99 -O2 -march=native",
    "c++": "g++ -xc++ -std=c++17 -O2 -march=native",
    "native-clang": "clang -std=c99 -O2 -march=native",
    "clang++": "clang -xc++ -std=c++17 -O0 -march=native",
    "aarch64": f"{_CROSS} -std=c99 -O2 -static -march=armv8-a+crypto -DFQ_VERIFY",
    "aarch64-plain": f"{_CROSS} -std=c99 -O2 -static",
}
_EMULATORS = {_CROSS: "qemu-aarch64"}

needs_adx = pytest.mark.skipif(
    not {"adx", "bmi2"} <= HOST_FEATURES, reason="this processor lacks ADX"
)


def machine_for(build):
    return ARM if command_of(build)[0] == _CROSS else X86


def command_of(build):
    first, *flags = build.split()
    return [*BUILDS.get(first, first).split(), *flags]


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def attempt(name, *arguments, **options):
    """The finished process, whatever its status. The test is skipped if the tool is missing."""
    return subprocess.run([tool(name), *arguments], capture_output=True, timeout=1200, **options)


def run(name, *arguments, **options):
    """The finished process, which must have succeeded."""
    done = attempt(name, *arguments, **options)
    assert done.returncode == 0, f"{name} gave {done.returncode}: {done.stderr[:4000].decode()}"
    return done


def output_of(source, build, *arguments):
    """What the compiler prints for a text, as with -S -o-. It must not warn."""
    compiler, *flags = command_of(build)
    done = run(compiler, "-xc", *flags, *arguments, "-", input=source.encode())
    assert not done.stderr, done.stderr[:4000].decode()
    return done.stdout.decode()


def compile_program(source, build, folder, *arguments, linked=()):
    """The command that runs the program. It must compile without a warning."""
    compiler, *flags = command_of(build)
    emulator = [tool(_EMULATORS[compiler])] if compiler in _EMULATORS else []
    (folder / "program.c").write_text(source, encoding="utf-8")
    words = [*flags, *STRICT.split(), *arguments, "program.c", *linked, "-o", "program"]
    done = run(compiler, *words, cwd=folder)
    assert not done.stderr, done.stderr[:4000].decode()
    return [*emulator, folder / "program"]
