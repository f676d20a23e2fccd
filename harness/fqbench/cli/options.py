"""The options that choose implementations, shared by the commands that run them."""

import argparse

from fqbench.adapters.roster import Roster
from fqbench.plan.spec import BuildOptions

_OPTIONS = (
    ("--impl", "IMPL", "an adapter (ntl) or one of its variants (ntl/ZZ_p)"),
    ("--adapters", "DIR", "an adapter of your own, or a folder of them"),
    ("--lib", "NAME@LABEL=DIR", "enter the build of a library that is installed in DIR"),
    ("--cxx", "COMPILER", "a C++ compiler, with the C compiler beside it (default: $CXX, or g++)"),
)
_ADDED_FLAGS = "added to -O2 -march=native, as in --cflags=-O3; -O or -march replaces its like"


def add_roster_options(parser: argparse.ArgumentParser, cflags: str = _ADDED_FLAGS) -> None:
    group = parser.add_argument_group("implementations (each option may be repeated)")
    for flag, metavar, summary in (*_OPTIONS, ("--cflags", "FLAGS", cflags)):
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=summary)


def builds_from(arguments: argparse.Namespace) -> BuildOptions:
    given = (arguments.adapters, arguments.lib, arguments.cxx, arguments.cflags)
    return BuildOptions(*map(tuple, given))


def roster_from(arguments: argparse.Namespace) -> Roster:
    return builds_from(arguments).roster(arguments.impl)
