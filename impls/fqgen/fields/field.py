"""A field as what is built on it sees it: operations on recorded values."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial, reduce
from typing import Any, Generic, TypeAlias, TypeVar

from fqgen.arith.polynomials import convolve
from fqgen.arith.towers import Constants
from fqgen.fields.layout import Layout, Program
from fqgen.fields.signatures import WIDE
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import UNSIGNED, Record, Word
from fqgen.ir.values import Value

E = TypeVar("E")
Term: TypeAlias = tuple[int, E, E]  # An integer factor, and two elements to multiply.


class Field(Layout, Generic[E]):
    """E is an element in a function that is being recorded. Operations take and give valid ones.

    A function with no write_ method loads its operands, applies the method of its own name, and
    stores the result. With unreduced values come the methods of WIDE, load_wide and store_wide.
    """

    doubling_limit = 4  # Factors up to this are applied by doubling and adding.

    @property
    def prime(self) -> "AnyField":
        """The field at the bottom of its tower."""
        return self

    @property
    def constants_of(self) -> Constants:
        """Not for a binary field."""
        return Constants(self.characteristic)

    @property
    def total(self) -> int:
        """Its degree over `prime`."""
        return self.constants_of.degree

    def flat(self, place: Place) -> Place:
        """An element as the array of its coordinates in `prime`."""
        return place.viewed(self.prime.element)

    @abstractmethod
    def load(self, code: Builder, place: Place, magnitude: int = 1) -> E: ...

    @abstractmethod
    def store(self, code: Builder, place: Place, x: E, magnitude: int = 1) -> None: ...

    @abstractmethod
    def constant(self, code: Builder, value: int) -> E:
        """The element with that integer."""

    @abstractmethod
    def add(self, code: Builder, x: E, y: E) -> E: ...

    @abstractmethod
    def sub(self, code: Builder, x: E, y: E) -> E: ...

    @abstractmethod
    def mul(self, code: Builder, x: E, y: E) -> E: ...

    def neg(self, code: Builder, x: E) -> E:
        return self.sub(code, self.constant(code, 0), x)

    def sqr(self, code: Builder, x: E) -> E:
        return self.mul(code, x, x)

    def operate(self, code: Builder, name: str, *operands: Any) -> Any:
        """Any operation that it offers, by name."""
        return getattr(self, name)(code, *operands)

    def load_wide(self, code: Builder, place: Place) -> Any:
        raise NotImplementedError

    def store_wide(self, code: Builder, place: Place, x: Any) -> None:
        raise NotImplementedError

    def program(self, name: str) -> Program:
        if hasattr(self, f"write_{name}"):
            return super().program(name)
        accepts, gives = self.magnitudes(name)

        def loaded(code: Builder, operand: Place | Value, magnitude: int) -> Any:
            if isinstance(operand, Value):
                return operand
            if operand.type is self.element:
                return self.load(code, operand, magnitude)
            return self.load_wide(code, operand)

        def program(code: Builder, r: Place, *operands: Place | Value) -> None:
            result = self.operate(code, name, *map(partial(loaded, code), operands, (*accepts, 1)))
            if r.type is self.element:
                self.store(code, r, result, gives)
            else:
                self.store_wide(code, r, result)

        return program

    def set(self, code: Builder, place: Place, value: int) -> None:
        self.store(code, place, self.constant(code, value))

    def local(self, code: Builder, name: str, value: int | None = None) -> Place:
        """Room for an element, which may start as a constant."""
        place = code.local(name, self.element)
        if value is not None:
            self.set(code, place, value)
        return place

    def apply(self, code: Builder, function: Callee, x: E) -> E:
        """A function of one element, such as an inversion."""
        self.store(code, operand := self.local(code, "operand"), x)
        code.call(function, result := self.local(code, "result"), operand)
        return self.load(code, result)

    def centered(self, factor: int) -> int:
        p = self.characteristic
        return (factor + p // 2) % p - p // 2

    def scale(self, code: Builder, x: E, factor: int) -> E:
        """x times an integer."""
        factor = self.centered(factor)
        small = 0 < abs(factor) <= self.doubling_limit
        if factor < 0 and (small or self._has_small_product(-factor)):
            return self.neg(code, self.scale(code, x, -factor))
        if factor == 1:
            return x
        if small:
            half = self.scale(code, x, factor // 2)
            double = self.add(code, half, half)
            return self.add(code, double, x) if factor % 2 else double
        if self._has_small_product(factor):
            return self.small_multiple(code, x, code.value(factor))
        return self.mul(code, x, self.constant(code, factor % self.characteristic))

    def small_multiple(self, code: Builder, x: E, k: Value) -> E:
        """x times a secret integer of 32 bits."""
        if "mul_small" in self.offers:
            product: E = self.operate(code, "mul_small", x, k)
            return product
        total, more, term = (
            self.local(code, "total", 0),
            self.local(code, "more"),
            self.local(code, "term"),
        )
        self.store(code, term, x)
        for i in code.loop(32, downwards=True):
            self.call(code, "add", total, total, total)
            self.call(code, "add", more, total, term)
            self.call(code, "select", total, total, more, code.convert(k >> i & 1, UNSIGNED))
        return self.load(code, total)

    def _has_small_product(self, factor: int) -> bool:
        return "mul_small" in self.offers and 0 <= factor < 2**32

    def add_multiple(self, code: Builder, x: E, y: E, factor: int) -> E:
        """x + factor·y."""
        factor = self.centered(factor)
        if factor == 0:
            return x
        return (self.add if factor > 0 else self.sub)(code, x, self.scale(code, y, abs(factor)))

    def add_product(self, code: Builder, x: E | None, y: E, value: int) -> E:
        """x + y times the nonzero element with that integer. None stands for 0."""
        if value < self.characteristic:
            return self.scale(code, y, value) if x is None else self.add_multiple(code, x, y, value)
        product = self.mul(code, y, self.constant(code, value))
        return product if x is None else self.add(code, x, product)

    def merged(self, terms: Iterable[Term[E]]) -> list[Term[E]]:
        """x·y and y·x become one term."""
        factors: dict[tuple[E, E], int] = {}
        for factor, x, y in terms:
            pair = (y, x) if (y, x) in factors else (x, y)
            factors[pair] = factors.get(pair, 0) + factor
        return [(self.centered(factor), x, y) for (x, y), factor in factors.items()]

    def wide_dot(self, code: Builder, terms: Iterable[Term[E]]) -> Any:
        """Their sum, unreduced. A factor is applied to the first of its two elements."""
        products = [
            self.operate(code, "mul_wide", self.scale(code, x, c), y)
            for c, x, y in self.merged(terms)
        ]
        return reduce(partial(self.operate, code, "add_wide"), products)

    def dot(self, code: Builder, terms: Iterable[Term[E]]) -> E:
        """Their sum, with one reduction if there are unreduced products."""
        terms = self.merged(terms)
        if self.offers >= WIDE and 1 < len(terms) <= self.wide_terms:
            total: E = self.operate(code, "reduce", self.wide_dot(code, terms))
            return total
        groups: defaultdict[int, list[E]] = defaultdict(list)
        for factor, x, y in terms:
            groups[factor].append(self.sqr(code, x) if x == y else self.mul(code, x, y))
        (factor, total), *rest = (
            (c, reduce(partial(self.add, code), g)) for c, g in groups.items()
        )
        total = self.scale(code, total, factor)
        for factor, part in rest:
            total = self.add_multiple(code, total, part, factor)
        return total

    def convolve(self, code: Builder, a: Sequence[E], b: Sequence[E]) -> list[E]:
        """The product of two polynomials, by Karatsuba."""
        return convolve(
            a, b, partial(self.add, code), partial(self.sub, code), partial(self.mul, code)
        )

    def wrapped_product(
        self, code: Builder, a: Sequence[E], b: Sequence[E], w: int
    ) -> list[E] | None:
        """That modulo t^m − w with one reduction for each coefficient, if it has such a way."""
        return None


AnyField: TypeAlias = Field[Any]


class ByCalls(Field[Value]):
    """An element is one value, and each operation on it is a call."""

    def load(self, code: Builder, place: Place, magnitude: int = 1) -> Value:
        return code.load(place)

    def store(self, code: Builder, place: Place, x: Value, magnitude: int = 1) -> None:
        code.store(place, x)

    load_wide, store_wide = load, store

    @abstractmethod
    def set(self, code: Builder, place: Place, value: int) -> None: ...

    def constant(self, code: Builder, value: int) -> Value:
        return code.load(self.local(code, "constant", value))

    def operate(self, code: Builder, name: str, *operands: Value) -> Value:
        return self.call(code, name, *operands)[0]

    def apply(self, code: Builder, function: Callee, x: Value) -> Value:
        return code.call(function, x)[0]

    def add(self, code: Builder, x: Value, y: Value) -> Value:
        return self.operate(code, "add", x, y)

    def sub(self, code: Builder, x: Value, y: Value) -> Value:
        return self.operate(code, "sub", x, y)

    def neg(self, code: Builder, x: Value) -> Value:
        return self.operate(code, "neg", x)

    def mul(self, code: Builder, x: Value, y: Value) -> Value:
        return self.operate(code, "sqr", x) if x == y else self.operate(code, "mul", x, y)


class Called(ByCalls):
    """Another field, whose code is then printed once however often it is used."""

    def __init__(self, field: AnyField) -> None:
        self.field = field
        self.label, self.word, self.offers = field.label, field.word, field.offers
        self.characteristic, self.order = field.characteristic, field.order
        self.wide_terms, self.radix_bits = field.wide_terms, field.radix_bits
        self.mul_size = field.mul_size
        self.doubling_limit = 4 if "mul_small" in field.offers else 16

    @cached_property
    def element(self) -> Record:
        return self.field.element

    @cached_property
    def wide(self) -> Record | None:
        return self.field.wide

    @property
    def prime(self) -> AnyField:
        return self if self.field.prime is self.field else self.field.prime

    @property
    def constants_of(self) -> Constants:
        return self.field.constants_of

    @property
    def lanes(self) -> int:
        return self.field.lanes

    @property
    def integer_word(self) -> Word:
        return self.field.integer_word

    def function(self, name: str) -> Function:
        return self.field.function(name)

    def set(self, code: Builder, place: Place, value: int) -> None:
        self.field.set(code, place, value)
