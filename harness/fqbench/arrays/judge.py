"""Says whether an answer to an array task is right, in about the time that it takes to read it."""

import hashlib
import itertools
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from fqbench.arrays.identities import Identities
from fqbench.arrays.operands import Arrays
from fqbench.arrays.roots import root_exponent, root_of_unity
from fqbench.arrays.vectors import Array, Vectors
from fqbench.fields.model import Field
from fqbench.traces.array_tasks import ArrayTask

_SEARCHED = 1 << 18  # Products to spend on finding which element is wrong.


class Judge:
    """There is one right answer. Once one has passed, the others are compared with it."""

    def __init__(self, task: ArrayTask, field: Field, seed: int = 0) -> None:
        self.task, self.field, self.vectors = task, field, Vectors(field)
        self._seed = f"points {seed} {field.canonical} {task.digest}"
        self._identities = Identities(self.vectors, task.size, self._seed)
        self._passed: WeakKeyDictionary[Arrays, bytes] = WeakKeyDictionary()

    def answer(self, data: bytes) -> Array | str:
        """The c in what a unit stored, or what is amiss. An own root follows c, and is undone."""
        stored, n = self.vectors.array(data), self.task.size
        c, own = np.split(stored, [self.task.lengths["c"]])
        if not len(own):
            return c
        (root,) = self.vectors.integers(own)
        if (exponent := root_exponent(self.field, n, root)) is None:
            return f"its own root, {root:#x}, is not of order {n}"
        return c[np.arange(n) * pow(exponent, -1, n) % n]

    def fault(self, operands: Arrays, data: bytes) -> str | None:
        """None if what a unit stored is right."""
        if isinstance(c := self.answer(data), str):
            return c
        digest = hashlib.sha256(np.ascontiguousarray(c).data).digest()
        if self._passed.get(operands) == digest:
            return None
        if not (canonical := self.vectors.canonical(c)).all():
            place = int(canonical.argmin())
            value = int.from_bytes(c[place].tobytes(), "little")
            return f"c[{place}] is unreduced ({value:#x}), for {operands.told}"
        if found := self._fault(operands, c):
            return f"{found}, for {operands.told}"
        self._passed[operands] = digest
        return None

    def by_definition(self, operands: Arrays) -> Iterator[int]:
        """The integers of c, one by one. Unlike a check, this takes as long as the schoolbook."""
        a, b, s = operands.parts(self.task, self.vectors)
        if self.task.kind.shape == "elementwise":
            return map(self.vectors.arithmetic.leave, self._each(a, b, s))
        entries = (self._entry(a, b, k) for k in range(self.task.lengths["c"]))
        return map(self.vectors.arithmetic.leave, entries)

    def _fault(self, operands: Arrays, c: Array) -> str | None:
        a, b, s = operands.parts(self.task, self.vectors)
        match self.task.kind.name:
            case "ntt":
                holds = self._identities.is_transform(a, c)
            case "intt":
                holds = self._identities.is_transform(c, a)
            case "polymul":
                holds = self._identities.is_polynomial_product(a, b, c)
            case "matmul":
                holds = self._identities.is_matrix_product(a, b, c)
            case "dot":
                return self._differs(c, 0, self._entry(a, b, 0))
            case _:
                known = len(a) if operands.picks is None else int(operands.picks.max()) + 1
                integers = map(self.vectors.arithmetic.leave, self._each(a[:known], b[:known], s))
                right = self.vectors.from_integers(integers)
                right = right if operands.picks is None else right[operands.picks]
                place = int((right != c).any(axis=1).argmax())
                return self._differs(c, place, self.vectors.elements(right[place : place + 1])[0])
        if holds:
            return None
        count = min(len(c), max(2, _SEARCHED // self.task.size // self.field.words))
        places = np.linspace(0, len(c) - 1, count).round().astype(int).tolist()
        faults = filter(None, (self._differs(c, k, self._entry(a, b, k)) for k in places))
        return next(faults, "some element of c is wrong, as a test at a random point shows")

    def _differs(self, c: Array, place: int, element: int) -> str | None:
        (got,) = self.vectors.integers(c[place : place + 1])
        right = self.vectors.arithmetic.leave(element)
        return None if got == right else f"c[{place}] is {got:#x}, not {right:#x}"

    def _each(self, a: Array, b: Array, s: Array) -> Iterator[int]:
        arithmetic = self.vectors.arithmetic
        xs, ys, factors = map(self.vectors.elements, (a, b, s))
        match self.task.kind.name:
            case "vec-add":
                return map(arithmetic.add, xs, ys)
            case "vec-mul":
                return map(arithmetic.mul, xs, ys)
            case "axpy":
                return map(arithmetic.add, map(arithmetic.mul, xs, factors * len(xs)), ys)
        # One inversion for all: 1/x_i is the product before x_i over the product up to it.
        before = list(itertools.accumulate(xs, arithmetic.mul, initial=1))
        back = itertools.accumulate(xs[::-1], arithmetic.mul, initial=arithmetic.inv(before.pop()))
        return reversed(list(map(arithmetic.mul, before[::-1], back)))

    def _entry(self, a: Array, b: Array, k: int) -> int:
        """c[k] by its definition, for a task that is not elementwise."""
        vectors, arithmetic, n = self.vectors, self.vectors.arithmetic, self.task.size
        match self.task.kind.name:
            case "dot":
                return vectors.dot(a, b)
            case "polymul":
                span = slice(max(0, k - n + 1), k + 1)
                return vectors.dot(a[span], b[span][::-1])
            case "matmul":
                return vectors.dot(a[k - k % n :][:n], b[k % n :: n])
        root = arithmetic.enter(root_of_unity(self.field, n))
        if self.task.kind.name == "ntt":
            return vectors.value_at(a, arithmetic.power(root, k))
        scale = arithmetic.enter(pow(n, -1, self.field.characteristic))
        return arithmetic.mul(scale, vectors.value_at(a, arithmetic.power(root, -k % n)))
