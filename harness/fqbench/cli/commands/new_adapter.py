"""fqbench new-adapter"""

import argparse
import shlex
import sys
from pathlib import Path

from fqbench.adapters.builds import default_build
from fqbench.adapters.library_starter import library_starter
from fqbench.adapters.probing import UnavailableError
from fqbench.adapters.reader import read_manifest
from fqbench.adapters.resolution import resolve
from fqbench.adapters.starter import FIELD, LANGUAGES, write_adapter, write_starter
from fqbench.build.toolchain import host_toolchains

EXAMPLES = """examples:
  fqbench new-adapter mine --lang rust
  fqbench new-adapter mine --lang asm --dir adapters
  fqbench new-adapter mine --library libcrypto
  fqbench new-adapter mine --library ~/opt/lib/libmine.so
  fqbench new-adapter mine --lang rust --library crypto-bigint@0.6

Without --library, the adapter computes modulo 2^255-19 and works as it is. Replace its kernel by
your own. With it, the adapter links that library; replace the example's calls by the library's."""

_SPELLINGS = {"cpp": "c++", "cxx": "c++", "assembly": "asm", "rs": "rust"}


def _language(text: str) -> str:
    return _SPELLINGS.get(text.lower(), text.lower())


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("name", help="of the adapter and of its folder")
    add("--lang", type=_language, choices=LANGUAGES, default="c++", help="default: c++")
    add(
        "--library",
        nargs="?",
        const="",
        metavar="LIB",
        help="start from an installed library, not from a kernel: its name for pkg-config or -l, "
        "its file or its prefix; in Rust, a crate or its folder (default: gmp, or num-bigint)",
    )
    add("--dir", type=Path, default=Path(), help="where its folder goes (default: here)")


def run(arguments: argparse.Namespace) -> int:
    parent = arguments.dir.expanduser()
    folder, to_edit = parent / arguments.name, ""
    if arguments.library is None:
        files = write_starter(arguments.name, arguments.lang, parent)
    else:
        starter = library_starter(arguments.lang, arguments.library)
        files, to_edit = write_adapter(arguments.name, starter.files, parent), starter.to_edit
    adapters = f"--adapters {shlex.quote(str(folder))}"
    print("Wrote", *files, sep="\n  ")
    if to_edit:
        print(f"{folder / to_edit} calls another library, as an example. Make it call yours.")
    print("Test it, and compare it with the others:")
    print(f"  fqbench check {adapters} --impl {arguments.name}")
    print(f"  fqbench bench {adapters} --field {FIELD}")
    if arguments.lang == "rust" or arguments.library is not None:
        manifest = read_manifest(folder)
        try:
            resolve(manifest, default_build(manifest), host_toolchains()[0])
        except UnavailableError as error:
            lib = f"; --lib {arguments.name}@LABEL=PREFIX can supply it" * bool(manifest.libraries)
            print(f"fqbench: it cannot be built yet: {error}{lib}", file=sys.stderr)
    return 0
