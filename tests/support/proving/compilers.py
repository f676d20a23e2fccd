"""The compilers that proofs are tested with, or a skip."""

import platform
import shutil

import pytest

from fqbench.adapters.roster import Roster
from fqbench.api import proofs
from fqbench.build.toolchain import host_toolchains
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqgen import catalog
from fqgen.request import Prime

_NAMES = {"gcc": "g++", "clang": "clang++", "aarch64": "aarch64-linux-gnu-g++"}


def driver(name):
    cross = name == "aarch64" and platform.machine() != name
    found = _NAMES[name if cross or name != "aarch64" else "gcc"]
    for tool in (found, "qemu-aarch64")[: 1 + cross]:
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    return found


def toolchain(name, *flags):
    return proofs.usable(host_toolchains([driver(name)], flags)[0])


def require_x86(*features):
    machine = host_machine()
    if machine.arch != "x86_64" or not machine.features >= set(features):
        pytest.skip(f"this processor lacks {' or '.join(('x86-64', *features))}")


def contestant(impl, field, compiler="gcc", *flags, adapters=()):
    """Without `impl`, the default kernel for a prime."""
    chain, field = toolchain(compiler, *flags), parse_field(field)
    machine = proofs.machine_of(chain)
    impl = impl or f"fq/{catalog.choose(Prime(field.p), machine).name}"
    (found,) = Roster([impl], adapters, toolchains=[chain]).contestants(field, machine)
    return found, field
