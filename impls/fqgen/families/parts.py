"""A field and its algorithms, as a kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fqgen.algorithms.batch import batch_inverse
from fqgen.algorithms.comparison import comparisons, equals_bit
from fqgen.algorithms.conjugate_powers import conjugate_power
from fqgen.algorithms.conversions import conversions
from fqgen.algorithms.norm_roots import roots
from fqgen.algorithms.powers import power
from fqgen.algorithms.self_test import self_test
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import AnyField
from fqgen.fields.signatures import BASIC, FOR_HARNESS, SIGNATURES
from fqgen.ir.functions import Callee, Definition, Module
from fqgen.kernel import Kernel
from fqgen.printers.c.module import declarations
from fqgen.request import Binary, FieldSpec, Machine

DERIVED = frozenset({"pow", "batch_inv", "sqrt", "legendre"})
# What calls each of these. They take variable time where a product does and there is a radix.
_CALLERS = {
    "from_bytes": {"from_bytes_be", "from_bytes_checked", "set_u64"},
    "to_bytes": {"to_bytes_be", "is_odd"},
}


@dataclass(frozen=True)
class Part:
    """What one module holds. `functions` are the public ones beyond the field's, such as `inv`."""

    field: AnyField
    functions: Mapping[str, Callee]
    replaced: Mapping[Definition, Definition] | None = None
    condition: str = ""
    withheld: frozenset[str] = frozenset()  # Of the field's own.
    steady_inv: Callee | None = None  # In constant time, for roots, if an extension's `inv` is not.


@dataclass(frozen=True)
class Recorded(Kernel):
    """A kernel on whose fields more can be recorded. It has a module for each of its `parts`."""

    parts: Callable[[], Sequence[Part]] = field(default=tuple, repr=False, compare=False)


def _derived(part: Part, spec: FieldSpec) -> dict[str, Callee]:
    """Each is constant-time if the functions that it calls are."""
    held, invert = part.field, part.functions["inv"]
    if held.lanes > 1:
        return {**comparisons(held), **conversions(held)}
    found: dict[str, Callee] = {
        "pow": conjugate_power(held) if isinstance(held, Quotient) else power(held),
        "batch_inv": batch_inverse(held, invert, equals_bit(held)),
        **comparisons(held),
        **conversions(held),
    }
    return (
        found if isinstance(spec, Binary) else {**found, **roots(held, part.steady_inv or invert)}
    )


def module(part: Part, spec: FieldSpec | None) -> Module:
    held, offers = part.field, (BASIC | part.field.offers) - part.withheld
    offers -= FOR_HARNESS if spec else set()
    functions = {name: held.function(name) for name in offers} | dict(part.functions)
    if spec:
        functions |= _derived(part, spec)
        functions["self_test"] = self_test(held, functions)
    exports: dict[str, Definition] = {"elt": held.element}
    if held.wide and "mul_wide" in offers:
        exports["wide"] = held.wide
    exports |= {name: functions[name] for name in (*SIGNATURES, *functions) if name in functions}
    constants = {"BYTES": held.byte_count} | ({"LANES": held.lanes} if held.lanes > 1 else {})
    return Module(exports, {**constants, **held.constants}, part.replaced or {}, part.condition)


def of_modules(
    name: str,
    summary: str,
    machine: Machine,
    modules: Callable[[FieldSpec | None], Sequence[Module]],
    kind: type[Kernel] = Kernel,
    **facts: Any,
) -> Kernel:
    def emit(tag: str) -> str:
        return declarations(modules(None), machine, tag)

    return kind(name, summary, emit, modules=modules, machine=machine, **facts)


def kernel(
    name: str,
    summary: str,
    machine: Machine,
    held: AnyField,
    parts: Callable[[], Sequence[Part]],
    **facts: Any,
) -> Kernel:
    """Its facts are those of `held`, unless `facts` differ. It records nothing until asked."""
    made = of_modules(
        name,
        summary,
        machine,
        lambda spec: [module(part, spec) for part in parts()],
        Recorded,
        parts=parts,
        extras=held.offers | ({"wide"} if "mul_wide" in held.offers else set()),
        lanes=held.lanes,
        bounds=held.bounds,
        wide_terms=held.wide_terms,
        mul_size=held.mul_size,
        radix_bits=held.radix_bits,
    )
    made = replace(made, **facts)
    leaky = made.variable_time
    return replace(made, variable_time=leaky.union(*(_CALLERS.get(each, ()) for each in leaky)))
