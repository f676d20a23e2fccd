"""The traces that `gen --trace` adds to a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fqbench.api import fusing
from fqbench.api.fusing import Way
from fqbench.compile.fused import body_alone
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle import misfit
from fqbench.syntax.errors import InputError
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Trace
from fqbench.traces.reader import load_trace
from fqbench.traces.versions import version_for
from fqcore.machine import Machine
from fqcore.program import Unsupported
from fqgen import catalog
from fqgen.fuse.designs import fused
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec


@dataclass(frozen=True)
class Exported:
    field: Field
    traces: Sequence[Trace]

    def way(
        self, variant: str | None, spec: FieldSpec, kernels: Sequence[Kernel], machine: Machine
    ) -> Way:
        """`variant` is a kernel's name, or a fused variant's. ValueError if it is neither."""
        named = fusing.way_named(variant or "fused", kernels, machine)
        return named or Way(f"fused-{variant}", catalog.choose(spec, machine, variant))

    def kernel(self, way: Way) -> Kernel:
        formulas = {}
        for trace in self.traces:
            try:
                formulas[fusing.formula_for(body_alone(trace), self.field, way.kernel)] = way.design
            except Unsupported as cause:
                raise InputError(f"{trace.name} cannot be exported: {cause}") from None
        return replace(fused(way.kernel, formulas), name=way.name)


def exported(names: Sequence[str], spelling: str | None) -> Exported:
    """With no field given, it is the one that the traces are written for."""
    traces = [load_trace(name) for name in names]
    for trace in traces:
        if isinstance(trace, ArrayTask):
            raise InputError(f"{trace.name} is an array task, which --arrays exports")
    own = {parse_field(x).canonical: x for trace in traces for x in trace.own_fields}
    if not spelling and len(own) != 1:
        known = f": {' or '.join(own.values())}" if own else ", as in fqbench gen p256 --trace ..."
        raise InputError(f"name the field{known}")
    field = parse_field(spelling or next(iter(own.values())))
    for trace in traces:
        if reason := misfit(trace, field):
            raise InputError(f"{trace.name} on {field.name}: {reason}")
    return Exported(field, [version_for(trace, field) for trace in traces])
