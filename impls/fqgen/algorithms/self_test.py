"""`self_test`: a header's functions against answers that come from Python's integers."""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import product

from fqgen.arith.carryless.polynomials import multiply
from fqgen.fields.binary.base import BinaryField
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place, table
from fqgen.ir.types import INT, U8, UNSIGNED
from fqgen.ir.values import Value, Words

_SMALL, _EXPONENT = 0xFEDCBA97, 19
_ROWS = ("a", "b", "add", "sub", "neg", "mul", "sqr", "pow", "small", "mul_small")
_Operation = Callable[[int, int], int]


def _arithmetic(field: AnyField) -> tuple[_Operation, _Operation, int]:
    """The difference and the product of the elements with two integers, and that for _SMALL."""
    if isinstance(field, BinaryField):
        reduce = field.modulus.reduce
        return int.__xor__, lambda x, y: reduce(multiply(x, y)), reduce(_SMALL)
    tower = field.constants_of
    parts = tower.coordinates
    return (
        lambda x, y: tower.integer(tuple(map(int.__sub__, parts(x), parts(y)))),
        lambda x, y: tower.integer(tower.mul(parts(x), parts(y))),
        _SMALL % tower.p,
    )


def _answers(field: AnyField) -> Iterator[list[int]]:
    """_ROWS for two pairs of distinct nonzero operands. The first has the largest element."""
    (sub, mul, small), rng, order = _arithmetic(field), random.Random(field.order), field.order
    for a in (order - 1, rng.randrange(1, order)):
        b = 1 + (a + rng.randrange(order - 2)) % (order - 1)
        power = square = mul(a, a)
        for bit in f"{_EXPONENT:b}"[2:]:
            power = mul(power, power)
            power = mul(power, a) if bit == "1" else power
        total = sub(a, sub(0, b))
        yield [a, b, total, sub(a, b), sub(0, a), mul(a, b), square, power, small, mul(a, small)]


def _mismatch(field: AnyField) -> Function:
    def program(code: Builder, a: Place, right: Place) -> Words:
        size = field.byte_count * field.lanes
        field.call(code, "to_bytes", data := code.local("bytes", U8, size), a)
        found = code.cell("found", 0, U8)
        for i in code.loop(size):
            code.store(found, code.load(found) | code.load(data[i]) ^ code.load(right[i]))
        return [code.convert(code.load(found), UNSIGNED)]

    return field.helper("mismatch", "0 if a has those bytes.", "a right:bytes", program, "static")


class _Round:
    """The checks on one pair of operands. `wrong` stays 0 while all is well."""

    def __init__(
        self, field: AnyField, functions: Mapping[str, Callee], code: Builder, answers: Place
    ) -> None:
        self.field, self.functions, self.code, self.answers = field, functions, code, answers
        self.mismatch, self.wrong = _mismatch(field), code.value(0)
        self.yes = 2**field.lanes - 1  # In every lane.
        self.a, self.b, self.r, self.t = (field.local(code, name) for name in "abrt")

    def row(self, name: str) -> Place:
        return self.answers.onward(_ROWS.index(name) * self.field.byte_count * self.field.lanes)

    def call(self, name: str, *arguments: Place | int) -> list[Value]:
        return self.code.call(self.functions[name], *arguments)

    def holds(self, place: Place, row: str) -> None:
        self.wrong |= self.code.call(self.mismatch, place, self.row(row))[0]

    def gives(self, row: str, name: str, *arguments: Place | int) -> None:
        self.call(name, self.r, *arguments)
        self.holds(self.r, row)

    def returns(self, right: int, name: str, *arguments: Place) -> None:
        self.wrong |= self.code.convert(self.call(name, *arguments)[0], UNSIGNED) ^ right

    def times(self, other: Place, row: str) -> None:
        """r times the other element is that row."""
        self.field.call(self.code, "product", self.r, self.r, other)
        self.holds(self.r, row)

    def arithmetic(self) -> None:
        a, b, r, t, code = self.a, self.b, self.r, self.t, self.code
        self.call("from_bytes", a, self.row("a"))
        self.returns(self.yes, "from_bytes_checked", b, self.row("b"))
        for name in ("add", "sub", "mul"):
            self.gives(name, name, a, b)
        for name in ("neg", "sqr"):
            self.gives(name, name, a)
        self.gives("small", "set_u64", _SMALL)
        for bit in (0, 1):
            self.gives("ab"[bit], "select", a, b, bit * self.yes)
            self.gives(("a", "neg")[bit], "cneg", a, bit * self.yes)
        self.call("from_bytes", t, self.row("mul"))
        self.call("inv", r, b)
        self.times(t, "a")
        for bit, rows in ((0, "ab"), (1, "ba"), (1, "ab")):
            self.call("cswap", a, b, bit * self.yes)
            self.holds(a, rows[0])
            self.holds(b, rows[1])
        code.store(t, code.load(a))
        self.returns(self.yes, "equal", a, t)
        self.returns(0, "equal", a, b)

    def powers(self) -> None:
        self.gives("pow", "pow", self.a, table("exponent", U8, [_EXPONENT]), 1)
        self.call("from_bytes", self.t, self.row("sqr"))
        if "legendre" in self.functions:
            self.returns(1, "legendre", self.t)
            self.returns(1, "sqrt", self.r, self.t)
        else:
            self.call("sqrt", self.r, self.t)
        self.times(self.r, "sqr")

    def extras(self) -> None:
        a, b, t, field = self.a, self.b, self.t, self.field
        if "mul_small" in self.functions:
            self.gives("mul_small", "mul_small", a, _SMALL)
        for name in ("add", "sub") if "carry" in self.functions else ():
            self.call(f"{name}_lazy", t, a, b)
            self.gives(name, "carry", t)
        if "mul_wide" in self.functions and field.wide:
            u, v = (self.code.local(name, field.wide) for name in "uv")
            self.call("mul_wide", u, a, b)
            self.call("sqr_wide", v, a)
            self.call("add_wide", u, u, v)
            self.call("reduce", self.r, u)
            self.call("from_bytes", t, self.row("sqr"))
            self.gives("mul", "sub", self.r, t)


def self_test(field: AnyField, functions: Mapping[str, Callee]) -> Function:
    size, rounds = field.byte_count, list(_answers(field))
    data = b"".join(
        rounds[(first + lane) % len(rounds)][row].to_bytes(size, "little")
        for first, row, lane in product(range(len(rounds)), range(len(_ROWS)), range(field.lanes))
    )

    def program(code: Builder) -> Words:
        wrong = code.cell("wrong", 0, UNSIGNED)
        for i in code.loop(len(rounds)):
            answers = table("known_answers", U8, data).onward(i * (len(data) // len(rounds)))
            checks = _Round(field, functions, code, answers)
            checks.arithmetic()
            if "pow" in functions:
                checks.powers()
            checks.extras()
            code.store(wrong, code.load(wrong) | checks.wrong)
        return [code.convert(code.apply("equal", code.load(wrong), 0), INT)]

    return field.define("self_test", program)
