"""A fixed power, as an addition chain over a kernel's own product and squaring."""

from dataclasses import dataclass
from itertools import count

from fqgen.c_templates import render
from fqgen.derived.chains import Chain, addition_chain


@dataclass(frozen=True)
class _Call:
    result: str
    base: str
    squarings: int
    factor: str
    exponent: str  # For a comment, where it has a short spelling.


def emit_power(name: str, elt: str, mul: str, sqr: str, exponent: int) -> str:
    """Defines `NAME(&r, &a)`: r = a^exponent, for a positive exponent. r may be a."""
    chain = addition_chain(exponent)
    calls, slots = _allocate(chain)
    return render(
        "derived/power.c.j2",
        name=name,
        elt=elt,
        mul=mul,
        sqr=sqr,
        chain=chain,
        calls=calls,
        slots=slots,
    )


def _allocate(chain: Chain) -> tuple[list[_Call], int]:
    """Gives each power a slot of `t`, which is free again after the power's last use."""
    last_use = {used: step for step in chain.steps for used in (step.base, step.addend)}
    slots: dict[int, int] = {}
    calls, needed = [], 0
    for step in chain.steps:
        base, factor = (
            {0: "NULL", 1: "a"}.get(used) or f"&t[{slots[used]}]"
            for used in (step.base, step.addend)
        )
        for used in (step.base, step.addend):
            if last_use[used] is step:
                slots.pop(used, None)
        result = "r"
        if step is not chain.steps[-1]:
            slot = slots[step.value] = next(i for i in count() if i not in slots.values())
            result, needed = f"&t[{slot}]", max(needed, slot + 1)
        calls.append(_Call(result, base, step.squarings, factor, _spell(step.value)))
    return calls, needed


def _spell(exponent: int) -> str:
    if exponent < 1000:
        return str(exponent)
    return f"2^{exponent.bit_length()} - 1" if (exponent + 1).bit_count() == 1 else ""
