"""The compilers and flags that a run builds with."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from fqbench.build.arm_flags import NATIVE, native_flag
from fqbench.contract.model import Toolchain
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import host_machine

DEFAULT_FLAGS = ("-O2", NATIVE)
STANDARD = {"c": "-std=gnu99", "c++": "-std=gnu++17"}

# The C driver that stands beside each C++ one. `clang++` comes first because it contains `g++`.
_C_DRIVERS = (("clang++", "clang"), ("g++", "gcc"), ("c++", "cc"), ("icpx", "icx"))


def host_toolchains(
    cxx: Sequence[str] = (), cflags: Sequence[str] = (), exact: bool = False
) -> list[Toolchain]:
    """Every compiler with every set of flags, labelled by what tells them apart.

    With `exact`, flags that are given replace the defaults, as they must for a proof of a build.
    """
    pairs = list(dict.fromkeys(_drivers(name) for name in cxx)) or [_default_drivers()]
    flag_sets = {_flags(text, exact and bool(cflags)): text for text in cflags or [""]}
    names = [Path(path).name for _, path in pairs]
    toolchains = []
    for (c_path, cxx_path), name in zip(pairs, names, strict=True):
        for asked, written in flag_sets.items():
            flags = _for_this_cpu(cxx_path, asked)
            label = []
            if len(pairs) > 1:
                label.append(name if names.count(name) == 1 else cxx_path)
            if len(flag_sets) > 1:
                label += written.split()
            if cflags:
                _try_flags(cxx_path, flags)
            toolchains.append(
                Toolchain(c_path, cxx_path, flags, _description(cxx_path), " ".join(label))
            )
    return toolchains


def _flags(text: str, exact: bool) -> tuple[str, ...]:
    """The user's flags follow the defaults, so that -funroll-loops alone does not mean -O0."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"--cflags {text}: {str(error).lower()}") from None
    overridden = {"-O2": ("-O",), NATIVE: ("-march=", "-mcpu=")}
    kept = [f for f in DEFAULT_FLAGS if not any(w.startswith(overridden[f]) for w in words)]
    return tuple(words) if exact else (*kept, *words)


def _for_this_cpu(compiler: str, flags: tuple[str, ...]) -> tuple[str, ...]:
    machine = host_machine()
    if machine.arch != "aarch64":
        return flags
    return tuple(native_flag(compiler, machine.features) if f == NATIVE else f for f in flags)


def _find(name: str, origin: str) -> str:
    path = shutil.which(os.path.expanduser(name))
    if path is None:
        raise InputError(f"{origin}: there is no compiler {name}")
    return os.path.abspath(path)


def _drivers(name: str, origin: str = "--cxx") -> tuple[str, str]:
    cxx = Path(_find(name, origin))
    for plus, plain in _C_DRIVERS:
        if plus in cxx.name:
            return _find(str(cxx.with_name(cxx.name.replace(plus, plain))), origin), str(cxx)
    raise InputError(f"{origin}: {name} is not named like a C++ compiler (g++, clang++-17, c++)")


def _default_drivers() -> tuple[str, str]:
    cc, cxx = os.environ.get("CC"), os.environ.get("CXX")
    if cc and cxx:
        return _find(cc, "$CC"), _find(cxx, "$CXX")
    found = cxx or next(filter(shutil.which, ("g++", "clang++", "c++")), None)
    if found is None:
        raise InputError("there is no C++ compiler on PATH; install g++, or name one with --cxx")
    pair = _drivers(found, "$CXX" if cxx else "PATH")
    return (_find(cc, "$CC"), pair[1]) if cc else pair


@functools.cache
def _description(compiler: str) -> str:
    done = subprocess.run([compiler, "--version"], capture_output=True, text=True, check=False)
    if done.returncode or not done.stdout.strip():
        raise InputError(f"{compiler} --version failed, so it cannot be a working compiler")
    return done.stdout.splitlines()[0]


@functools.cache
def _try_flags(compiler: str, flags: tuple[str, ...]) -> None:
    command = [compiler, *flags, "-fsyntax-only", "-x", "c++", os.devnull]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = re.search(r"error: (.*)", done.stderr)
        raise InputError(f"--cflags: {Path(compiler).name}: {cause[1] if cause else done.stderr}")
