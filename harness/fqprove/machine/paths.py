"""Follows a function to its return, along every way that its branches can go."""

import bisect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fqprove.graph import JUNK, SECRET, Node
from fqprove.machine.aarch64 import AArch64
from fqprove.machine.decoding import decode
from fqprove.machine.processor import Processor
from fqprove.machine.x86 import X86
from fqprove.process import PAGE, Process
from fqprove.stopping import Deadline, OutOfTime, Stuck

PROCESSORS: dict[str, type[Processor]] = {"EM_X86_64": X86, "EM_AARCH64": AArch64}

_JUMPS, _TARGET = ("j", "call", "b.", "bl", "cb", "tb"), r"(^|, )#?0x\w+$"
_MOST_PATHS = 512
_MOST_TURNS = 16  # Of a loop whose end depends on an operand.

Conditions = tuple[tuple[Node, int], ...]  # Each node has that value.


@dataclass(frozen=True)
class Path:
    end: Processor
    conditions: Conditions


class Walker:
    """For one function. What it has seen stays when a walk gets stuck."""

    def __init__(self, process: Process, deadline: Deadline) -> None:
        if process.processor not in PROCESSORS:
            raise Stuck(f"there is no model of the processor {process.processor}")
        self._origins: list[tuple[int, int]] = []  # How many nodes there were at each instruction.
        self.process, self.deadline = process, deadline
        self.model = PROCESSORS[process.processor]
        self.leak = ""
        self.code: dict[int, tuple[int, str, str]] = {}

    def pages(self) -> set[int]:
        """An address in each page of the code that it ran."""
        return set({address // PAGE: address for address in self.code}.values())

    def _decode(self, address: int) -> tuple[int, str, str]:
        if address not in self.code:
            data = self.process.constants(address, 16)
            if not (found := decode(self.process.processor, data, address)):
                raise Stuck(f"the bytes at {self.process.place(address)} are no known instruction")
            self.code[address] = found
        return self.code[address]

    def _describe(self, address: int) -> str:
        _, mnemonic, operands = self.code[address]
        # A target in this process would mean nothing to the reader.
        text = re.sub(_TARGET, "", operands) if mnemonic.startswith(_JUMPS) else operands
        return f"`{f'{mnemonic} {text}'.strip()}` at {self.process.place(address)}"

    def origin(self, node: Node) -> str:
        """The instruction that first computed it."""
        before = bisect.bisect(self._origins, node.index, key=lambda each: each[0])
        return self._describe(self._origins[max(before - 1, 0)][1])

    def paths(
        self, start: Processor, entry: int, possible: Callable[[Conditions], bool]
    ) -> Iterator[Path]:
        """`possible` may say False only of conditions that no operands meet."""
        waiting: list[tuple[Processor, int, Conditions, tuple[int, ...]]] = [(start, entry, (), ())]
        for _ in range(_MOST_PATHS):
            if not waiting:
                return
            cpu, address, conditions, forks = waiting.pop()
            if forks and forks.count(forks[-1]) > 1 and not possible(conditions):
                continue
            while True:
                self.deadline.check()
                size, mnemonic, operands = self._decode(address)
                cpu.next = address + size
                self._origins.append((len(cpu.graph.nodes), address))
                try:
                    if not (jump := cpu.step(mnemonic, operands)):
                        continue
                    cpu.observe(jump.condition, jump.target)
                    taken = jump.condition.n if jump.condition.known else None
                    taken = dict(conditions).get(jump.condition, taken)
                    if taken == 0:
                        continue
                    if taken and jump.target is cpu.caller:
                        cpu.check_return()
                        break
                    if not jump.target.known:
                        raise Stuck("its target is not a constant")
                    if taken:
                        cpu.next = jump.target.n
                        continue
                    if jump.condition.taint & (JUNK | SECRET) == JUNK:
                        raise Stuck("it depends on a value that was never set")
                    if forks.count(address) >= _MOST_TURNS:
                        raise Stuck("no end of this loop was found")
                    for value, then in ((0, cpu.next), (1, jump.target.n)):
                        met = (*conditions, (jump.condition, value))
                        waiting.append((cpu.copy(), then, met, (*forks, address)))
                    break
                except OutOfTime:
                    raise
                except Stuck as stuck:
                    raise Stuck(f"{self._describe(address)}: {stuck}") from None
                finally:
                    if cpu.leaks and not self.leak:
                        self.leak = self._describe(address)
                    address = cpu.next
            if taken:
                yield Path(cpu, conditions)
        raise Stuck(f"it has more than {_MOST_PATHS} paths")
