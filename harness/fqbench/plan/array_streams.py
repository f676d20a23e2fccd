"""The operands of one array task on one field, the same for all contestants, and their judge."""

from fqbench.arrays.judge import Judge
from fqbench.arrays.operands import RANDOM, Arrays, Pattern, draw, patterns
from fqbench.fields.model import Field
from fqbench.plan.streams import Stream
from fqbench.targets.base import Start
from fqbench.targets.tasks import Task
from fqbench.traces.array_tasks import ArrayTask


class ArrayStream(Stream):
    """Every timed call has the same operands, so that they stay in the cache that they fit."""

    def __init__(self, field: Field, task: ArrayTask, seed: int) -> None:
        super().__init__(field, task, seed)
        self.task, self.judge, self.counts = task, Judge(task, field, seed), {}
        self._operand_seed = seed
        self._drawn: dict[Pattern, Arrays] = {}

    def _arrays(self, pattern: Pattern) -> Arrays:
        if pattern not in self._drawn:
            self._drawn[pattern] = draw(self.task, self.judge.vectors, pattern, self._operand_seed)
        return self._drawn[pattern]

    @property
    def timed(self) -> Arrays:
        return self._arrays(RANDOM)

    def arrays(self, radix_bits: int, thorough: bool = False) -> list[Arrays]:
        """The rows that a contestant must get right."""
        return list(map(self._arrays, patterns(self.task, self.field, radix_bits, thorough)))

    def starts(self, task: Task, long_loop: bool) -> list[Start]:
        return [Start(b"", task.inward(self.timed.data))]
