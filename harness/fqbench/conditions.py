"""What about this machine may spoil timing, each with advice."""

import os

from fqbench.cpu import host_machine, read_setting
from fqbench.measure.cores import core_rank, siblings


def governor(cpu: int) -> str:
    return read_setting(f"/sys/devices/system/cpu/cpu{cpu}/cpufreq/scaling_governor")


def has_mixed_cores() -> bool:
    return len({core_rank(cpu) for cpu in os.sched_getaffinity(0)}) > 1


def has_sibling(cpu: int) -> bool:
    return siblings(cpu) != str(cpu)


def timing_warnings(cpu: int) -> list[str]:
    """Those that belong beside a run's figures."""
    machine, warnings = host_machine(), []
    if machine.arch == "x86_64" and "constant_tsc" not in machine.features:
        warnings.append("the tick counter's rate is not constant: trust cycles, not nanoseconds")
    if core_rank(cpu) < max(map(core_rank, os.sched_getaffinity(0))):
        warnings.append("measured on a slower kind of core, as other runs held the faster ones")
    return warnings
