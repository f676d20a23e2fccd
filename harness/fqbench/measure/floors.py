"""What is known of a quiet core before a run: a limit, and the floors that earlier runs found."""

from contextlib import suppress
from pathlib import Path

from fqbench.build.digests import digest
from fqbench.system.cores import core_kind
from fqbench.system.cpu import cpu_info, cpu_name, host_machine, read_setting
from fqbench.system.locations import cache_folder
from fqcore.files import write_whole
from fqcore.records import Floors, Header
from fqreport.results.canary import lower_floors

# A turn of the canary is 65 instructions, 49 of them for the ALUs. A core's issue width and its
# number of ALUs say how long that takes; a busy sibling thread adds far more than the margin.
_MARGIN = 1.25
_SKYLAKE, _SUNNY_COVE, _GOLDEN_COVE, _GRACEMONT = (4, 4), (5, 4), (6, 5), (5, 4)
# Family 6 by model, as in Linux's intel-family.h. A later core stands with the last that it is at
# least as wide as.
_INTEL = {
    _SKYLAKE: (0x3C, 0x3F, 0x45, 0x46, 0x3D, 0x47, 0x4F, 0x56,
               0x4E, 0x5E, 0x55, 0x8E, 0x9E, 0xA5, 0xA6, 0x66),
    _SUNNY_COVE: (0x6A, 0x6C, 0x7D, 0x7E, 0x9D, 0x8C, 0x8D, 0xA7, 0xBE, 0xAF, 0xB6),
    _GOLDEN_COVE: (0x8F, 0xCF, 0xAD, 0xAE, 0x97, 0x9A, 0xB7, 0xBA, 0xBF, 0xD7,
                   0xAA, 0xAC, 0xB5, 0xC5, 0xC6, 0xBD, 0xCC),
}  # fmt: skip
_AMD = {"23": 16.5, "25": 15.0, "26": 11.0}  # Zen 3 reads 12.25, and Zen 5 under 10.


def floor_limit(cpu: int) -> float:
    """A canary floor above this is a steady neighbour's. 0 if nothing is known of the processor."""
    info = cpu_info()
    family = info.get("cpu family", "")
    if info.get("vendor_id") == "AuthenticAMD":
        return _AMD.get(family, 0.0)
    if "avx2" not in host_machine().features:
        return 0.0
    model = int(info.get("model", 0)) if family == "6" else 0
    core = next((core for core, models in _INTEL.items() if model in models), _SKYLAKE)
    width, alus = _GRACEMONT if core_kind(cpu) == "E-core" else core
    return round(_MARGIN * max(65 / width, 49 / alus), 1)


def traffic_tolerance() -> float:
    """On Zen 3 a step of the ration adds 5% to the traffic loop, and 10% to NTL's addition. Other
    cores have shown no ration, and on Zen 4 the loop varies by 8% without one."""
    info = cpu_info()
    zen = info.get("vendor_id") == "AuthenticAMD" and info.get("cpu family") == "25"
    model = int(info.get("model", 0))
    return 0.03 if zen and (model < 0x10 or 0x20 <= model < 0x60) else Header.traffic_tolerance


def floor_file(cpu: int) -> Path:
    return cache_folder() / "floors" / f"{digest(cpu_name(), core_kind(cpu))}.txt"


def known_floors(cpu: int) -> Floors:
    """The lowest that a survey has found on this kind of core. Only a survey gives a traffic
    floor, and a canary floor that it never confirmed may be one that no core reaches."""
    with suppress(ValueError):
        canary, traffic = map(float, read_setting(floor_file(cpu)).split())
        if 1 < canary < 1000 and 0 < traffic < 1e7:
            return Floors(canary, traffic)
    return Floors()


def remember_floors(cpu: int, found: Floors) -> None:
    known = known_floors(cpu)
    if found.canary and found.traffic and (lowest := lower_floors(known, found)) != known:
        with suppress(OSError):
            floor_file(cpu).parent.mkdir(parents=True, exist_ok=True)
            write_whole(floor_file(cpu), f"{lowest.canary!r} {lowest.traffic!r}\n")
