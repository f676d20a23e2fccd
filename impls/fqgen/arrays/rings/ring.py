"""What a transform needs of its arithmetic, and the ring that any field is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar

from fqgen.arrays.shuffles import transposed
from fqgen.arrays.strips import Strip
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import Record, Type, Word

X = TypeVar("X")
Twiddle = Sequence[Any]


class Ring(ABC, Generic[X]):
    """X is a strip of values. Between the passes of a transform they lie where the elements did.

    A twiddle is `width` slots of a table. A plan computes it from a `power` of the root.
    """

    element: Record
    word: Word
    slot: Type
    power: Type
    width = 1
    lazy = True  # Whether a value may differ from a valid element.
    code: Builder

    @property
    def lanes(self) -> int:
        return self.word.lanes

    @property
    def abreast(self) -> int:
        """How many blocks of four strips are worth interleaving."""
        return 2 if self.lanes > 1 and self.lazy else 1

    @property
    def shortest(self) -> int:
        """The least size of a transform."""
        return max(self.lanes**2, 8 * self.lanes) if self.lanes > 1 else 2

    def on(self, code: Builder, m: Place) -> Self:
        """The ring for one recording. `m` is a row of moduli.py, or a plan, which begins so."""
        bound = copy(self)
        bound.code = code
        return bound

    @abstractmethod
    def narrow(self) -> "Ring[X]":
        """The same in one lane, with the same twiddles."""

    @abstractmethod
    def read(self, array: Place) -> X:
        """From valid elements."""

    @abstractmethod
    def write(self, array: Place, x: X) -> None:
        """As valid elements."""

    def load(self, array: Place, forward: bool) -> X:
        return self.read(array)

    def store(self, array: Place, x: X, forward: bool) -> None:
        self.write(array, x)

    def storable(self, x: X, forward: bool) -> X:
        """x, within the bound of values in memory."""
        return x

    @abstractmethod
    def twiddle(self, slots: Place) -> Twiddle:
        """One for all lanes."""

    @abstractmethod
    def twiddles(self, slots: Place) -> Twiddle:
        """One for each lane, from `width` strips of slots."""

    @abstractmethod
    def forward(self, x: X, y: X, w: Twiddle | None) -> tuple[X, X]:
        """x + w·y and x − w·y. None stands for 1."""

    @abstractmethod
    def backward(self, x: X, y: X, w: Twiddle | None) -> tuple[X, X]:
        """x + y and w·(x − y)."""

    @abstractmethod
    def times(self, x: X, w: Twiddle) -> X: ...

    @abstractmethod
    def product(self, x: X, y: X) -> X:
        """x·y, divided by a constant of the ring."""

    def lighten(self, x: X) -> X:
        """x, which is about to be added to twice. Now is the cheapest time to reduce it."""
        return x

    @abstractmethod
    def transposed(self, xs: Sequence[X]) -> list[X]: ...

    @abstractmethod
    def set_power(self, power: Place, name: str) -> None:
        """To one, half, root, coroot or factor."""

    @abstractmethod
    def multiply_powers(self, r: Place, a: Place, b: Place) -> None: ...

    @abstractmethod
    def put_twiddle(self, slots: Place, stride: int, power: Place) -> None: ...


class Exact(Ring[Any]):
    """Every value is a valid element. `coroot` is the inverse of `root`."""

    lazy = False

    def __init__(self, strip: Strip, root: int, coroot: int) -> None:
        self.strip, self.word, self.roots = strip, strip.word, (root, coroot)
        self.element = strip.element
        self.slot = self.power = strip.element

    def narrow(self) -> "Exact":
        return Exact(Strip(self.strip.field), *self.roots)

    def read(self, array: Place) -> Any:
        return self.strip.load(self.code, array)

    def write(self, array: Place, x: Any) -> None:
        self.strip.store(self.code, array, x)

    def twiddle(self, slots: Place) -> Twiddle:
        return [self.strip.spread(self.code, slots)]

    def twiddles(self, slots: Place) -> Twiddle:
        return [self.read(slots)]

    def forward(self, x: Any, y: Any, w: Twiddle | None) -> tuple[Any, Any]:
        y = self.times(y, w) if w else y
        return self.strip.ops.add(self.code, x, y), self.strip.ops.sub(self.code, x, y)

    def backward(self, x: Any, y: Any, w: Twiddle | None) -> tuple[Any, Any]:
        total, difference = self.forward(x, y, None)
        return total, self.times(difference, w) if w else difference

    def times(self, x: Any, w: Twiddle) -> Any:
        return self.product(w[0], x)

    def product(self, x: Any, y: Any) -> Any:
        return self.strip.mul(self.code, x, y)

    def transposed(self, xs: Sequence[Any]) -> list[Any]:
        return transposed(self.code, self.word, xs)

    def set_power(self, power: Place, name: str) -> None:
        field, (root, coroot) = self.strip.field, self.roots
        known = {"half": (field.characteristic + 1) // 2, "root": root, "coroot": coroot}
        field.set(self.code, power, known.get(name, 1))

    def multiply_powers(self, r: Place, a: Place, b: Place) -> None:
        self.strip.field.call(self.code, "product", r, a, b)

    def put_twiddle(self, slots: Place, stride: int, power: Place) -> None:
        self.code.store(slots[0], self.code.load(power))
