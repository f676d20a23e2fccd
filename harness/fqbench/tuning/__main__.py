"""`./just tune-peers`, or `python -m fqbench.tuning`."""

import argparse
import graphlib
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from fqbench.adapters.builds import tuned_prefix
from fqbench.adapters.discovery import find_adapters
from fqbench.adapters.manifest import Tuning
from fqbench.adapters.roster import Roster
from fqbench.build.toolchain import host_toolchains
from fqbench.syntax.errors import InputError, suggestion
from fqbench.tuning.debian import fetch_sources
from fqbench.tuning.install import TuningError, install, records_folder, uninstall


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="just tune-peers",
        description="Build the libraries for this CPU. Later runs use those builds.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "libraries",
        nargs="*",
        metavar="NAME[=ARCHIVE]",
        help="a library (default: all), and its source release (default: Debian's)",
    )
    add("--suite", default="testing", help="the Debian suite of the sources (default: testing)")
    add("--mirror", metavar="URL", help="a Debian mirror (default: the one that apt uses)")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="compilers to run at once")
    add("--adapters", action="append", default=[], metavar="DIR", help="adapters of your own")
    add("--remove", action="store_true", help="delete the tuned builds, and so use packaged ones")
    return parser


def _archive(text: str) -> Path:
    if not Path(text).expanduser().is_file():
        raise InputError(f"there is no archive {text}")
    return Path(text).expanduser().resolve()


def _companions(tuning: Tuning) -> list[str]:
    """The further source packages that a library can be built with."""
    return tuning.debian_source.split()[1:]


def _named_companions(words: Sequence[str], tunings: Mapping[str, Tuning]) -> dict[str, Path]:
    """Takes words such as gf2x=ARCHIVE, which need their library's word beside them."""
    given = {name.lower(): archive for name, _, archive in (w.partition("=") for w in words)}
    found = {}
    for library, tuning in tunings.items():
        for name in given.keys() & _companions(tuning):
            if library not in given or not given[name]:
                raise InputError(f"{name} is built with {library}; write {library} {name}=ARCHIVE")
            found[name] = _archive(given[name])
    return found


def _requests(words: Sequence[str], tunings: Mapping[str, Tuning]) -> dict[str, Path | None]:
    """Library -> its archive, if one is named; each after those that it builds on."""
    requests: dict[str, Path | None] = {}
    for word in words or list(tunings):
        name, named, archive = word.partition("=")
        name = name.lower()
        if name not in tunings:
            hint = suggestion(name, tunings) or f"; there are {', '.join(tunings)}"
            raise InputError(f"there is no way to build {name}{hint}")
        if not named and not tunings[name].debian_source:
            raise InputError(f"{name} has no Debian source; write {name}=ARCHIVE")
        requests[name] = _archive(archive) if named else None
    order = graphlib.TopologicalSorter({name: tunings[name].after for name in requests})
    return {name: requests[name] for name in order.static_order() if name in requests}


def _tune(arguments: argparse.Namespace) -> None:
    manifests = find_adapters(arguments.adapters)
    tunings = {name: each.tuning for name, each in manifests.items() if each.tuning}
    given = _named_companions(arguments.libraries, tunings)
    words = [word for word in arguments.libraries if word.partition("=")[0].lower() not in given]
    requests = _requests(words, tunings)
    tools = dict.fromkeys(tool for name in requests for tool in ("tar", *tunings[name].tools))
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        names = " ".join(tool.replace("libtoolize", "libtool") for tool in missing)
        raise InputError(f"building needs {', '.join(missing)}; on Debian, apt install {names}")
    toolchain = host_toolchains()[0]
    with tempfile.TemporaryDirectory() as scratch:
        archives = dict(given)
        wanted = (tunings[name].debian_source.split() for name in requests if not requests[name])
        if packages := [package for each in wanted for package in each if package not in given]:
            print(f"Fetching {', '.join(packages)} from Debian {arguments.suite}", file=sys.stderr)
            archives |= fetch_sources(packages, arguments.suite, arguments.mirror, Path(scratch))
        for name, named in requests.items():
            tuning, jobs = tunings[name], max(1, arguments.jobs)
            archive = named or archives[tuning.debian_source.split()[0]]
            companions = {each: archives[each] for each in _companions(tuning) if each in archives}
            print(f"Building {archive.name}; the log is in {records_folder()}", file=sys.stderr)
            if not install(name, tuning, archive, toolchain, jobs, companions):
                print("  already built", file=sys.stderr)
    roster = Roster(list(requests), arguments.adapters, toolchains=[toolchain])
    for library in roster.libraries:
        print(f"{library.title} {library.version}: {'; '.join(library.handicaps) or 'no handicap'}")
    print(f"Later runs use the builds in {tuned_prefix()}")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.remove:
        if arguments.libraries:
            parser.error("--remove takes no library, since they build on each other")
        uninstall()
        if tuned_prefix().exists():
            print(f"{tuned_prefix()} holds other files, which stay, and which later runs use")
        else:
            print("Later runs use the packaged builds")
        return 0
    try:
        _tune(arguments)
    except (InputError, TuningError, OSError) as error:
        print(f"fqbench: {error}", file=sys.stderr)
        return 1 if isinstance(error, TuningError) else 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
