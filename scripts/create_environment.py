"""Create or update the conda-forge environment that ./just runs in. Needs only Python 3.8.

usage: create_environment.py [--test-tools] DEFINITION PREFIX [FINAL_PREFIX]

The packages under the definition's comment "Tests and checks" are installed only with --test-tools.
With FINAL_PREFIX, the environment is made in PREFIX to work once it has been moved there.

A marker, made before anything else, says that the folder is ours. A copy of the definition, made
last, says that it is finished. Even in our own folder, only the packages' files are ever removed.
"""

from __future__ import annotations

import asyncio
import fcntl
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

MARKER = ".made-by-fqbench"
# An environment of release 4d7c2fe has no marker, but its copy of the definition begins so.
HEADING = b"# The pinned environment that ./just creates"
TEST_TOOLS = "# Tests and checks"
LIGHT = ".without-test-tools"  # ./just looks for this file too.
# The compiler's sysroot has two copies of every locale, 450 MB that no program reads.
UNUSED = "*/sysroot/usr/lib*/locale/locale-archive*"
NEEDS = (
    "Set-up needs the network, and either micromamba, mamba or conda, or a Python with pip or venv."
)


def read_specs(definition: Path, test_tools: bool) -> list[str]:
    dependencies = definition.read_text(encoding="utf-8").split("dependencies:")[1]
    if not test_tools:
        dependencies = dependencies.partition(TEST_TOOLS)[0]
    return re.findall(r"^\s*-\s*(\S+)", dependencies, re.MULTILINE)


def contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def is_ours_or_empty(definition: Path, prefix: Path) -> bool:
    if not prefix.is_dir():
        return not os.path.lexists(prefix)
    records, copy = prefix / "conda-meta", contents(prefix / definition.name)
    empty = all(path == records for path in prefix.rglob("*"))
    unmarked = records.is_dir() and (copy.startswith(HEADING) or copy == definition.read_bytes())
    return empty or unmarked or (prefix / MARKER).is_file()


def has_moved(prefix: Path, final: Path) -> bool:
    """Packages hold the path that they were installed for. ./just asks the same file."""
    found = re.search(rb"^prefix=(.*)", contents(prefix / "lib/pkgconfig/python3.pc"), re.MULTILINE)
    return found is not None and Path(os.fsdecode(found[1])).resolve() != final.resolve()


def remove_packages(prefix: Path) -> None:
    for record in list(prefix.glob("conda-meta/*.json")):
        files = []
        with suppress(ValueError):  # An interruption cut it off; its files will be installed over.
            files = [prefix / name for name in json.loads(record.read_bytes())["files"]]
        for path in files:
            if path.is_symlink() or path.is_file():
                path.unlink()
        folders = {each for path in files for each in path.parents if prefix in each.parents}
        for folder in sorted(folders, reverse=True):
            shutil.rmtree(folder / "__pycache__", ignore_errors=True)
            with suppress(OSError):
                folder.rmdir()
        record.unlink()


def install_with_client(
    client: str, specs: list[str], prefix: Path, final: Path, make_room: Callable[[], None]
) -> None:
    # Not --quiet, with which micromamba does not say why it failed.
    options = ["--yes", "--override-channels", "--channel", "conda-forge"]
    if any(prefix.glob("conda-meta/*.json")):
        with tempfile.TemporaryDirectory() as folder:
            fetch = [client, "create", "--download-only", *options, "--prefix", f"{folder}/unused"]
            subprocess.run([*fetch, *specs], check=True)
    make_room()
    # `create` would delete the folder first, with the marker and whatever else is in it.
    options += ["--relocate-prefix", str(final)] * (final != prefix)
    subprocess.run([client, "install", *options, "--prefix", str(prefix), *specs], check=True)


