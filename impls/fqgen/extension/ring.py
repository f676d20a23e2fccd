"""One straight-line C function that computes in GF(p)."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Value:
    """A C variable. Where it is a plain integer, `bound` is the most that it can be."""

    name: str
    bound: int = 0


Term: TypeAlias = tuple[int, Value, Value]  # An integer factor, and two values to multiply.


class Ring(ABC):
    """Each method adds statements, and takes and gives reduced values."""

    # Factors up to this are applied by doubling and adding.
    chain_limit = 4

    def __init__(self, p: int) -> None:
        self.p = p
        self._lines: list[str] = []
        self._known: dict[str, Value] = {}

    def _define(self, statement: str, bound: int = 0) -> Value:
        """`statement` declares the variable @. A statement met before is not repeated."""
        if statement not in self._known:
            self._known[statement] = Value(f"t{len(self._known)}", bound)
            self._lines.append(statement.replace("@", self._known[statement].name))
        return self._known[statement]

    def finish(self, outputs: Sequence[Value]) -> list[str]:
        """Stores the outputs in r->c. Every load comes before, so r may alias an operand."""
        return self._lines + [self._store(i, value) for i, value in enumerate(outputs)]

    def _store(self, index: int, value: Value) -> str:
        return f"r->c[{index}] = {value.name};"

    def centered(self, factor: int) -> int:
        return (factor + self.p // 2) % self.p - self.p // 2

    def _merged(self, terms: Iterable[Term]) -> list[Term]:
        factors: dict[tuple[Value, Value], int] = {}
        for factor, x, y in terms:
            pair = (y, x) if (y, x) in factors else (x, y)
            factors[pair] = factors.get(pair, 0) + factor
        return [(self.centered(factor), x, y) for (x, y), factor in factors.items()]

    def mul(self, x: Value, y: Value) -> Value:
        return self.dot([(1, x, y)])

    def scale(self, x: Value, factor: int) -> Value:
        factor = self.centered(factor)
        if not 0 < abs(factor) <= self.chain_limit:
            return self._scale_by_product(x, factor)
        if factor < 0:
            return self.neg(self.scale(x, -factor))
        if factor == 1:
            return x
        half = self.scale(x, factor // 2)
        double = self.add(half, half)
        return self.add(double, x) if factor % 2 else double

    def _scale_by_product(self, x: Value, factor: int) -> Value:
        return self.mul(x, self.constant(factor))

    def add_multiple(self, x: Value, y: Value, factor: int) -> Value:
        """x + factor·y."""
        factor = self.centered(factor)
        if factor == 0:
            return x
        return (self.add if factor > 0 else self.sub)(x, self.scale(y, abs(factor)))

    @abstractmethod
    def load(self, expression: str) -> Value: ...

    @abstractmethod
    def constant(self, value: int) -> Value: ...

    @abstractmethod
    def add(self, x: Value, y: Value) -> Value: ...

    @abstractmethod
    def sub(self, x: Value, y: Value) -> Value: ...

    @abstractmethod
    def neg(self, x: Value) -> Value: ...

    @abstractmethod
    def dot(self, terms: Iterable[Term]) -> Value:
        """The sum of the terms. A factor is applied to the first of its two values."""

    def invert(self, x: Value) -> Value:
        return self._define(f"fq_TAG_base_elt @; fq_TAG_base_invert(&@, &{x.name});", self.p - 1)
