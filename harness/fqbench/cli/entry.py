"""The command line: picks a command, and turns bad input into one message and exit 2."""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence

from fqbench.syntax.errors import InputError
from fqbench.version import VERSION
from fqreport.errors import ResultsError

# Each is the module fqbench.cli.commands.NAME, imported only when it is asked for.
COMMANDS = {
    "bench": "verify, measure and report a suite",
    "eval": "run a trace on a table of operands, untimed",
    "check": "test implementations against the oracle",
    "list": "list the implementations, fields, traces or suites",
    "report": "turn results files into a page, a table or an export",
    "compare": "list what changed between two runs; exit 1 on a regression",
    "site": "build a static site from a folder of results files",
    "merge": "join the results files of a sharded run",
    "gen": "write a field's arithmetic as standalone C or Rust",
    "leak": "test whether an implementation's time depends on its operands",
    "prove": "prove compiled arithmetic right for every operand",
    "new-adapter": "write a working adapter to start from",
    "doctor": "describe this machine and check the harness on it",
    "completion": "print a shell completion script",
}

EXAMPLES = """examples:
  fqbench bench quick
  fqbench bench --field 2^255-19 --trace mul --impl fq --impl gmp
  fqbench gen p256 --tag p256 -o p256.h
  fqbench COMMAND --help"""


def make_parser(configured: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """The parser, with the options of the `configured` commands."""
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="fqbench",
        description="Which finite-field implementation is fastest here, and is it right?",
        epilog=EXAMPLES,
        formatter_class=raw,
    )
    parser.add_argument("--version", action="version", version=f"fqbench {VERSION}")
    parser.set_defaults(make_parser=make_parser)  # For `completion`, which describes them all.
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=summary, formatter_class=raw, allow_abbrev=False
        )
        if name in configured:
            module = importlib.import_module(f"fqbench.cli.commands.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _join_flags(words: Sequence[str]) -> list[str]:
    """In `--cflags -O3`, argparse would take the value for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--cflags"]:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _flush() -> None:
    """What cannot be written is dropped, or Python would try again, and complain, as it exits."""
    failure = None
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            failure = error
    if failure:
        raise failure


def main(argv: Sequence[str] | None = None) -> int:
    words = _join_flags(sys.argv[1:] if argv is None else argv)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if sys.__stdout__:
        sys.__stdout__.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        try:
            arguments = make_parser(words[:1]).parse_args(words)
            arguments.words = words
            return int(arguments.run(arguments))
        finally:
            _flush()
    except (InputError, ResultsError) as error:
        print(f"fqbench: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"fqbench: {place}{error.strerror or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("fqbench: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
