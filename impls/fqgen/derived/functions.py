"""`pow`, `batch_inv`, `sqrt` and `legendre`, over the public functions of a kernel of one lane."""

from fqgen.c_templates import render
from fqgen.derived.power import emit_power
from fqgen.derived.residues import two_part
from fqgen.request import Binary, FieldSpec


def derived_extras(field: FieldSpec) -> frozenset[str]:
    """In a binary field every element is a square, and `sqrt` is the kernel's own."""
    odd_only = () if isinstance(field, Binary) else ("sqrt", "legendre")
    return frozenset({"pow", "batch_inv", *odd_only})


def emit_derived(field: FieldSpec, tag: str) -> str:
    """Each function is constant-time if the kernel's functions that it calls are."""
    fq = f"fq_{tag}"
    names = {"fq": fq, "elt": f"{fq}_elt", "BYTES": f"{fq.upper()}_BYTES"}
    text = render("derived/any_field.c.j2", **names)
    if isinstance(field, Binary):
        return text
    group = two_part(field)
    if group.odd > 1:
        text += "\n" + emit_power(
            f"{fq}_half_power", names["elt"], f"{fq}_product", f"{fq}_square", group.odd // 2
        )
    root = list(group.root.to_bytes((group.root.bit_length() + 7) // 8, "little"))
    return text + render("derived/square_root.c.j2", group=group, root=root, **names)
