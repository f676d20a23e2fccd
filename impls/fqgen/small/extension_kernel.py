"""An extension-field kernel whose mul and sqr call assembly. All else is the extension family's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fqgen import extension
from fqgen.extension.formulas import tower_steps
from fqgen.kernel import Kernel
from fqgen.request import Extension, Machine
from fqgen.tagged_templates import render_tagged


def inversions(field: Extension) -> dict[str, str | None]:
    """The suffix of a kernel's name -> its inversion. The constant-time one comes first."""
    if not tower_steps(field.degree):
        return {"": None}
    return {"": "tower-fermat", "-euclid": "tower-euclid", "-table": "tower-table"}


def with_assembly(
    field: Extension,
    machine: Machine,
    name: str,
    summary: str,
    assembly: Callable[[str, bool], str],
    inversion: str | None,
    multiple: int = 1,
) -> Kernel:
    """`assembly(symbol, square)` defines a function of arrays of words below multiple·p."""

    def override(function: str, tag: str) -> str:
        return render_tagged(
            "small/calling.c.j2",
            tag,
            function=function,
            assembly=assembly(f"fq_{tag}_{function}_words", function == "sqr"),
            p=field.p,
            m=field.degree,
            multiple=multiple,
        )

    overrides = {function: partial(override, function) for function in ("mul", "sqr")}
    kernel = extension.kernel(field, machine, name, inversion, "fold", overrides, summary)
    sibling = inversion not in (None, "tower-fermat")
    return replace(
        kernel,
        summary=f"{summary}; {inversion or 'Itoh–Tsujii'} inversion",
        focus=frozenset({"inv"} if sibling else ()),
    )
