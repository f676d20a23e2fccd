"""What a trace means in a given field: its arithmetic, its constants, or why it has no meaning."""

from functools import lru_cache

from fqbench.fields.model import BinaryField, ExtensionField, Field, PrimeField, TowerField
from fqbench.fields.reader import parse_field
from fqbench.oracle.arithmetic import Arithmetic, PrimeArithmetic
from fqbench.oracle.binary import BinaryArithmetic
from fqbench.oracle.curves import FIELD_NAMES, curve_over
from fqbench.oracle.extension import ExtensionArithmetic
from fqbench.oracle.tower import TowerArithmetic
from fqbench.syntax.errors import InputError
from fqbench.syntax.text import excerpt
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Constant, Op, Trace, walk
from fqbench.traces.versions import version_for
from fqcore.operations import OPERATIONS
from fqcore.tasks import TRANSFORMS


@lru_cache(maxsize=512)
def arithmetic_of(field: Field) -> Arithmetic:
    if isinstance(field, BinaryField):
        return BinaryArithmetic(field.polynomial)
    if isinstance(field, ExtensionField):
        return ExtensionArithmetic(field.base.p, field.modulus)
    if isinstance(field, TowerField):
        return TowerArithmetic(field.base.p, field.levels)
    return PrimeArithmetic(field.characteristic)


def constant_value(constant: Constant, field: Field) -> int:
    """The element that a constant stands for."""
    if cause := _constant_misfit(constant, field):
        raise InputError(cause)
    p, arithmetic = field.characteristic, arithmetic_of(field)
    magnitude = abs(constant.value) % (p if constant.integer else field.order)
    value = arithmetic.mul(arithmetic.enter(magnitude), pow(constant.divisor, -1, p))
    return arithmetic.leave(arithmetic.neg(value) if constant.value < 0 else value)


def _constant_misfit(constant: Constant, field: Field) -> str | None:
    if constant.divisor % field.characteristic == 0:
        return f"it divides by {excerpt(str(constant.divisor))}, which is zero in {field.name}"
    if constant.integer or isinstance(field, PrimeField) or abs(constant.value) < field.order:
        return None
    return f"the constant {excerpt(constant.name.lstrip('='))} is no element of {field.name}"


def misfit(trace: Trace, field: Field) -> str | None:
    """Why the trace makes no sense in this field, or None if it does."""
    if (own := trace.own_fields) and field not in map(parse_field, own):
        return f"it is written for the field{'s' * (len(own) > 1)} {' and '.join(own)}"
    trace = version_for(trace, field)
    if (trace.claim or any(each.group for each in trace.inputs)) and not curve_over(field):
        return f"points and pairings need the field {' or '.join(FIELD_NAMES)}"
    if isinstance(trace, ArrayTask) and trace.kind.name in TRANSFORMS:
        most = (field.order - 1) & (1 - field.order)
        if trace.size > most:
            return f"{trace.size} does not divide q-1; the largest power of 2 that does is {most}"
    for constant in trace.constants:
        if cause := _constant_misfit(constant, field):
            return cause
    for op in walk((*trace.body, *trace.feed)):
        if isinstance(op, Op) and field.kind not in (kinds := OPERATIONS[op.kind].fields):
            article = "an" if kinds[0] == "extension" else "a"
            return f"{op.kind}() on line {op.line} needs {article} {' or '.join(kinds)} field"
    return None
