"""The operands of one trace on one field, the same for all contestants, and their answers."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from fqbench.compile.fit import changing_inputs
from fqbench.fields.edges import edge_elements
from fqbench.fields.model import Field
from fqbench.oracle import DivisionByZero, Oracle
from fqbench.oracle.claims import hold_to_claim
from fqbench.oracle.curves import with_points
from fqbench.targets.base import Start
from fqbench.targets.tasks import Task
from fqbench.traces.counts import count_operations, full_constant_products
from fqbench.traces.model import Op, Schedule, Trace, walk
from fqbench.traces.operands import Operands
from fqbench.traces.recoders import recode
from fqbench.traces.versions import version_for
from fqcore.operations import OPERATIONS

_WATCHED_ROUNDS = 96  # Long enough to see squares cycle in Goldilocks.
_WATCHED_OPERATIONS = 1000
_CYCLE_PERIOD = 64  # Rounds between restarts of a stream that cycles, or may in so small a field.
_SMALL_FIELD_BITS = 16
_STARTS = 64  # More than the samples of a process, so that no operand comes twice.
_MOST_ELEMENTS = 16_384
_BRANCHES = 2**18  # What a branch predictor cannot learn.
_VETTED_OPERATIONS = 8192
_MOST_CHECKS = 64
_TRIALS = 16

Check = tuple[Operands, tuple[int, ...]]


class Stream:
    def __init__(self, field: Field, trace: Trace, seed: int) -> None:
        trace = version_for(trace, field)
        self.field, self.trace = field, trace
        hold_to_claim(trace, field)
        self.oracle = Oracle(trace, field)
        self.changing = changing_inputs(trace)
        self._seed = f"{seed} {field.canonical} {trace.digest}"
        self._pool_random = random.Random(f"pool {self._seed}")
        self._pool: list[Operands] = []
        self._starts: dict[tuple[int, object], list[Start]] = {}
        self._states: dict[Operands, dict[int, tuple[Operands, tuple[int, ...]]]] = {}
        self._checks: dict[tuple[int, int, int], list[Check]] = {}

    @cached_property
    def schedules(self) -> list[Schedule]:
        return [each for each in walk(self.trace.body) if isinstance(each, Schedule)]

    def _any_scalars(self, source: random.Random) -> tuple[int, ...]:
        return tuple(source.getrandbits(scalar.bits) for scalar in self.trace.scalars)

    @cached_property
    def _typical_scalars(self) -> list[tuple[int, ...]]:
        """Random ones whose schedules are of median length, so that samples can be compared."""

        def length(values: tuple[int, ...]) -> int:
            given = {s.name: s.clamp(v) for s, v in zip(self.trace.scalars, values, strict=True)}
            return sum(len(recode(each, given[each.scalar])) for each in self.schedules)

        source = random.Random(f"scalars {self._seed}")
        return sorted((self._any_scalars(source) for _ in range(48)), key=length)[20:28]

    @cached_property
    def counts(self) -> dict[str, float]:
        """F, where there are any, is how many of the C have a constant of full size."""
        full = full_constant_products(self.trace, self._usual_scalars)
        return count_operations(self.trace, self._usual_scalars) | ({"F": full} if full else {})

    @property
    def _usual_scalars(self) -> tuple[int, ...]:
        return self._typical_scalars[4] if self.schedules else ()

    @cached_property
    def operations(self) -> int:
        return max(1, round(sum(self.counts.values()) - self.counts.get("F", 0)))

    def draw(self, source: random.Random) -> Operands:
        order, p = self.field.order, self.field.characteristic
        elements = tuple(source.randrange(p if each.base else order) for each in self.trace.inputs)
        elements = with_points(self.trace, self.field, elements, source)
        if self.schedules:
            return Operands(elements, source.choice(self._typical_scalars))
        return Operands(elements, self._any_scalars(source))

    def _life(self, state: Operands, limit: int) -> tuple[int, bool]:
        """The rounds before it divides by zero or has stood still; and whether it cycles before."""
        seen = {state}
        for done in range(limit):
            try:
                following = self.oracle.advance(state, 1)[0]
            except DivisionByZero:
                return done, False
            if following == state:
                return done + 1, False
            if following in seen:
                return limit, True
            seen.add(state := following)
        return limit, False

    @cached_property
    def _restart(self) -> tuple[int, bool]:
        """The period, and whether a start must be vetted not to divide by zero before then."""
        if self.trace.afresh:
            return 1, False
        if not self.changing:
            return 0, False
        small = self.field.bits <= _SMALL_FIELD_BITS
        limit = max(3, min(_WATCHED_ROUNDS, _WATCHED_OPERATIONS // self.operations))
        source = random.Random(f"life {self._seed}")
        trials = [self._life(self.draw(source), limit)]
        statements = walk((*self.trace.body, *self.trace.feed))
        # Otherwise the recurrence is a rational map, and in a large field all starts fare alike.
        bitwise = any(isinstance(x, Op) and not OPERATIONS[x.kind].rational for x in statements)
        if small or bitwise or trials[0][0] < limit:
            trials += [self._life(self.draw(source), limit) for _ in range(_TRIALS - 1)]
        life, divides = sorted(trials)[len(trials) // 4][0], bool(self.counts.get("I"))
        if life < limit:
            return max(1, min(_CYCLE_PERIOD, (life - 1 - life // 8) & ~1)), divides
        if small or any(cycles for _, cycles in trials):
            return min(_CYCLE_PERIOD, limit) & ~1, small and divides
        return 0, False

    @property
    def period(self) -> int:
        """The rounds after which the timed loop takes fresh operands; 0 if it need not."""
        return self._restart[0]

    def _rows(self, count: int) -> list[Operands]:
        period, vetted = self._restart
        while len(self._pool) < count:
            row = self.draw(self._pool_random)
            for _ in range(20 if vetted else 0):
                if self._life(row, period)[0] == period:
                    break
                row = self.draw(self._pool_random)
            self._pool.append(row)
        return self._pool[:count]

    def starts(self, task: Task, long_loop: bool) -> list[Start]:
        """The pool that the task is timed on."""
        period, vetted = self._restart
        count = _STARTS * task.width * (8 if long_loop else 1)
        if vetted:
            count = max(32, min(1024, _VETTED_OPERATIONS // (period * self.operations)))
        elif period and not self.trace.afresh:
            # Only a sum in odd characteristic has as little as one branch, on its carry.
            branches = 1 if self.field.characteristic > 2 and not self.counts.get("M") else 16
            # In a tiny field even the shortcuts for 0 and 1 are branches to learn.
            rounds = max(period, 4) if self.field.bits <= _SMALL_FIELD_BITS else _CYCLE_PERIOD
            count = max(_STARTS, _BRANCHES // (rounds * branches * self.operations))
        count = min(count, _MOST_ELEMENTS // max(1, len(self.trace.inputs)))
        count = max(4, count // task.width)
        key = (count, task.layout)
        if key not in self._starts:
            self._starts[key] = task.starts(self._rows(count * task.width))
        return self._starts[key]

    def row(self, number: int) -> Operands:
        return self._rows(number + 1)[number]

    def expected(self, row: Operands, rounds: int) -> tuple[int, ...]:
        """As Task.results has them. Goes on from the furthest state known."""
        known = self._states.setdefault(row, {0: (row, ())})
        if rounds not in known:
            done = max(each for each in known if each < rounds)
            known[rounds] = self.oracle.advance(known[done][0], rounds - done)
        state, outputs = known[rounds]
        return (*outputs, *(state.elements[place] for place in self.changing))

    def _edge_row(self, source: random.Random, edges: Sequence[int]) -> Operands:
        row = self.draw(source)
        elements = list(row.elements)
        for place, each in enumerate(self.trace.inputs):
            if source.random() < 0.8 and not each.group:
                edge = source.choice(edges)
                elements[place] = edge % self.field.characteristic if each.base else edge
        return Operands(tuple(elements), row.scalars)

    def rows_worth(self, operations: int) -> int:
        return max(2, min(_MOST_CHECKS, operations // self.operations))

    def checks(self, radix_bits: int, rounds: int, operations: int) -> list[Check]:
        """Random and edge operands with their results, adding up to about that many operations.

        Raises DivisionByZero if no operands at all get through one round.
        """
        key = (radix_bits, rounds, operations)
        if key not in self._checks:
            count = self.rows_worth(operations // rounds)
            source = random.Random(f"checks {rounds} {self._seed}")
            rows = [self.draw(source) for _ in range((count + 3) // 4)]
            edges = edge_elements(self.field, radix_bits)
            rows += [self._edge_row(source, edges) for _ in range(count - len(rows))]
            found = self._checks[key] = self.answered(rows, rounds)
            if not found and rounds == 1:
                rows = [self.draw(source) for _ in range(20)]
                found += self.answered(rows, 1) or [(rows[0], self.expected(rows[0], 1))]
        return self._checks[key]

    def answered(self, rows: Iterable[Operands], rounds: int) -> list[Check]:
        found = []
        for row in dict.fromkeys(rows):
            with suppress(DivisionByZero):
                found.append((row, self.expected(row, rounds)))
        return found
