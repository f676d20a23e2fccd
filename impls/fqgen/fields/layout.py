"""A field as its users see it: a type of element, and functions on pointers to that."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from operator import mul
from types import MappingProxyType
from typing import TypeAlias

from fqgen.arith.digits import read_bytes, write_bytes
from fqgen.fields.signatures import BASIC, LAZY, PRODUCTS, SIGNATURES, WIDE
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function, Linkage
from fqgen.ir.places import Place, Role, Storage, given, public
from fqgen.ir.types import DOUBLE, INT, SIZE, U8, U32, U64, UNSIGNED, Array, Record, Type, Word
from fqgen.ir.values import Index, Value, Words, word_count

# Operation -> (accepts, gives): see Kernel.bounds.
Bounds: TypeAlias = Mapping[str, tuple[tuple[int, ...], tuple[int, ...]]]
Program: TypeAlias = Callable[..., Words | None]

MOST_WRITTEN_OUT = 18
_CHECKED = (BASIC | LAZY | WIDE | {"mul_small", "to_words"}) - {"select", "cswap", "opaque"}
_COLD = frozenset({"within", "from_integer", "to_integer"})


class Layout(ABC):
    """The function NAME is recorded from the method write_NAME, which is given places.

    Those here serve an element that is an array `v` of words.
    """

    label: str  # Begins the names of its functions where they are not public.
    word: Word
    characteristic: int
    order: int
    offers: frozenset[str] = frozenset()  # The public functions beyond BASIC.
    bounds: Bounds = MappingProxyType({})
    top_magnitude = 1  # The most that `carry` accepts.
    constants: Mapping[str, int] = MappingProxyType({})  # Macros beyond BYTES and LANES.
    wide_terms = 0
    radix_bits = 0
    mul_size = 10
    inlines_products = True
    most_pinned = 20  # `opaque` keeps so many words in registers.

    @cached_property
    @abstractmethod
    def element(self) -> Record: ...

    @cached_property
    def wide(self) -> Record | None:
        return None

    @property
    def lanes(self) -> int:
        """How many elements one `element` holds."""
        return self.word.lanes

    @property
    def integer_word(self) -> Word:
        """The words of an element's integer."""
        return U64 if self.word == DOUBLE else self.word

    @property
    def byte_count(self) -> int:
        return word_count(self.order - 1, 8)

    @property
    def integer_words(self) -> int:
        return word_count(self.order - 1, self.integer_word.bits)

    def parameters(self, listed: str) -> list[Storage]:
        """As a Signature lists them."""
        element, words = self.element, Array(self.integer_word)
        pointers: dict[str, tuple[Type | None, Role]] = {
            "r": (element, "out"), "a": (element, "in"), "both": (element, "both"),
            "out_elements": (Array(element), "out"), "elements": (Array(element), "in"),
            "out_wide": (self.wide, "out"), "wide": (self.wide, "in"),
            "both_wide": (self.wide, "both"),
            "out_words": (words, "out"), "words": (words, "in"),
            "out_bytes": (Array(U8), "out"), "bytes": (Array(U8), "in"),
        }  # fmt: skip

        def parameter(name: str, kind: str) -> Storage:
            if kind in ("count", "power"):
                return public(name, SIZE if kind == "count" else UNSIGNED)
            if kind in ("k", "u64"):
                return given(name, U32 if kind == "k" else U64)
            if kind == "bit":
                return given(name, UNSIGNED, 1 if self.lanes == 1 else None)
            held, role = pointers[kind]
            assert held is not None
            return Storage(name, held, role)

        return [parameter(each.split(":")[0], each.split(":")[-1]) for each in listed.split()]

    @cached_property
    def _functions(self) -> dict[str, Function]:
        return {}

    def function(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = self.define(name, self.program(name))
        return self._functions[name]

    def program(self, name: str) -> Program:
        program: Program = getattr(self, f"write_{name}")
        return program

    def call(self, code: Builder, name: str, *arguments: Place | Value | int) -> list[Value]:
        return code.call(self.function(name), *arguments)

    def linkage(self, name: str) -> Linkage:
        long = name in PRODUCTS and not self.inlines_products
        return "static" if long else SIGNATURES[name].linkage

    def magnitudes(self, name: str) -> tuple[tuple[int, ...], int]:
        """The most that the function accepts of each operand, and what it then gives."""
        if name == "carry":
            return (self.top_magnitude,), 1
        lazy = name in LAZY or name not in ("add", "sub")
        accepts, gives = self.bounds.get(name.removesuffix("_lazy") * lazy, ((1, 1), (1,)))
        return accepts, sum(map(mul, gives, (1, *accepts)))

    def _doc(self, name: str) -> str:
        doc, (accepts, _) = SIGNATURES[name].doc, self.magnitudes(name)
        if name in ("select", "cswap", "cneg") and self.lanes > 1:
            return f"{doc.rstrip('.')}. Bit i of `bit` is for lane i."
        if max(accepts) == 1:
            return doc
        doc += f", for magnitudes up to {' and '.join(map(str, accepts))}."
        _, gives = self.bounds.get(name.removesuffix("_lazy"), ((), (1,)))
        terms = [text or str(n) for n, text in zip(gives, ("", "a's", "b's"), strict=False) if n]
        return f"{doc} That of r is {' + '.join(terms)}."

    def define(
        self, name: str, program: Program, doc: str = "", linkage: Linkage | None = None
    ) -> Function:
        """A function with the signature of that name, whose invariants FQ_VERIFY asserts."""
        accepts, gives = self.magnitudes(name)
        parameters = self.parameters(SIGNATURES[name].parameters)

        def require(code: Builder, role: Role, magnitudes: tuple[int, ...]) -> None:
            found = [each for each in parameters if (each.type, each.role) == (self.element, role)]
            if name in _CHECKED and hasattr(self, "write_within"):
                for each, magnitude in zip(found, magnitudes, strict=False):
                    code.require(self.function("within"), each.place, code.value(magnitude))

        def checked(code: Builder, *arguments: Place | Value) -> Words | None:
            require(code, "in", accepts)
            results = program(code, *arguments)
            require(code, "out", (gives,))
            return results

        label, linkage = f"{self.label}_{name}", linkage or self.linkage(name)
        doc = doc or self._doc(name)
        return define(label, doc, self.word, parameters, checked, linkage, name in _COLD)

    def helper(
        self, name: str, doc: str, parameters: str, program: Program, linkage: Linkage = "called"
    ) -> Function:
        """A function of its own, with parameters as a Signature lists them."""
        listed = self.parameters(parameters)
        return define(f"{self.label}_{name}", doc, self.word, listed, program, linkage)

    def integer(self, code: Builder) -> Place:
        """Room for an element's integer."""
        return code.local("w", self.integer_word, self.integer_words)

    def write_from_bytes(self, code: Builder, r: Place, source: Place) -> None:
        words = read_bytes(code, source, self.byte_count, self.integer_word)
        self.call(code, "from_integer", r, words)

    def write_to_bytes(self, code: Builder, target: Place, a: Place) -> None:
        self.call(code, "to_integer", words := self.integer(code), a)
        write_bytes(code, target, self.byte_count, words, self.integer_word)

    def write_product(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        self.call(code, "mul", r, a, b)

    def write_square(self, code: Builder, r: Place, a: Place) -> None:
        self.call(code, "sqr", r, a)

    def mask(self, code: Builder, bit: Value) -> Value:
        """All ones in each lane whose bit is set."""
        word = self.integer_word
        if self.lanes == 1:
            code.check(bit, 1)
            return code.apply("mask", code.convert(bit, word))
        bits = code.convert(bit, word) >> code.gather(word, range(self.lanes))
        return code.apply("mask", bits & 1)

    @staticmethod
    def indices(code: Builder, array: Place) -> Iterator[Index]:
        assert isinstance(array.type, Array) and array.type.count
        return code.each(array.type.count, array.type.count <= MOST_WRITTEN_OUT)

    def _exchanged(
        self, code: Builder, a: Place, b: Place, bit: Value
    ) -> Iterator[tuple[Index, Value, Value]]:
        word = self.integer_word if self.word == DOUBLE else self.word
        mask = code.convert(self.mask(code, bit), word)
        for i in self.indices(code, a["v"]):
            x, y = (code.convert(code.load(each["v"][i]), word) for each in (a, b))
            change = (x ^ y) & mask
            yield i, code.convert(x ^ change, self.word), code.convert(y ^ change, self.word)

    def write_select(self, code: Builder, r: Place, a: Place, b: Place, bit: Value) -> None:
        for i, first, _ in self._exchanged(code, a, b, bit):
            code.store(r["v"][i], first)

    def write_cswap(self, code: Builder, a: Place, b: Place, bit: Value) -> None:
        for i, first, second in self._exchanged(code, a, b, bit):
            code.store(a["v"][i], first)
            code.store(b["v"][i], second)

    def write_copy(self, code: Builder, r: Place, a: Place) -> None:
        code.store(r, code.load(a))

    def write_opaque(self, code: Builder, a: Place) -> None:
        words = a["v"]
        assert isinstance(words.type, Array) and words.type.count
        if words.type.count > self.most_pinned:
            return code.effect("forget", a)
        for i in range(words.type.count):
            code.store(words[i], code.apply("hide", code.load(words[i])))

    def write_opaque_wide(self, code: Builder, a: Place) -> None:
        self.write_opaque(code, a)


def holds(code: Builder, violations: Value) -> Words:
    """The result of `within`: 1 if a word is 0 in every lane."""
    assert isinstance(violations.type, Word)
    lanes = violations.type.lanes
    first, *others = [code.lane(violations, i) for i in range(lanes)] if lanes > 1 else [violations]
    for other in others:
        first |= other
    return [code.convert(code.apply("equal", first, 0), INT)]
