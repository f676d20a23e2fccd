"""Compiles a unit for this machine, as a shared object that the runner loads."""

from pathlib import Path

from fqbench.build.cache import compile_cached
from fqbench.build.cargo import build_crate
from fqbench.build.units import Unit
from fqbench.compile.c_source import c_source
from fqbench.compile.rust_source import rust_source
from fqbench.contract.model import Contestant, Library
from fqbench.system.locations import data_folder

# Where a loop begins should not depend on what else is in the unit.
_FLAGS = ("-fPIC", "-fvisibility=hidden", "-falign-functions=64", "-falign-loops=64")
_STRICT_C = (
    "-Werror=implicit-function-declaration",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
)
_CXX_SUFFIXES = (".cc", ".cpp", ".cxx")


def _command(contestant: Contestant, cxx: bool, standard: bool) -> list[str]:
    toolchain, library = contestant.toolchain, contestant.library
    compiler = [toolchain.cxx if cxx else toolchain.cc]
    if standard:  # Givaro multiplies wrongly without the GNU extensions.
        compiler += ["-std=gnu++17"] if cxx else ["-std=gnu99", *_STRICT_C]
    includes = (f"-I{data_folder('runner')}", f"-I{library.folder}")
    variant = contestant.variant
    own = (*library.compile_flags, *(() if variant.language == "rust" else variant.flags))
    return [*compiler, *_FLAGS, *toolchain.flags, *includes, *own]


def _link_flags(contestant: Contestant) -> list[str]:
    # A sanitizer's own symbols come with the runner.
    flags = (*contestant.toolchain.flags, *contestant.library.compile_flags)
    sanitized = any(each.startswith("-fsanitize") for each in (*flags, *contestant.variant.flags))
    return ["-Wl,-Bsymbolic,-z,noexecstack", *([] if sanitized else ["-Wl,--no-undefined"])]


def _linked_files(library: Library) -> list[Path]:
    """Those that its probe saw, and those that its flags name: it may have no probe."""
    flags = library.link_flags
    folders = [flag[2:] for flag in flags if flag.startswith("-L")]
    named = [Path(flag) for flag in flags if flag.startswith("/")]
    for name in (flag[2:] for flag in flags if flag.startswith("-l")):
        files = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
        named += [path for x in folders for file in files if (path := Path(x, file)).exists()][:1]
    seen = {file.resolve() for file in library.files}
    return [*library.files, *(x for x in named if x.is_file() and x.resolve() not in seen)]


def build_unit(unit: Unit) -> Path:
    contestant, programs = unit.contestant, list(unit.programs)
    variant = contestant.variant
    if variant.language == "rust":
        return build_source(contestant, rust_source(variant, contestant.library.folder, programs))
    return build_source(contestant, c_source(variant, programs))


def build_source(contestant: Contestant, text: str) -> Path:
    """`text` is in the variant's language."""
    library, cxx = contestant.library, contestant.variant.language == "c++"
    objects = [
        compile_cached(
            [*_command(contestant, path.suffix in _CXX_SUFFIXES, False), "-c"], path, ".o"
        )
        for path in library.sources
    ]
    runtime = ["-lstdc++"] if any(path.suffix in _CXX_SUFFIXES for path in library.sources) else []
    link: list[str | Path] = [*objects, *library.link_flags, *runtime]
    if contestant.variant.language == "rust":
        # rustc names the C library before these, so a static library needs it again.
        link = [*_link_flags(contestant), *link, "-lc"]
        return build_crate(contestant, text, link, _linked_files(library))
    command = [*_command(contestant, cxx, True), "-shared", *_link_flags(contestant)]
    source = ("unit.cpp" if cxx else "unit.c", text)
    return compile_cached(command, source, ".so", link, _linked_files(library))
