"""Runs one adapter's tuning script on a source archive, and installs what it built."""

import hashlib
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fqbench.adapters.builds import tuned_prefix
from fqbench.adapters.manifest import Tuning
from fqbench.build.digests import file_digest
from fqbench.contract.model import Toolchain
from fqbench.syntax.errors import InputError
from fqcore.files import write_whole


class TuningError(Exception):
    """The script failed."""


def records_folder() -> Path:
    """For each library, the log of its build and a record of what was installed."""
    return tuned_prefix().with_name(f"{tuned_prefix().name}-records")


def _read_record(record: Path) -> dict[str, Any]:
    """A missing or damaged one lists nothing."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = dict(json.loads(record.read_bytes()))
        if not any(Path(file).is_absolute() or ".." in Path(file).parts for file in saved["files"]):
            return saved
    return {"files": []}


def _contents(files: Iterable[str]) -> list[str]:
    return [file_digest(tuned_prefix() / file) for file in files]


def uninstall() -> None:
    """Deletes what the records list, and the records. Anything else in the prefix stays."""
    for record in records_folder().glob("*.json"):
        for file in _read_record(record)["files"]:
            (tuned_prefix() / file).unlink(missing_ok=True)
            for folder in Path(file).parents:
                with suppress(OSError):  # It goes only once it is empty.
                    (tuned_prefix() / folder).rmdir()
        record.with_suffix(".log").unlink(missing_ok=True)
        record.unlink()
    with suppress(OSError):
        records_folder().rmdir()


def install(
    name: str,
    tuning: Tuning,
    archive: Path,
    toolchain: Toolchain,
    jobs: int,
    companions: Mapping[str, Path],
) -> bool:
    """False if the same archives were already built in the same way.

    The script installs into a staging folder, so a build that stops halfway changes nothing.
    """
    prefix, record = tuned_prefix(), records_folder() / f"{name}.json"
    recipe = archive.read_bytes() + tuning.script.read_bytes() + toolchain.description.encode()
    recipe += b"".join(each.read_bytes() for each in companions.values())
    digest = hashlib.sha256(recipe).hexdigest()
    before = _read_record(record)
    if before.get("digest") == digest and before.get("contents") == _contents(before["files"]):
        return False
    record.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=record.parent) as scratch:
        stage = Path(scratch) / "stage"
        source = _unpack(archive, Path(scratch) / "source")
        unpacked = {
            f"SOURCE_{companion.upper()}": str(_unpack(each, Path(scratch) / f"with-{companion}"))
            for companion, each in companions.items()
        }
        log = record.with_suffix(".log")
        with open(log, "w") as output:
            status = subprocess.call(
                ["sh", str(tuning.script)],
                cwd=source,
                env={**_environment(toolchain, stage, jobs), **unpacked},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        staged = stage / prefix.relative_to(prefix.anchor)
        if status or not staged.is_dir():
            raise TuningError(f"building {name} from {archive.name} failed; see {log}")
        # libtool's .la files would send later builds to the folders of this one.
        built = [p for p in staged.rglob("*") if not p.is_dir() and p.suffix != ".la"]
        files = [str(path.relative_to(staged)) for path in built]
        for file in before["files"]:
            (prefix / file).unlink(missing_ok=True)
        for file in files:
            (prefix / file).parent.mkdir(parents=True, exist_ok=True)
            (staged / file).replace(prefix / file)
    installed = {"files": files, "contents": _contents(files)}
    write_whole(record, json.dumps({"archive": archive.name, "digest": digest, **installed}))
    return True


def _unpack(archive: Path, folder: Path) -> Path:
    if not tarfile.is_tarfile(archive):
        raise InputError("not a tar archive", archive)
    folder.mkdir()
    # tar keeps the times, without which make would regenerate configure.
    done = subprocess.run(["tar", "-xf", archive, "-C", folder], capture_output=True, check=False)
    if done.returncode:
        raise InputError("the archive is damaged", archive)
    entries = list(folder.iterdir())
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else folder


def _environment(toolchain: Toolchain, stage: Path, jobs: int) -> dict[str, str]:
    # Each library picks the best flags itself, unless the environment overrides them.
    kept = {k: v for k, v in os.environ.items() if k not in ("CFLAGS", "CXXFLAGS", "LDFLAGS")}
    for tool in ("ar", "nm", "ranlib", "objdump", "strip"):
        query = [toolchain.cc, f"-print-prog-name={tool}"]
        path = subprocess.run(query, capture_output=True, text=True, check=False).stdout.strip()
        kept[tool.upper()] = shutil.which(path) or tool
    own = {"PREFIX": tuned_prefix(), "DESTDIR": stage, "JOBS": jobs}
    return kept | {"CC": toolchain.cc, "CXX": toolchain.cxx} | {k: str(v) for k, v in own.items()}
