"""Measures how far the harness's figures can be trusted here. See docs/reference/method.md.

usage: trials.py [chains] [hand] [repeat] [busy] [gbench] [twins] [clocks]
"""

import dataclasses
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median, quantiles

from fqbench.adapters.roster import Roster
from fqbench.build.toolchain import host_toolchains
from fqbench.fields.reader import parse_field
from fqbench.plan.lineup import Lineup
from fqbench.plan.planner import Comparison, comparisons
from fqbench.plan.spec import RunSpec
from fqbench.plan.suites import load_suite
from fqbench.run.benchmark import Destination, bench, bench_in_passing
from fqbench.run.self_check import time_known_chains
from fqbench.system.cpu import host_machine
from fqbench.traces.reader import load_trace
from fqcore.records import Figure, Results
from fqgen import header
from fqgen.request import Prime
from fqreport.results.statistics import ratio

HERE = Path(__file__).resolve().parent
RUNS = 5


def quick(timer: str = "tsc", roster: Roster | None = None) -> Results:
    """As `fqbench bench` runs it. The clocks that heed no canary gain nothing from waiting."""
    with tempfile.TemporaryDirectory() as folder:
        budget = None if timer == "tsc" else 0
        wanted = comparisons(load_suite("quick"))
        lineup = Lineup(RunSpec(timer=timer, budget=budget), wanted, roster or Roster())
        return bench(lineup, Destination(Path(folder, "run.jsonl")))


def figures(results: Results) -> dict[tuple[str, ...], Figure]:
    return {
        (each.cell.impl, each.cell.field, each.cell.trace, each.cell.build): each.figure
        for each in results.measurements
        if each.figure
    }


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.1%})"


def chains() -> None:
    for chain in time_known_chains():
        print(f"  {chain.what}: {chain.error:+.2%} ({chain.measurement.status})")


def hand() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("p1w", "p4w"):
            prime = Prime(parse_field(name).order)
            text = header.generate(prime, name, "montgomery", host_machine())
            Path(folder, f"{name}.h").write_text(text)
        packages = [
            "pkg-config",
            "--cflags",
            "--libs",
            "ntl",
            "flint",
            "givaro",
            "gmpxx",
            "libcrypto",
        ]
        flags = shlex.split(subprocess.check_output(packages, text=True))
        toolchain, program = host_toolchains()[0], f"{folder}/hand_loops"
        source = [str(HERE / "hand_loops.cpp"), f"-I{folder}", "-o", program]
        subprocess.run([toolchain.cxx, *toolchain.flags, *source, *flags], check=True)
        # These loops have no canary, and a neighbour stays for seconds: take the best of many runs.
        outputs = [subprocess.check_output([program, str(prime.p)], text=True) for _ in range(30)]
    by_hand: dict[tuple[str, ...], float] = {}
    for *key, cycles in map(str.split, "".join(outputs).splitlines()):
        by_hand[tuple(key)] = min(float(cycles), by_hand.get(tuple(key), float("inf")))
    wanted = [
        Comparison("host", parse_field(field), load_trace(trace), "latency", (impl,))
        for impl, field, trace in by_hand
    ]
    found = figures(bench_in_passing(wanted, Roster(adapter_folders=[HERE / "branching"])))
    for cell, theirs in by_hand.items():
        ours = found[*cell, ""].cycles
        gap = f"{ours - theirs:+.2f} cycles, {ours / theirs - 1:+.1%}"
        print(f"  {' '.join(cell)}: harness {ours:.2f}, by hand {theirs:.2f} ({gap})")


def repeat(timer: str = "tsc") -> None:
    began = time.monotonic()
    runs = [quick(timer) for _ in range(RUNS)]
    print(f"  {(time.monotonic() - began) / RUNS:.0f} s a run")
    found = [figures(run) for run in runs]
    for whose, ours, limit in (("our kernels", True, 0.01), ("libraries", False, 0.03)):
        series = [
            [run[key].cycles for run in found]
            for key in found[0]
            if key[0].startswith("fq/") == ours
        ]
        worst = [max(abs(value / median(values) - 1) for value in values) for values in series]
        print(
            f"  {whose}: all {RUNS} runs within {limit:.0%} of their median in "
            f"{share([each <= limit for each in worst])}; the furthest run is {median(worst):.2%} "
            f"off in the median cell, {quantiles(worst, n=20)[-1]:.2%} at the 95th percentile"
        )
    statuses = [each.status == "disturbed" for run in runs for each in run.measurements]
    print(f"  disturbed: {share(statuses)}")


def busy() -> None:
    """The same beside a process that spins on the core that a run takes last."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            os.sched_setaffinity(spinner.pid, {min(os.sched_getaffinity(0))})
            repeat()
        finally:
            spinner.kill()


def twins() -> None:
    toolchains = [dataclasses.replace(host_toolchains()[0], label=label) for label in "ab"]
    found = figures(quick(roster=Roster(toolchains=toolchains)))
    pairs = [(figure, found[*key[:3], "b"]) for key, figure in found.items() if key[3] == "a"]
    print(f"  twins called different: {share([ratio(b, a).different for a, b in pairs])}")
    slowed = [
        ratio(dataclasses.replace(b, processes=tuple(1.03 * x for x in b.processes)), a)
        for a, b in pairs
    ]
    caught = [each.different and each.value > 1 for each in slowed]
    print(f"  caught once one twin's times are stretched by 3%: {share(caught)}")
    known = {
        chain.measurement.cell.impl: chain.measurement.figure
        for chain in reversed(time_known_chains())
    }
    if (slow := known["chains/xor-103"]) and (fast := known["chains/xor-100"]):
        print(f"  a chain of 103 cycles against one of 100: {ratio(slow, fast)}")


def clocks() -> None:
    for timer in ("rusage", "gbench"):
        gaps = [abs(x.extras["clock_over_ticks"] - 1) for x in figures(quick(timer)).values()]
        print(
            f"  {timer} against rdtsc around the same loop: within 5% in "
            f"{share([gap <= 0.05 for gap in gaps])}; "
            f"median {median(gaps):.2%}, most {max(gaps):.2%}"
        )


TRIALS: dict[str, Callable[[], None]] = {
    "chains": chains,
    "hand": hand,
    "repeat": repeat,
    "busy": busy,
    "gbench": lambda: repeat("gbench"),
    "twins": twins,
    "clocks": clocks,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TRIALS):
        sys.exit(f"unknown trial {', '.join(unknown)}; there are {', '.join(TRIALS)}")
    for trial in sys.argv[1:] or TRIALS:
        print(trial, flush=True)
        TRIALS[trial]()
