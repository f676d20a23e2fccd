"""Strassen's product of matrices in Winograd's form, above whichever method suits the parts."""

from collections.abc import Mapping
from typing import Any

from fqgen.arrays.matrices import SIGNATURE, Operands
from fqgen.arrays.routines import (
    Choices,
    Condition,
    Method,
    Room,
    chosen,
    greatest,
    parameters,
    routine,
    words_for,
)
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function, Itself
from fqgen.ir.places import Place
from fqgen.ir.types import Record
from fqgen.ir.values import Index, Value

# The order of Douglas, Heroux, Slishman and Smith, which needs only x, as large as a quarter of a
# or (as z) of r, and y, as large as one of b. Digits number a matrix's quarters row by row.
_STEPS = """
    x=a0-a2 y=b3-b1 r2=x*y x=a2+a3 y=b1-b0 r3=x*y x=x-a0 y=b3-y r1=x*y x=a1-x r0=x*b3 z=a0*b0
    r1=z+r1 r2=r1+r2 r1=r1+r3 r3=r2+r3 r1=r1+r0 y=y-b2 r0=a3*y r2=r2-r0 r0=a1*b2 r0=z+r0
"""


def _level(code: Builder, element: Record, rows: Mapping[str, Function], o: Operands) -> None:
    itself, room = Itself(tuple(parameters(element, SIGNATURE))), Room(o.scratch)
    height, inner, width = (size >> 1 for size in o.sizes)
    x = room.take(element, height * greatest(code, inner, width))
    # Name -> its place, the distance between its rows, their number and their length.
    parts: dict[str, tuple[Place, Value, Value, Value]] = {
        "x": (x, inner, height, inner),
        "z": (x, width, height, width),
        "y": (room.take(element, inner * width), width, inner, width),
    }
    matrices = {
        "a": (o.a, o.lda, height, inner),
        "b": (o.b, o.ldb, inner, width),
        "r": (o.r, o.ldr, height, width),
    }
    for name, (place, stride, count, length) in matrices.items():
        for k in range(4):
            start = k // 2 * count * stride + k % 2 * length
            parts[f"{name}{k}"] = place.onward(start), stride, count, length
    for step in _STEPS.split():
        (sign,) = set(step) & set("+-*")
        named = [parts[name] for name in step.replace(sign, "=").split("=")]
        if sign == "*":
            places = (each for part in named for each in part[:2])
            code.call(itself, *places, height, inner, width, room.rest)
            continue
        for i in code.loop(named[0][2]):
            lines = (place.onward(i * stride) for place, stride, *_ in named)
            code.call(rows["add_array" if sign == "+" else "sub_array"], *lines, named[0][3])


def strassen(
    element: Record, rows: Mapping[str, Function], large: Condition, basic: Choices
) -> Method:
    """It halves the sizes for as long as they are large and even."""

    def splits(code: Builder, height: Value, inner: Value, width: Value) -> Value:
        return large(code, height, inner, width) & ((height | inner | width) ^ 1)

    @routine(element, SIGNATURE)
    def matrix_product(code: Builder, *given: Any) -> None:
        o = Operands(*given)
        with code.when(split := splits(code, *o.sizes)):
            _level(code, element, rows, o)
        with code.when(split ^ 1):
            for wanted, method in chosen(code, basic, *o.sizes):
                with code.when(wanted):
                    code.call(method.run, *given)

    def scratch(code: Builder, height: Value, inner: Value, width: Value) -> Index:
        """The levels take a quarter, a sixteenth and so on. No method needs more for less."""
        sizes = height, inner, width
        quarters = (height * greatest(code, inner, width) + inner * width) // 3
        levels = words_for(element, quarters) + 16 * code.apply("log2", height)
        parts = (
            condition(code, *sizes) * method.scratch(code, *sizes) for condition, method in basic
        )
        return sum(parts, splits(code, *sizes) * levels)

    return Method(matrix_product, scratch)
