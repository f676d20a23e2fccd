"""Picks the core to measure on, and keeps other runs off it."""

import errno
import fcntl
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from fqbench.cpu import read_setting
from fqbench.locations import cache_folder

_CPUS = "/sys/devices/system/cpu"


def core_rank(cpu: int) -> int:
    """Higher for the faster kind of core. Equal for cores that differ only in their best boost."""
    if capacity := read_setting(f"{_CPUS}/cpu{cpu}/cpu_capacity"):
        return round(int(capacity) / 100)
    return round(int(read_setting(f"{_CPUS}/cpu{cpu}/cpufreq/cpuinfo_max_freq") or 0) / 1e6)


def siblings(cpu: int) -> str:
    """The hardware threads of the CPU's core, as the kernel lists them."""
    return read_setting(f"{_CPUS}/cpu{cpu}/topology/thread_siblings_list") or str(cpu)


def _claim(cpu: int, held: ExitStack) -> None:
    """Raises OSError if another run has the core. Both claims end with the process.

    Other users see a name in the abstract socket namespace, on which nothing listens. Other
    containers do not, but they may share the cache.
    """
    name = f"fqbench-core-{siblings(cpu)}"
    held.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0{name}")
    # A cluster's nodes may share the cache too.
    folder = cache_folder() / "cores" / read_setting("/proc/sys/kernel/random/boot_id")
    folder.mkdir(parents=True, exist_ok=True)
    fcntl.flock(held.enter_context((folder / name).open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def reserve_core() -> Iterator[tuple[int, bool]]:
    """A CPU of the fastest kind that we may use, and whether no other run has its core."""
    # CPU 0 takes most interrupts, so it comes last.
    cpus = sorted(os.sched_getaffinity(0), key=lambda cpu: (core_rank(cpu), cpu), reverse=True)
    for cpu in cpus:
        with ExitStack() as held:
            try:
                _claim(cpu, held)
            except OSError as error:
                if error.errno in (errno.EADDRINUSE, errno.EAGAIN):
                    continue  # Any other error means that this system keeps no such claims.
            yield cpu, True
            return
    yield cpus[os.getpid() % len(cpus)], False
