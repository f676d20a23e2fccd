"""Powers: by a secret exponent, and by a fixed one."""

from itertools import count

from fqgen.algorithms.chains import addition_chain
from fqgen.fields.field import AnyField
from fqgen.fields.layout import Layout
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import UNSIGNED
from fqgen.ir.values import Value


def is_zero(code: Builder, small: Value) -> Value:
    """1 or 0, for an unsigned value below 256."""
    return code.apply("hide", small) - 1 >> 8 & 1


def small_powers(code: Builder, field: AnyField, a: Place) -> Place:
    """Those for a window of four bits."""
    powers = code.local("powers", field.element, 16)
    field.set(code, powers[0], 1)
    for i in code.loop(16, start=1):
        field.call(code, "product", powers[i], powers[i - 1], a)
    return powers


def look_up(code: Builder, field: AnyField, r: Place, powers: Place, digit: Value) -> None:
    """It reads the whole table."""
    code.store(r, code.load(powers[0]))
    for j in code.loop(16, start=1):
        field.call(
            code, "select", r, r, powers[j], is_zero(code, digit ^ code.convert(j, UNSIGNED))
        )


def power(field: AnyField) -> Function:
    """`pow`."""

    def program(code: Builder, r: Place, a: Place, e: Place, size: Value) -> None:
        powers, factor = small_powers(code, field, a), field.local(code, "factor")
        code.store(t := field.local(code, "t"), code.load(powers[0]))
        for i in code.loop(2 * size, downwards=True):
            digit = code.convert(code.load(e[i // 2]), UNSIGNED) >> i % 2 * 4 & 15
            look_up(code, field, factor, powers, digit)
            for _ in code.loop(4):
                field.call(code, "square", t, t)
            field.call(code, "product", t, t, factor)
        code.store(r, code.load(t))

    return field.define("pow", program)


def _step(field: Layout, mul: str, sqr: str, multiplies: bool) -> Function:
    def program(code: Builder, r: Place, a: Place, squarings: Value, *b: Place) -> None:
        code.store(t := code.local("t", field.element), code.load(a))
        for _ in code.loop(squarings, downwards=True):
            field.call(code, sqr, t, t)
        if b:
            field.call(code, mul, r, t, *b)
        else:
            code.store(r, code.load(t))

    doc, parameters = "r = a^(2^squarings)", "r a squarings:count"
    if multiplies:
        return field.helper("power_step", f"{doc} * b", f"{parameters} b:a", program)
    return field.helper("squarings", doc, parameters, program)


def fixed_power(field: Layout, name: str, exponent: int, quick: bool = True) -> Function:
    """r = a^exponent, by an addition chain. A `quick` one has its own copy of the product."""
    chain = addition_chain(exponent)
    mul, sqr = ("mul", "sqr") if quick else ("product", "square")
    steps = [_step(field, mul, sqr, multiplies) for multiplies in (False, True)]
    last_use = {used: step for step in chain.steps for used in (step.base, step.addend)}

    def program(code: Builder, r: Place, a: Place) -> None:
        """Each power has a slot, which is free again after the power's last use."""
        slots: dict[int, Place] = {}
        taken: dict[int, int] = {}
        for step in chain.steps:
            base, *factor = (slots[taken[e]] if e > 1 else a for e in (step.base, step.addend) if e)
            for used in (step.base, step.addend):
                if last_use[used] is step:
                    taken.pop(used, None)
            result = r
            if step is not chain.steps[-1]:
                slot = taken[step.value] = next(i for i in count() if i not in taken.values())
                result = slots.setdefault(slot, code.local("power", field.element))
            code.call(steps[bool(factor)], result, base, step.squarings, *factor)
        if not chain.steps:
            code.store(r, code.load(a))

    doc = f"A fixed power, by {chain.squarings} squarings and {chain.products} products."
    return field.helper(name, doc, "r a", program)


def power_from_low_bit(field: AnyField, name: str, exponent: int) -> Function:
    """r = a^exponent, for an odd one, written out. The products overlap the chain of squarings."""

    def program(code: Builder, r: Place, a: Place) -> None:
        square = product = code.load(a)
        for bit in range(1, exponent.bit_length()):
            (square,) = field.call(code, "sqr", square)
            if exponent >> bit & 1:
                (product,) = field.call(code, "mul", product, square)
        code.store(r, product)

    return field.helper(name, "A fixed power, from the low bit up.", "r a", program, "static")
