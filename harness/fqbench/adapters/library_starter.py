"""The files of an adapter for an installed library or a crate.

No one can guess a library's calls, so the members are a worked example on another. They refuse to
build until they are edited: else the example's figures would stand under the library's name.
"""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template

from fqbench.adapters.resolution import library_folders
from fqbench.syntax.errors import InputError

_STARTERS = Path(__file__).with_name("starters")
_PACKAGE = re.compile(r"\w[\w.+-]*", re.ASCII)
_CRATE = re.compile(r"([A-Za-z][\w-]*)(?:\s*(?:@|==?)\s*\"?([\w.+=^~*-]+)\"?)?", re.ASCII)
_BINARY = re.compile(r"lib([\w.+-]+?)\.(?:a|so(?:\.\d+)*)", re.ASCII)
_EXAMPLE, _EXAMPLE_CRATE = "gmp", "num-bigint"


@dataclass(frozen=True)
class LibraryStarter:
    files: dict[str, str]
    to_edit: str  # The file that still calls the example's library, if that is not the one asked.


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _binary_in(prefix: Path) -> Path:
    paths = (path for folder in library_folders(prefix) for path in sorted(folder.iterdir()))
    found = {match[1]: path for path in paths if (match := _BINARY.fullmatch(path.name))}
    if len(found) == 1:
        return found.popitem()[1]
    if not found:
        advice = "; a crate needs --lang rust" * (prefix / "Cargo.toml").is_file()
        raise InputError(f"it holds no lib*.so or lib*.a{advice}", prefix)
    example = next(iter(found.values()))
    raise InputError(f"it holds {len(found)} libraries; name one, such as {example}", prefix)


def _linking(text: str) -> tuple[str, dict[str, str | list[str]]]:
    """The library's name and its manifest keys."""
    path = Path(text).expanduser()
    if "/" not in text and not (_BINARY.fullmatch(text) and path.is_file()):
        package = text.removeprefix("-l").removesuffix(".pc")
        if not _PACKAGE.fullmatch(package):
            raise InputError(f"--library needs a name such as libcrypto, or a path, not {text!r}")
        binary = _BINARY.fullmatch(package)
        name = binary[1] if binary else package.removeprefix("lib") or package
        return name, {"pkg_config": [name if binary else package], "libraries": [name]}
    if not path.exists():
        raise InputError("no such file or folder", path)
    path = (_binary_in(path) if path.is_dir() else path).absolute()
    if not (binary := _BINARY.fullmatch(path.name)):
        raise InputError("a library's file is called lib*.so or lib*.a", path)
    headers = [each / "include" for each in path.parents[:3] if (each / "include").is_dir()]
    prefixes = [each.parent for each in headers if path.parent in library_folders(each.parent)]
    if prefixes or not headers:
        return binary[1], {"libraries": [binary[1]], "prefix": str((*prefixes, path.parent)[0])}
    apart = {"include": [str(headers[0])], "link_flags": [f"-L{path.parent}"]}
    return binary[1], {"libraries": [binary[1]], **apart}


def _dependency(text: str) -> tuple[str, str]:
    """The crate's name and its value in Cargo.toml."""
    if "/" not in text and text not in (".", ".."):
        if not (crate := _CRATE.fullmatch(text)):
            raise InputError(f"--library needs a crate such as ff@0.13, or a path, not {text!r}")
        return crate[1], _toml(crate[2] or ("0.4" if crate[1] == _EXAMPLE_CRATE else "*"))
    folder = Path(text.removesuffix("Cargo.toml")).expanduser().resolve()
    try:
        name = tomllib.loads((folder / "Cargo.toml").read_text("utf-8-sig"))["package"]["name"]
    except (OSError, ValueError, KeyError, TypeError):
        name = None
    if not (isinstance(name, str) and _PACKAGE.fullmatch(name)):
        raise InputError("it needs a Cargo.toml with a [package] and its name", folder)
    return name, f"{{ path = {_toml(str(folder))} }}"


def library_starter(language: str, library: str) -> LibraryStarter:
    """An empty `library` stands for the example's own, and gives an adapter that works as it is."""
    if language == "asm":
        raise InputError("--library goes with --lang c, c++ or rust")
    if language == "rust":
        name, value = _dependency(library.strip() or _EXAMPLE_CRATE)
        folder, members, example = "library-rust", "members.rs", _EXAMPLE_CRATE
        linking, guard = f"{name} = {value}", 'compile_error!("{}");\n'
    else:
        name, keys = _linking(library.strip() or _EXAMPLE)
        folder, members, example = "library-c", "members.h", _EXAMPLE
        linking = "\n".join(f"{key} = {_toml(value)}" for key, value in keys.items())
        guard = '#error "{}"\n'
    values = {"summary": _toml(f"{name}, as installed"), "language": _toml(language)}
    files = {
        path.name: Template(path.read_text("utf-8")).substitute(values, linking=linking)
        for path in sorted((_STARTERS / folder).iterdir())
    }
    if name == example:
        return LibraryStarter(files, "")
    advice = f"replace {example}'s calls in {members} by those of {name}, and delete its first line"
    return LibraryStarter(files | {members: guard.format(advice) + files[members]}, members)
