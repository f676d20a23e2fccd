"""Routines that treat each index alone, and the inversion of a whole array."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fqgen.arrays.routines import Program, in_groups, routine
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
        for indices in in_groups(code, 0, whole, strip.lanes, strip.abreast):
            results = [
                formula(
                    strip,
                    code,
                    *(fixed.get(k) or strip.load(code, operands[k].onward(i)) for k in names),
                )
                for i in indices
            ]
            for i, result in zip(indices, results, strict=True):
                strip.store(code, r.onward(i), result)
        if strip.lanes > 1:
            with code.when(n - whole):
                rest = [each.onward(0 if k in fixed else whole) for k, each in operands.items()]
                code.call(elementwise(name, Strip(strip.field)), r.onward(whole), *rest, n - whole)

    record: Callable[[Program], Function] = routine(
        strip.element, f"r {listed} n", strip.word, schedule=True
    )
    doc = f"r[i] = {meaning} for i < n. r may be {' or '.join(k for k in names if k != 's')}."
    return replace(record(program), name=name, doc=doc)


def inverses(strip: Strip, batch_inv: Callee) -> Function:
    """Montgomery's trick on several chains, since each product of one waits for the last."""
    chains = 4 if size_in_bytes(strip.element) <= 8 else 1 if strip.lanes > 1 else 2
    step = chains * strip.lanes
    starts = range(0, step, strip.lanes)

    @routine(strip.element, "r a n", strip.word, schedule=True)
    def inv_array(code: Builder, r: Place, a: Place, n: Value) -> None:
        """r[i] = 1/a[i] for i < n, where no a[i] is 0. Quicker than batch_inv, but r is not a."""

        def loaded(array: Place) -> list[Any]:
            return [strip.load(code, array.onward(at)) for at in starts]

        def stored(array: Place, strips: list[Any]) -> None:
            for at, x in zip(starts, strips, strict=True):
                strip.store(code, array.onward(at), x)

        whole = n - n % step
        running, inverted = (code.local(name, strip.element, 2 * step) for name in ("x", "y"))
        for i in code.loop(step):
            strip.field.set(code, running[i], 1)
        for i in code.loop(whole, step=step):
            pairs = loaded(running), loaded(a.onward(i))
            products = [strip.mul(code, x, before) for before, x in zip(*pairs, strict=True)]
            stored(r.onward(i), pairs[0])
            stored(running, products)
        code.copy(running.onward(step), a.onward(whole), n - whole)
        code.call(batch_inv, inverted, running, n - whole + step)
        code.copy(r.onward(whole), inverted.onward(step), n - whole)
        for i in code.loop(whole // step, downwards=True):
            inverses, target = loaded(inverted), r.onward(i * step)
            rest, results = (
                [strip.mul(code, *pair) for pair in zip(inverses, loaded(each), strict=True)]
                for each in (a.onward(i * step), target)
            )
            stored(inverted, rest)
            stored(target, results)

    return inv_array
