"""Routines that treat each index alone, and the inversion of a whole array."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fqgen.arrays.routines import Program, routine
from fqgen.arrays.strips import Strip
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import size_in_bytes
from fqgen.ir.values import Value

# Name -> the operands, what it gives, and that in terms of (strip, code, operands...).
FORMULAS: dict[str, tuple[str, str, Callable[..., Any]]] = {
    "add_array": ("a b", "a[i] + b[i]", lambda strip, *given: strip.ops.add(*given)),
    "sub_array": ("a b", "a[i] - b[i]", lambda strip, *given: strip.ops.sub(*given)),
    "mul_array": ("a b", "a[i]*b[i]", lambda strip, *given: strip.mul(*given)),
    "scale_array": ("s a", "s*a[i]", lambda strip, *given: strip.mul(*given)),
    "axpy": (
        "s a b",
        "s*a[i] + b[i]",
        lambda strip, code, s, a, b: strip.ops.add(code, strip.mul(code, s, a), b),
    ),
}


def elementwise(name: str, strip: Strip) -> Function:
    """NAME(r, operands..., n). The elements that fill no strip are done one by one."""
    listed, meaning, formula = FORMULAS[name]
    names = listed.split()

    def program(code: Builder, r: Place, *given: Any) -> None:
        *places, n = given
        operands = dict(zip(names, places, strict=True))
        fixed = {"s": strip.spread(code, operands["s"])} if "s" in operands else {}
        whole = n - n % strip.lanes
        for i in code.loop(whole, step=strip.lanes):
            values = [fixed.get(k) or strip.load(code, operands[k].onward(i)) for k in names]
            strip.store(code, r.onward(i), formula(strip, code, *values))
        if strip.lanes > 1:
            with code.when(n - whole):
                rest = [each.onward(0 if k in fixed else whole) for k, each in operands.items()]
                code.call(elementwise(name, Strip(strip.field)), r.onward(whole), *rest, n - whole)

    record: Callable[[Program], Function] = routine(strip.element, f"r {listed} n", strip.word)
    doc = (
        f"r[i] = {meaning} for i < n. r may be an operand's array{', without s' * ('s' in names)}."
    )
    return replace(record(program), name=name, doc=doc)


def inverses(strip: Strip, batch_inv: Callee) -> Function:
    """Montgomery's trick on several chains, since each product of one waits for the last."""
    chains = 4 if size_in_bytes(strip.element) <= 8 else 1 if strip.lanes > 1 else 2
    step = chains * strip.lanes
    starts = range(0, step, strip.lanes)

    @routine(strip.element, "r a n", strip.word)
    def inv_array(code: Builder, r: Place, a: Place, n: Value) -> None:
        """r[i] = 1/a[i] for i < n, where no a[i] is 0. Quicker than batch_inv, but r is not a."""
        whole = n - n % step
        running, inverted = (code.local(name, strip.element, 2 * step) for name in ("x", "y"))
        for i in code.loop(step):
            strip.field.set(code, running[i], 1)
        for i in code.loop(whole, step=step):
            for at in starts:
                before, x = strip.load(code, running.onward(at)), strip.load(code, a.onward(i + at))
                strip.store(code, r.onward(i + at), before)
                strip.store(code, running.onward(at), strip.mul(code, x, before))
        code.copy(running.onward(step), a.onward(whole), n - whole)
        code.call(batch_inv, inverted, running, n - whole + step)
        code.copy(r.onward(whole), inverted.onward(step), n - whole)
        for i in code.loop(whole // step, downwards=True):
            for at in starts:
                places = inverted.onward(at), a.onward(i * step + at), r.onward(i * step + at)
                inverse, x, before = (strip.load(code, each) for each in places)
                strip.store(code, places[0], strip.mul(code, inverse, x))
                strip.store(code, places[2], strip.mul(code, inverse, before))

    return inv_array
