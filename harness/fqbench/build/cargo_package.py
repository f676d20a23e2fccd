"""The Cargo.toml of a unit, made from the one in its adapter's folder."""

import json
import tomllib
from pathlib import Path
from typing import Any

from fqbench.build.rustc import profile
from fqbench.build.tools import BuildFailure

ROOT = "unit.rs"


def _inline(value: object) -> str:
    """JSON's strings, numbers and booleans are TOML's too."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(k)} = {_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _moved(table: Any, folder: Path) -> Any:
    """With absolute paths, and without what it inherits from a workspace that we are not in."""
    if not isinstance(table, dict):
        return table
    return {
        key: str((folder / value).resolve())
        if key == "path" and isinstance(value, str)
        else _moved(value, folder)
        for key, value in table.items()
        if not (isinstance(value, dict) and value.get("workspace") is True)
    }


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
    except ValueError as error:
        raise BuildFailure(f"{file} is not valid TOML: {error}") from None


def unit_manifest(name: str, folder: Path) -> str:
    """The unit has the adapter's dependencies, and its library if it has one."""
    own = _read(folder / "Cargo.toml")
    tables = {key: _moved(own.get(key, {}), folder) for key in ("dependencies", "target", "patch")}
    if "lib" in own or (own and (folder / "src" / "lib.rs").is_file()):
        try:
            tables["dependencies"][own["package"]["name"]] = {"path": str(folder)}
        except (KeyError, TypeError):
            raise BuildFailure(f"{folder / 'Cargo.toml'} names no [package]") from None
    else:  # The variants' files are then the crate, so its features are theirs.
        tables["features"] = own.get("features", {})
    tables |= {
        "package": {"name": name, "edition": "2024", "build": False},
        "lib": {"path": ROOT, "crate-type": ["cdylib"]},
        "profile": {"release": {**profile(folder), "strip": "debuginfo"}},
        "workspace": {},
    }
    return "".join(f"{key} = {_inline(value)}\n" for key, value in tables.items())