def install_with_rattler(
    specs: list[str], prefix: Path, final: Path, make_room: Callable[[], None], adding: bool
) -> None:
    """Solve and install with py-rattler, fetched into a folder that is then thrown away."""
    relocation = {"alternative_target_prefix": str(final)} if final != prefix else {}
    if relocation and sys.version_info < (3, 10):
        # The last py-rattler for older ones, 0.25, lacks that argument.
        raise RuntimeError("an environment for another folder needs Python 3.10, or micromamba")
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip"]
        if subprocess.run([*pip, "--version"], capture_output=True, check=False).returncode:
            subprocess.run([sys.executable, "-m", "venv", f"{folder}/venv"], check=True)
            pip[0] = f"{folder}/venv/bin/python"
        subprocess.run([*pip, "install", "--quiet", "--target", folder, "py-rattler"], check=True)
        sys.path.insert(0, folder)
        rattler = importlib.import_module("rattler")

        async def install() -> None:
            # In a conda file `name=1.2` means any 1.2.x, and a build may follow another `=`.
            # Rattler wants that spelt out.
            wanted = [re.sub(r"=([\d.]*\d)(?:\.\*)?=?", r" \1.* ", spec).strip() for spec in specs]
            virtual = rattler.VirtualPackage.detect()
            mirror = os.environ.get("CONDA_CHANNEL_ALIAS", "").rstrip("/")
            channel = f"{mirror}/conda-forge" if mirror else "conda-forge"
            installed = prefix.glob("conda-meta/*.json") if adding else ()
            kept = [rattler.PrefixRecord.from_path(path) for path in installed]
            records = await rattler.solve(
                [channel], wanted, locked_packages=kept, virtual_packages=virtual
            )
            make_room()
            progress = sys.stderr.isatty()
            await rattler.install(records, str(prefix), show_progress=progress, **relocation)

        asyncio.run(install())


def update(definition: Path, prefix: Path, final: Path, test_tools: bool) -> None:
    copy, wanted, light = prefix / definition.name, definition.read_bytes(), prefix / LIGHT
    current = contents(copy) == wanted and not has_moved(prefix, final)
    if current and not (test_tools and light.exists()):
        return  # Another ./just finished it while this one waited for the lock.

    def make_room() -> None:
        """Called once the new packages are known to be within reach."""
        copy.unlink(missing_ok=True)
        if current:
            return
        remove_packages(prefix)
        (prefix / "conda-meta").mkdir(exist_ok=True)
        (prefix / "conda-meta/history").write_text("")  # Clients take old requests from it.

    specs = read_specs(definition, test_tools)
    lacks_tools = specs != read_specs(definition, test_tools=True)
    if current:
        print(f"Adding the linters and test tools to {prefix} (about 0.5 GB, once).", flush=True)
    elif copy.exists():
        why = "it has moved" if has_moved(prefix, final) else f"{definition.name} has changed"
        print(f"Installing the packages in {prefix} again, since {why}.", flush=True)
    else:
        size = "1.7" if lacks_tools else "2.2"
        print(f"Setting up the compiler and libraries in {prefix} (about {size} GB, once).")
        sys.stdout.flush()
    clients = ("micromamba", "mamba", "conda") if final == prefix else ("micromamba",)
    if client := next(filter(None, map(shutil.which, clients)), None):
        install_with_client(client, specs, prefix, final, make_room)
    else:
        install_with_rattler(specs, prefix, final, make_room, adding=current)
    for path in prefix.glob(UNUSED):
        path.unlink()
    light.unlink(missing_ok=True)
    if lacks_tools:
        light.touch()
    copy.write_bytes(wanted)


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--test-tools"]
    definition, prefix, *moved = (Path(os.path.abspath(word)) for word in words)
    try:
        if not is_ours_or_empty(definition, prefix):
            sys.exit(
                f"{prefix} was not made by fqbench, so it is left alone. "
                "Move it away, or set FQBENCH_ENV to a new folder."
            )
        prefix.mkdir(parents=True, exist_ok=True)
        lock = (prefix / MARKER).open("a")  # Over NFS, only a writer gets an exclusive lock.
        fcntl.flock(lock, fcntl.LOCK_EX)
    except OSError as error:
        sys.exit(f"Cannot set up {prefix}: {error.strerror}. Set FQBENCH_ENV to another folder.")
    with lock:
        try:
            update(definition, prefix, moved[0] if moved else prefix, words != sys.argv[1:])
            return
        except subprocess.CalledProcessError as error:
            cause = f"{Path(error.cmd[0]).name} failed, as it says above. {NEEDS}"
        except KeyboardInterrupt:
            cause = "Set-up was interrupted."
        except Exception as error:  # py-rattler's errors have no base class of their own.
            cause = f"Set-up failed: {error}"
    whole = (prefix / definition.name).exists()
    sys.exit(f"{cause}\n{prefix} is {'as it was' if whole else 'unfinished'}; run this again.")


if __name__ == "__main__":
    main()
