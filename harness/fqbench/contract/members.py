"""The members of the adapter contract (docs/reference/adapters.md), as C declares them."""

from typing import NamedTuple

from fqcore.operations import MEMBERS, Operation

_TYPES = {"element": "elt", "base": "elt", "fixed": "fixed", "wide": "wide"}
_NUMBERS = {"factor": "uint32_t k", "power": "unsigned k", "bit": "unsigned bit"}


class Place(NamedTuple):
    """A parameter that points to a value."""

    name: str
    type: str  # Less the `fqb_`.
    written: bool


def places(operation: Operation) -> list[Place]:
    """Its destination, if it has one, and then its operands."""
    found = []
    if operation.result:
        found.append(Place("w" if operation.writes_wide else "r", _TYPES[operation.result], True))
    for position, kind in enumerate(operation.operands):
        wide = "uv" if operation.writes_wide else "wv"
        name = {"fixed": "ef", "wide": wide}.get(kind, "ab")[position]
        found.append(Place(name, _TYPES[kind], written=not operation.result))
    return found


def _parameters(operation: Operation) -> str:
    pointers = [f"{'const ' * (not x.written)}fqb_{x.type} *{x.name}" for x in places(operation)]
    return ", ".join(pointers + ([_NUMBERS[operation.number]] if operation.number else []))


# Name -> the parameters after `fqb_ctx *ctx`.
REQUIRED = {
    "setup": "const fqb_field *field",
    "load": "fqb_elt *r, const uint8_t *bytes",
    "store": "uint8_t *bytes, const fqb_elt *a",
}
WORKLOAD = {
    "setup": REQUIRED["setup"],
    "prepare": "fqb_call *call, const uint8_t *inputs, const uint8_t *scalars",
    "run": "uint8_t *outputs, fqb_call *call",
}
IN_PLACE_WORKLOAD = {
    "setup": REQUIRED["setup"],
    "prepare": WORKLOAD["prepare"],
    "step": "fqb_call *call",
    "finish": "uint8_t *results, const fqb_call *call",
}
ARRAYS = {
    "setup": REQUIRED["setup"],
    "arrays_prepare": "fqb_arrays *call, const fqb_task *task",
    "arrays_load": "fqb_arrays *call, const uint8_t *a, const uint8_t *b, const uint8_t *s",
    "arrays_run": "fqb_arrays *call",
    "arrays_store": "fqb_arrays *call, uint8_t *c",
}
OWN_ROOT = {"arrays_root": "fqb_arrays *call, uint8_t *w"}
# These look after values, and compute nothing.
UPKEEP = {
    "init": "fqb_elt *r",
    "pin": "fqb_elt *r",
    "init_wide": "fqb_wide *w",
    "pin_wide": "fqb_wide *w",
}
OPTIONAL = {name: _parameters(operation) for name, operation in MEMBERS.items()} | UPKEEP
FIX = {"fix": "fqb_fixed *f, const fqb_elt *b"}  # Comes with mul_fixed, and is not listed.
WIDE = frozenset({"mul_wide", "add_wide", "reduce"})  # All of them, or none.


def operand_count(member: str) -> int:
    """Of those that it only reads, and whose magnitudes a Bound limits."""
    if member not in MEMBERS:
        return 0
    return sum(not each.written and each.type != "fixed" for each in places(MEMBERS[member]))


def declaration(member: str) -> str:
    parameters = {
        **REQUIRED,
        **WORKLOAD,
        **IN_PLACE_WORKLOAD,
        **OPTIONAL,
        **FIX,
        **ARRAYS,
        **OWN_ROOT,
    }[member]
    return f"void fqb_{member}(fqb_ctx *ctx, {parameters})"
