"""Compares each library's best figure in the array tasks with calls written by hand.

The programs of arrays/ and crates/ time every routine that a library has for a task, by a clock
of their own. Arguments name libraries, fields or tasks, to measure fewer. Exits with 1 if the
harness's best figure for a library is over 5% above the best by hand.
"""

import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from fqbench.adapters.roster import Roster
from fqbench.build.cache import compile_cached
from fqbench.build.rustc import find_rust
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqbench.system.locations import cache_folder

PROGRAMS = {path.stem: path for path in sorted(Path(__file__).with_suffix("").glob("*.c*"))}
CRATES = Path(__file__).with_name("crates")
PROGRAMS |= {path.stem: path for path in sorted(CRATES.glob("src/bin/*.rs"))}
FIELDS = ["babybear", "ntt50", "goldilocks", "bls12-381-scalar"]
TASKS = [
    "dot:1024", "ntt:1024", "ntt:65536", "polymul:16", "polymul:256", "polymul:4096",
    "matmul:64", "matmul:256",
]  # fmt: skip
# Slow, and so measured only where the library has no type of fixed size.
GENERAL = {"flint/fmpz_mod", "ntl/ZZ_p"}
TOLERANCE = 1.05
PROCESSES = 3


def build_crate(name: str, features: str) -> Path:
    folder = cache_folder() / "by-hand" / "crates"
    command = [find_rust().cargo, "build", "--quiet", "--release", "--bin", name]
    command += ["--features", features, "--target-dir", str(folder)]
    environment = os.environ | {"RUSTFLAGS": "-Ctarget-cpu=native"}
    subprocess.run(command, cwd=CRATES, env=environment, check=True)
    return Path(shutil.copy(folder / "release" / name, folder / f"{name}+{features}"))


def build(name: str) -> list[Path]:
    """A program for each build of the library that a run would use."""
    roster, source = Roster([name]), PROGRAMS[name]
    if source.suffix == ".rs":
        return [build_crate(name, features) for features in ["", *["asm"] * (name == "ark-ff")]]
    toolchain = roster.toolchains[0]
    command = [toolchain.cc if source.suffix == ".c" else toolchain.cxx, *toolchain.flags]
    return [
        compile_cached(
            [*command, *library.compile_flags],
            source,
            ".run",
            [*library.link_flags, *["-lblas"] * (name == "givaro")],
            library.files,
        )
        for library in roster.libraries
    ]


def by_hand(programs: list[Path], field: str, task: str) -> list[tuple[float, str]]:
    """The cycles and the name of each routine, in the median process."""
    words = [str(parse_field(field).order), *task.split(":")]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    found: dict[tuple[Path, str], list[float]] = {}
    for program in programs * PROCESSES:
        said = subprocess.check_output([program, *words], text=True, env=environment)
        for cycles, routine in (line.split(" ", 1) for line in said.splitlines()):
            found.setdefault((program, routine), []).append(float(cycles))
    return [(statistics.median(cycles), routine) for (_, routine), cycles in found.items()]


def by_harness(name: str, field: str, tasks: list[str]) -> dict[str, dict[str, str]]:
    """For each task, the CSV row of the best variant that has a routine for it."""
    rivals = Roster([name]).contestants(parse_field(field), host_machine())
    groups = ""
    for task in tasks:
        kind, size = task.split(":")
        able = {x.impl for x in rivals if any(r.takes(kind, int(size)) for r in x.variant.routines)}
        if able & {"flint/nmod", "flint/mpn_mod", "ntl/zz_p"}:
            able -= GENERAL
        if impls := sorted(able):
            groups += f"[[group]]\ntraces = {[task]}\nimpls = {impls}\n"
    if not groups:
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "by-hand.toml").write_text(f"fields = {[field]}\n{groups}")
        command = [sys.executable, "-m", "fqbench", "bench", "by-hand.toml", "--format", "csv"]
        command += ["--out", "run.jsonl", "--budget", "15"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nthe run failed")
    rows = [row for row in csv.DictReader(done.stdout.splitlines()) if row["cycles"]]
    rows.sort(key=lambda row: -float(row["cycles"]))
    return {row["trace"]: row for row in rows}


def main(words: list[str]) -> int:
    if unknown := set(words) - {*PROGRAMS, *FIELDS, *TASKS}:
        sys.exit(f"{min(unknown)} is none of {', '.join([*PROGRAMS, *FIELDS, *TASKS])}")
    names, fields, tasks = (
        [word for word in every if word in words] or every for every in ([*PROGRAMS], FIELDS, TASKS)
    )
    print(f"{'':53}{'harness':>12}{'by hand':>12}{'ratio':>7}")
    worst = 0.0
    for name in names:
        programs = build(name)
        for field in fields:
            timed = {task: by_hand(programs, field, task) for task in tasks}
            measured = by_harness(name, field, [task for task in tasks if timed[task]])
            for task in filter(measured.__contains__, tasks):
                (hand, routine), row = min(timed[task]), measured[task]
                ours, impl = float(row["cycles"]), row["impl"]
                routine += " (the harness was disturbed)" * (row["status"] == "disturbed")
                worst = max(worst, ours / hand)
                figures = f"{ours:12.0f}{hand:12.0f}{ours / hand:7.2f}"
                print(f"{impl:22}{field:17}{task:14}{figures}  {routine}", flush=True)
    print(f"The worst ratio is {worst:.2f}")
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
