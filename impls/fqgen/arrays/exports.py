"""The array functions of a header. Sizes are in bytes there, and plans and scratch are untyped."""

from typing import Any

from fqgen.arrays.designs import Design
from fqgen.arrays.elementwise import inverses
from fqgen.arrays.routines import Method, Pointer, Program, Sizes, parameters, routine
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import SIZE, U64, VOID, Record
from fqgen.ir.values import Value, Words

_UNTYPED: dict[str, Pointer] = {
    "plan": (VOID, "in"),
    "new_plan": (VOID, "both"),
    "scratch": (VOID, "both"),
}
_TRANSFORMS = {
    "ntt": "r[k'] = the sum of a[j]*w^(jk), where k' is k with its bits reversed. n is a power of "
    "2, up to 2^NTT_BITS. w = g^((q-1)/n), with q the field's size and g its least non-square. "
    "r may be a.",
    "intt": "The inverse of ntt, with the same plan: from bit-reversed to natural order.",
}


def _public(element: Record, listed: str, doc: str, program: Program) -> Function:
    """It does nothing if n is 0."""

    def typed(code: Builder, *given: Any) -> None:
        named = dict(zip(listed.split(), given, strict=True))
        with code.when(named["n"]):
            program(
                code, *(each.viewed(U64) if k in _UNTYPED else each for k, each in named.items())
            )

    return define("array", doc, U64, parameters(element, listed, **_UNTYPED), typed, "static")


def _calling(function: Function | None) -> Program:
    def program(code: Builder, *given: Any) -> None:
        assert function
        code.call(function, *given)

    return program


def _size(what: str, words: Sizes) -> Function:
    def program(code: Builder, n: Value) -> Words:
        """Never 0, for which an allocator may give NULL."""
        n += code.apply("equal", n, 0)
        found = code.value(8 * words(code, n) + 64)
        return [code.load(code.cell("size", found))] if found.constant else [found]

    doc = f"The bytes of {what} for that n. They are a multiple of 64."
    return define("size", doc, SIZE, parameters(U64, "n"), program, "static")


def _planning(element: Record, name: str, method: Method) -> dict[str, Function]:
    doc = f"Fills in the plan that {name} needs for that n. Calls only read it, and may share it."
    return {
        f"{name}_plan_size": _size(f"{name}'s plan", method.plan_size),
        f"{name}_plan": _public(element, "new_plan n", doc, _calling(method.plan)),
        f"{name}_scratch_size": _size(f"{name}'s scratch space", method.scratch),
    }


def _bit_reversal(element: Record) -> Function:
    @routine(element, "r n")
    def bit_reverse(code: Builder, r: Place, n: Value) -> None:
        """Exchanges r[k] and r[k'] for each k, as in ntt."""
        for i in code.loop(n):
            j = i
            for width in (16, 8, 4, 2, 1):
                mask = (2**32 - 1) // ((1 << width) + 1)
                j = (j & mask) << width | j >> width & mask
            j = (j >> 1) >> 31 - code.apply("log2", n)
            with code.when(code.apply("less", i, j)):
                x, y = code.load(r[i]), code.load(r[j])
                code.store(r[i], y)
                code.store(r[j], x)

    return bit_reverse


def exports(design: Design, batch_inv: Callee) -> dict[str, Function]:
    element, matmul = design.element, design.matmul
    found = {**design.rows, "inv_array": inverses(design.strip, batch_inv)}
    if design.field.characteristic > 2:
        found |= _planning(element, "ntt", design.transform(True))
        for name, doc in _TRANSFORMS.items():
            run = _calling(design.transform(name == "ntt").run)
            found[name] = _public(element, "r a n plan scratch", doc, run)
        found["bit_reverse"] = _bit_reversal(element)
    found |= _planning(element, "polymul", design.polymul)
    doc = (
        "r = the 2n - 1 coefficients of the product of two polynomials of n, constant first. "
        "r overlaps neither."
    )
    found["polymul"] = _public(element, "r a b n plan scratch", doc, _calling(design.polymul.run))

    def square(code: Builder, r: Place, a: Place, b: Place, n: Value, scratch: Place) -> None:
        code.call(matmul.run, r, n, a, n, b, n, n, n, n, scratch)

    doc = "r = a*b, for n by n matrices that are stored row by row. r overlaps neither."
    found["matmul_scratch_size"] = _size(
        "matmul's scratch space", lambda code, n: matmul.scratch(code, n, n, n)
    )
    found["matmul"] = _public(element, "r a b n scratch", doc, square)
    return found
