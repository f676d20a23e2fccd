"""Products of polynomials by transforms: in the field itself, or modulo several primes."""

from fqgen.arrays.moduli import ROW
from fqgen.arrays.polynomials import SIGNATURE
from fqgen.arrays.residues import Residues
from fqgen.arrays.routines import Method, Room, power_of_two, routine, words_for
from fqgen.arrays.sums.targets import RESIDUE
from fqgen.arrays.transforms import Transforms
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.values import Index, Value


def transform_size(code: Builder, n: Value) -> Value:
    """The least power of 2 above 2n − 1."""
    return power_of_two(code, code.apply("log2", 2 * n - 1) + 1)


def directly(transforms: Transforms, row: Place) -> Method:
    """The row's factor makes up for the radices of the ring and of the field."""
    element = transforms.ring.element

    @routine(element, SIGNATURE)
    def by_transform(
        code: Builder, r: Place, a: Place, b: Place, n: Value, plan: Place, scratch: Place
    ) -> None:
        size, room = transform_size(code, n), Room(scratch)
        x, y = room.take(element, size), room.take(element, size)
        for padded, operand in ((x, a), (y, b)):
            code.copy(padded, operand, n)
            code.zero(padded.onward(n), size - n)
        transforms.convolve(code, x, y, size, plan)
        code.copy(r, x, 2 * n - 1)

    @routine(element, "new_plan n")
    def plan_transform(code: Builder, plan: Place, n: Value) -> None:
        transforms.plan(code, plan, transform_size(code, n), row)

    return Method(
        by_transform,
        lambda code, n: 2 * words_for(element, transform_size(code, n)),
        plan_transform,
        lambda code, n: transforms.plan_size(code, transform_size(code, n)),
    )


def by_primes(transforms: Transforms, residues: Residues) -> Method:
    """The product over the integers, which is small enough for its residues to tell it."""
    element, plans, count = residues.field.element, transforms.plans, len(residues.primes)
    rows = residues.rows(transforms.ring)

    def stride(size: Value) -> Index:
        return words_for(RESIDUE, size + 1)  # Not a power of 2, which caches handle badly.

    @routine(element, SIGNATURE)
    def by_transforms(
        code: Builder, r: Place, a: Place, b: Place, n: Value, plan: Place, scratch: Place
    ) -> None:
        size, y = transform_size(code, n), scratch.viewed(RESIDUE)
        for i in code.loop(count):
            x = y.onward((i + 1) * stride(size))
            for padded, operand in ((x, a), (y, b)):
                residues.split(code, padded, operand, n, rows.onward(i * len(ROW)), "one")
                code.zero(padded.onward(n), size - n)
            transforms.convolve(code, x, y, size, plan.onward(i * plans.size(code, size)))
        code.call(residues.combine, r, y.onward(stride(size)), stride(size), 2 * n - 1)

    @routine(element, "new_plan n")
    def plan_transforms(code: Builder, plan: Place, n: Value) -> None:
        size = transform_size(code, n)
        for i in code.loop(count):
            part = plan.onward(i * plans.size(code, size))
            code.call(plans.function, part, size, rows.onward(i * len(ROW)))

    return Method(
        by_transforms,
        lambda code, n: (count + 1) * stride(transform_size(code, n)),
        plan_transforms,
        lambda code, n: count * plans.size(code, transform_size(code, n)),
    )
