"""Orders a block's units against the model of a core, without exceeding the registers.

A core finds independent work only some dozens of instructions ahead. So of the units that are ready
and near in the written order, the one that can start first is taken, and of those the one with the
longest path after it. Short of registers, the written order is kept, which frees them.
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from fqgen.machine.native.code import Access, Area, Block, Unit, Variable
from fqgen.machine.native.core import RATES, cost

_FORWARDING = 5  # Cycles from a store to its load.
_FLAG_READERS = ("adc", "sbb", "adox", "cmov")


def _predecessors(units: Sequence[Unit]) -> list[set[int]]:
    makers: dict[Variable, int] = {}
    accesses: defaultdict[object, list[tuple[int, Access, bool]]] = defaultdict(list)
    found: list[set[int]] = []
    for at, unit in enumerate(units):
        found.append({makers[v] for each in unit for v in each.reads if v in makers})
        makers.update((v, at) for each in unit for v in each.writes)
        if access := unit[0].access:
            base, stores = access.address.base, unit[0].mnemonic == "store"
            earlier = accesses[base if isinstance(base, Area) else None]
            found[-1].update(
                k for k, other, was in earlier if (stores or was) and other.meets(access)
            )
            earlier.append((at, access, stores))
    return found


class _Core:
    """When each variable is there, and when each group of pipes is free."""

    def __init__(self) -> None:
        self.ready: defaultdict[Variable, float] = defaultdict(float)
        self.free: defaultdict[str, float] = defaultdict(float)

    def start(self, unit: Unit) -> float:
        pipes = (self.free[pipe] for pipe in cost(unit[0]).pipes)
        later = (
            self.ready[v] - at / 2
            for at, each in enumerate(unit)
            for v in each.reads
            if v in self.ready
        )
        return max(0, 0, *pipes, *later)

    def run(self, unit: Unit, reach: float) -> None:
        """An instruction that waits holds up those that are `reach` cycles of issue after it."""
        flags: dict[bool, float] = {}
        for each in unit:
            latency, pipes = cost(each)
            start = max(0, 0, *(self.ready[v] for v in each.reads), *(self.free[p] for p in pipes))
            chain = each.mnemonic == "adox"
            if each.mnemonic.startswith(_FLAG_READERS):
                start = max(start, flags.get(chain, 0))
            if not each.mnemonic.startswith(("mulx", "cmov", "lea")):
                flags[chain] = start + latency
            for pipe in pipes:
                self.free[pipe] = max(self.free[pipe], start - reach) + 1 / RATES[pipe]
            for variable in each.writes:
                self.ready[variable] = start + latency + _FORWARDING * (each.mnemonic == "load")

    @property
    def end(self) -> float:
        return max(0, 0, *self.ready.values(), *self.free.values())


def cycles(block: Block) -> float:
    """An estimate for one pass."""
    core = _Core()
    for unit in (*block.units, block.exit):
        core.run(unit, reach=20)
    return core.end


def schedule(block: Block, registers: Mapping[bool, int], window: int) -> None:
    """`registers` counts those for vectors, and those for words. `window` is in instructions."""
    units, core = block.units, _Core()
    before = _predecessors(units)
    after: list[list[int]] = [[] for _ in units]
    for at, earlier in enumerate(before):
        for each in earlier:
            after[each].append(at)
    heights, places = [0.0] * len(units), [0]
    for at in reversed(range(len(units))):
        own = cost(units[at][0]).latency + (len(units[at]) - 1) / 2
        heights[at] = own + max((heights[each] for each in after[at]), default=0)
    for unit in units:
        places.append(places[-1] + len(unit) * (unit[0].mnemonic != "load"))
    reads = [{v for each in unit for v in each.reads} for unit in (*units, block.exit)]
    uses = Counter(v for each in reads for v in each)
    # What is loaded can be read from memory, so it takes no register for long.
    born = [
        [v for each in unit for v in each.writes if uses[v] and v not in reads[at]]
        if unit[0].mnemonic != "load" else []
        for at, unit in enumerate(units)
    ]  # fmt: skip
    live = {v for each in block.entry for v in each.writes if uses[v]}
    count = Counter(v.size > 8 for v in live)

    def fits(at: int) -> bool:
        growth = Counter(v.size > 8 for v in born[at])
        growth.subtract(v.size > 8 for v in reads[at] if uses[v] == 1 and v in live)
        return all(n <= 0 or count[kind] + n <= registers[kind] for kind, n in growth.items())

    waiting = [len(each) for each in before]
    ready = [at for at, n in enumerate(waiting) if not n]
    block.units = []
    while ready:
        chosen = ready[0]
        if units[chosen][0].mnemonic != "load":
            near = [at for at in ready if places[at] <= places[chosen] + window]
            free = [at for at in near if units[at][0].mnemonic == "load"]
            fitting = [at for at in near if at == chosen or fits(at)]
            chosen = free[0] if free else min(
                fitting, key=lambda at: (int(core.start(units[at])), -heights[at], at)
            )  # fmt: skip
        ready.remove(chosen)
        block.units.append(units[chosen])
        core.run(units[chosen], reach=0)
        uses.subtract(reads[chosen])
        dead = {v for v in reads[chosen] if not uses[v]} & live
        live = live.difference(dead).union(born[chosen]) if dead or born[chosen] else live
        count.subtract(v.size > 8 for v in dead)
        count.update(v.size > 8 for v in born[chosen])
        for each in after[chosen]:
            waiting[each] -= 1
            if not waiting[each]:
                insort(ready, each)
