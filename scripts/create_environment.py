"""Create the conda-forge environment that ./just runs in. Needs nothing but Python 3.

usage: create_environment.py DEFINITION PREFIX [FINAL_PREFIX]

With FINAL_PREFIX, the environment is made in PREFIX to work once it has been moved there.
"""

from __future__ import annotations

import asyncio
import fcntl
import filecmp
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def read_specs(definition: Path) -> list[str]:
    dependencies = definition.read_text().split("dependencies:")[1]
    return re.findall(r"^\s*-\s*(\S+)", dependencies, re.MULTILINE)


def create_with_rattler(specs: list[str], prefix: Path, final: Path) -> None:
    """Solve and install with py-rattler, fetched into a folder that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip"]
        if subprocess.run([*pip, "--version"], capture_output=True, check=False).returncode:
            subprocess.run([sys.executable, "-m", "venv", f"{folder}/venv"], check=True)
            pip[0] = f"{folder}/venv/bin/python"
        subprocess.run([*pip, "install", "--quiet", "--target", folder, "py-rattler"], check=True)
        sys.path.insert(0, folder)
        rattler = importlib.import_module("rattler")

        async def install() -> None:
            # In a conda file `name=1.2` means any 1.2.x; rattler wants that spelt out.
            wanted = [re.sub(r"=(.+)", r" \1.*", spec) for spec in specs]
            virtual = rattler.VirtualPackage.detect()
            mirror = os.environ.get("CONDA_CHANNEL_ALIAS", "").rstrip("/")
            channel = f"{mirror}/conda-forge" if mirror else "conda-forge"
            records = await rattler.solve([channel], wanted, virtual_packages=virtual)
            await rattler.install(
                records,
                str(prefix),
                show_progress=sys.stderr.isatty(),
                alternative_target_prefix=str(final),
            )

        asyncio.run(install())


def create(definition: Path, prefix: Path, final: Path) -> None:
    stamp = prefix / definition.name
    if stamp.exists() and filecmp.cmp(definition, stamp, shallow=False):
        return  # Another ./just finished it while this one waited for the lock.
    if prefix.exists() and any(prefix.iterdir()) and not (prefix / "conda-meta").is_dir():
        sys.exit(f"{prefix} is not a conda environment; move it away or set FQBENCH_ENV")
    print(f"Setting up the compiler, libraries and tools in {prefix} (about 2.3 GB, once).")
    sys.stdout.flush()
    shutil.rmtree(prefix, ignore_errors=True)
    specs = read_specs(definition)
    clients = ("micromamba", "mamba", "conda") if final == prefix else ("micromamba",)
    client = next(filter(None, map(shutil.which, clients)), None)
    if client:
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        options += ["--relocate-prefix", str(final)] * (final != prefix)
        subprocess.run([client, "create", *options, "--prefix", str(prefix), *specs], check=True)
    else:
        (prefix / "conda-meta").mkdir(parents=True)
        create_with_rattler(specs, prefix, final)
    shutil.copyfile(definition, stamp)


def main() -> None:
    definition, prefix, *moved = map(Path, sys.argv[1:])
    with definition.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            create(definition, prefix, moved[0] if moved else prefix)
        except subprocess.CalledProcessError as error:
            sys.exit(
                f"Set-up failed in {Path(error.cmd[0]).name}. It needs the network, and either "
                "micromamba, mamba or conda, or a Python with pip or venv."
            )


if __name__ == "__main__":
    main()
