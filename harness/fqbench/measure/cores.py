"""Picks the core to measure on, and keeps other runs off it."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from fqbench.cpu import read_setting

_CPUS = "/sys/devices/system/cpu"


def core_rank(cpu: int) -> int:
    """Higher for the faster kind of core. Equal for cores that differ only in their best boost."""
    if capacity := read_setting(f"{_CPUS}/cpu{cpu}/cpu_capacity"):
        return round(int(capacity) / 100)
    return round(int(read_setting(f"{_CPUS}/cpu{cpu}/cpufreq/cpuinfo_max_freq") or 0) / 1e6)


def siblings(cpu: int) -> str:
    """The hardware threads of the CPU's core, as the kernel lists them."""
    return read_setting(f"{_CPUS}/cpu{cpu}/topology/thread_siblings_list") or str(cpu)


@contextmanager
def reserve_core() -> Iterator[tuple[int, bool]]:
    """A CPU of the fastest kind that we may use, and whether no other run has its core.

    The claim is a name in the abstract socket namespace: all users see it, it needs no file, and it
    ends with the process. Nothing listens on it.
    """
    # CPU 0 takes most interrupts, so it comes last.
    cpus = sorted(os.sched_getaffinity(0), key=lambda cpu: (core_rank(cpu), cpu), reverse=True)
    with socket.socket(socket.AF_UNIX) as claim:
        for cpu in cpus:
            try:
                claim.bind(f"\0fqbench-core-{siblings(cpu)}")
            except OSError:
                continue
            yield cpu, True
            return
        yield cpus[os.getpid() % len(cpus)], False
