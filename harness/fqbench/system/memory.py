"""What the kernel tells of this machine's memory and caches."""

import re
import resource
from pathlib import Path

from fqbench.system.cpu import read_setting

_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> int:
    """In bytes: what is free or can be freed, within a container's limit and this process's."""
    free = re.findall(r"MemAvailable:\s*(\d+) kB", read_setting("/proc/meminfo"))
    limits = [int(text) for text in map(read_setting, _CGROUP_LIMITS) if text.isdigit()]
    limits += [each for each in resource.getrlimit(resource.RLIMIT_AS)[:1] if each > 0]
    return min([*(1024 * int(each) for each in free), *limits], default=1 << 63)


def data_caches(cpu: int) -> tuple[int, ...]:
    """The bytes of each level, from the first. Nothing if the kernel does not say."""
    sizes = {}
    for folder in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*"):
        size = re.fullmatch(r"(\d+)K", read_setting(folder / "size"))
        if size and read_setting(folder / "type") != "Instruction":
            sizes[read_setting(folder / "level")] = 1024 * int(size[1])
    return tuple(sizes[level] for level in sorted(sizes))
