"""The table of array tasks. docs/reference/arrays.md says what each computes."""

from dataclasses import dataclass
from typing import Literal

MOST_ELEMENTS = 1 << 22
MOST_ROWS = 1 << 10


@dataclass(frozen=True)
class TaskKind:
    """`operands` are among the arrays a and b and the element s. The result is the array c."""

    name: str
    title: str
    operands: str
    shape: Literal["elementwise", "sum", "transform", "polynomial", "matrix"]

    @property
    def macro(self) -> str:
        """Its name in fqb.h."""
        return "FQB_" + self.name.upper().replace("-", "_")

    @property
    def most(self) -> int:
        return MOST_ROWS if self.shape == "matrix" else MOST_ELEMENTS

    def elements(self, size: int) -> int:
        """Of one operand array."""
        return size * size if self.shape == "matrix" else size

    def results(self, size: int) -> int:
        return {"sum": 1, "polynomial": 2 * size - 1}.get(self.shape, self.elements(size))


# In the order of their numbers in fqb.h.
TASKS = {
    kind.name: kind
    for kind in (
        TaskKind("vec-add", "Elementwise sum", "ab", "elementwise"),
        TaskKind("vec-mul", "Elementwise product", "ab", "elementwise"),
        TaskKind("axpy", "Scaled sum", "abs", "elementwise"),
        TaskKind("batch-inv", "Batch inversion", "a", "elementwise"),
        TaskKind("dot", "Dot product", "ab", "sum"),
        TaskKind("ntt", "NTT", "a", "transform"),
        TaskKind("intt", "Inverse NTT", "a", "transform"),
        TaskKind("polymul", "Polynomial product", "ab", "polynomial"),
        TaskKind("matmul", "Matrix product", "ab", "matrix"),
    )
}
TRANSFORMS = frozenset(name for name, kind in TASKS.items() if kind.shape == "transform")
