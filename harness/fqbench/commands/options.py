"""The options that choose implementations, shared by the commands that run them."""

import argparse
import shlex

from fqbench.adapters.roster import Roster
from fqbench.toolchain import host_toolchains

_OPTIONS = (
    ("--impl", "IMPL", "an adapter (ntl) or one of its variants (ntl/ZZ_p)"),
    ("--adapters", "DIR", "an adapter of your own, or a folder of them"),
    ("--lib", "NAME@LABEL=DIR", "enter the build of a library that is installed in DIR"),
    ("--cxx", "COMPILER", "a C++ compiler, with the C compiler beside it (default: $CXX, or g++)"),
    ("--cflags", "FLAGS", "compiler flags, as in --cflags=-O3 (default: -O2 -march=native)"),
)


def add_roster_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("implementations (each option may be repeated)")
    for flag, metavar, summary in _OPTIONS:
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=summary)


def roster_from(arguments: argparse.Namespace) -> Roster:
    toolchains = host_toolchains(arguments.cxx, arguments.cflags)
    return Roster(arguments.impl, arguments.adapters, arguments.lib, toolchains)


def build_options(arguments: argparse.Namespace) -> list[str]:
    """The options, all but --impl, as shell words that give another command the same builds."""
    return [
        f"{flag}={shlex.quote(value)}" if value.startswith("-") else f"{flag} {shlex.quote(value)}"
        for flag, _, _ in _OPTIONS[1:]
        for value in getattr(arguments, flag.removeprefix("--"))
    ]
