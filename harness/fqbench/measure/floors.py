"""What is known of the canary's floor before a run: a limit, and what earlier runs found."""

import os
from contextlib import suppress
from pathlib import Path

from fqbench.build.cache import digest
from fqbench.cpu import cpu_info, cpu_name, host_machine, read_setting
from fqbench.locations import cache_folder
from fqbench.measure.cores import core_rank


def floor_limit() -> float:
    """A floor above this is a steady neighbour's. 0 if nothing is known of the processor.

    A turn is 48 XORs, 16 NOPs and a branch. Every x86-64 core since 2013 can issue it in 17 cycles,
    and Zen 5 takes under 10. Sharing a core costs far more than the margin left here.
    """
    info = cpu_info()
    if info.get("vendor_id") == "AuthenticAMD":
        return {"26": 11.0, "25": 15.0, "23": 16.5}.get(info.get("cpu family", ""), 0.0)
    return 20.0 if "avx2" in host_machine().features else 0.0


def floor_file(cpu: int) -> Path:
    return cache_folder() / "floors" / digest(cpu_name(), core_rank(cpu))


def known_floor(cpu: int) -> float:
    """The lowest floor that a run has trusted on this kind of core, or 0."""
    with suppress(ValueError):
        if 1 < (floor := float(read_setting(floor_file(cpu)))) < 1000:
            return floor
    return 0.0


def remember_floor(cpu: int, floor: float) -> None:
    if floor < (known_floor(cpu) or floor + 1):
        path = floor_file(cpu)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(f"{floor:.4f}\n")
            draft.replace(path)
