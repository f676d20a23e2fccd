"""An extension whose coefficients are any words below n, a multiple of p that is just under 2^32.

Sums and products are taken modulo n, which folds in whole words. Whatever needs the residue modulo
p settles first. Comparisons are used for carries, as they do not branch on MIPS.
"""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from fqgen.arith.towers import Constants
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import ByCalls
from fqgen.fields.layout import Program
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import Record
from fqgen.ir.values import Value

_UNCHANGED = frozenset(
    {"copy", "select", "cswap", "opaque", "from_bytes", "from_coefficients", "from_integer"}
)


def _below(code: Builder, x: Value, y: Value | int) -> Value:
    return code.apply("blur", 0 - code.apply("less", x, y))


def settling(exact: Quotient[Any], multiple: int) -> Function:
    def program(code: Builder, r: Place, a: Place) -> None:
        for i in code.loop(exact.degree):
            x = code.load(a["c"][i]["v"][0])
            for shift in reversed(range((multiple - 1).bit_length())):
                step = exact.characteristic << shift
                x -= _below(code, code.value(step - 1), x) & step
            code.store(r["c"][i]["v"][0], x)

    return exact.helper(
        "settle", f"Reduces coefficients below {multiple}p.", "r a", program, "inline"
    )


class NearPrime(ByCalls):
    offers = Quotient.offers

    def __init__(
        self, exact: Quotient[Any], multiple: int, settle: Function, products: Mapping[str, Program]
    ) -> None:
        self.exact, self.settle, self.products = exact, settle, products
        self.label, self.word, self.constants = "near", exact.word, exact.constants
        self.characteristic, self.order = exact.characteristic, exact.order
        self.n = multiple * exact.characteristic

    @cached_property
    def element(self) -> Record:
        return self.exact.element

    @property
    def constants_of(self) -> Constants:
        return self.exact.constants_of

    def set(self, code: Builder, place: Place, value: int) -> None:
        self.exact.set(code, place, value)

    def function(self, name: str) -> Function:
        return self.exact.function(name) if name in _UNCHANGED else super().function(name)

    def program(self, name: str) -> Program:
        if name in ("add", "sub", "neg"):
            return partial(self._linear, name)
        if name in ("product", "square"):
            return super().program(name)
        return self.products.get(name) or partial(self._settling_first, self.exact.function(name))

    def settled(self, name: str, function: Callee) -> Function:
        return self.define(name, partial(self._settling_first, function), linkage="inline")

    def _settling_first(
        self, function: Callee, code: Builder, r: Place, *operands: Place | Value
    ) -> None:
        arguments = list(operands)
        for index, operand in reversed(list(enumerate(operands))):
            if isinstance(operand, Place):
                in_place = index == 0 and r.type is self.element
                arguments[index] = r if in_place else self.local(code, "settled")
                code.call(self.settle, arguments[index], operand)
        code.call(function, r, *arguments)

    def _linear(self, name: str, code: Builder, r: Place, *operands: Place) -> None:
        """x − y modulo n, for x < n and y ≤ n."""
        for i in self.exact.coefficients(code):
            *first, y = (code.load(each["c"][i]["v"][0]) for each in operands)
            x, y = first[0] if first else code.value(0), self.n - y if name == "add" else y
            code.store(r["c"][i]["v"][0], x - y + (_below(code, x, y) & self.n))
