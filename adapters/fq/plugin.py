"""Enters each kernel of the generator's catalog as a variant."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fqbench import version
from fqbench.adapters.model import Routine, Variant
from fqbench.api import fusing
from fqbench.api.fusing import Way
from fqbench.api.invariants import representation
from fqbench.build.cache import text_cached
from fqbench.build.digests import digest, file_digest, source_files
from fqbench.fields.model import Field
from fqbench.generate import field_spec
from fqbench.traces.model import Trace
from fqcore.program import Unsupported
from fqcore.tasks import TASKS
from fqgen import catalog, header
from fqgen.arrays import thresholds
from fqgen.fuse import designs
from fqgen.kernel import Kernel
from fqgen.request import Extension, FieldSpec, Machine, Tower

VERSION = version.VERSION
TOWERS = True

_TAG = "k"  # members.h uses the names with this tag.
_TRACE = "t"  # For every trace, so that equal ones share their text.
_FUNCTIONS = {"vec-add": "add_array", "vec-mul": "mul_array", "batch-inv": "inv_array"}
_ORDERS = {"ntt": "bit-reversed output", "intt": "bit-reversed input"}
_SIZE = "static size_t fq_size;"  # The task's, for trials of thresholds. arrays.h sets it.
_GENERATOR = digest(*map(file_digest, source_files(Path(catalog.__file__).parent)))


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    spec = field_spec(field)
    if not spec:
        return []
    kernels = catalog.candidates(spec, machine)
    found = [variant(x, field, spec, machine) for x in kernels if wanted(x.name, x.default)]
    listed = (
        each for each in catalog.with_arrays(spec, machine) if wanted(each.name, each.default)
    )
    return found + [array_variant(each, spec, machine) for each in listed]


def unlisted(name: str, field: Field, machine: Machine) -> Variant | None:
    """A combination of methods, or of thresholds, that runs only when it is named in full."""
    spec = field_spec(field)
    if spec and (trial := thresholds.trial_thresholds(name)):
        usual = catalog.with_arrays(spec, machine)[:1]
        return next(
            (_trial(name, array_variant(each, spec, machine), trial) for each in usual), None
        )
    kernel = catalog.find(spec, machine, name) if spec else None
    return variant(kernel, field, spec, machine) if spec and kernel else None


def fuse(
    trace: Trace, field: Field, machine: Machine, wanted: Callable[[str, bool], bool]
) -> list[Variant]:
    """A single operation has nothing to fuse. It runs so only if a variant is named."""
    spec, found = field_spec(field), []
    if spec and trace.category != "operation" and (kernels := catalog.candidates(spec, machine)):
        for way in fusing.ways(kernels, machine):
            if wanted(way.name, way.default):
                with suppress(Unsupported):
                    found.append(_fused(way, trace, field, spec, machine))
    return found


def fuse_unlisted(name: str, trace: Trace, field: Field, machine: Machine) -> Variant | None:
    spec = field_spec(field)
    if not spec or not (kernels := catalog.candidates(spec, machine)):
        return None
    way = fusing.way_named(name, kernels, machine)
    return _fused(way, trace, field, spec, machine) if way else None


def _fused(way: Way, trace: Trace, field: Field, spec: FieldSpec, machine: Machine) -> Variant:
    formula = replace(fusing.formula_for(trace, field, way.kernel), name=_TRACE)
    try:
        kernel = designs.fused(way.kernel, {formula: way.design})
        plain = variant(kernel, field, spec, machine, (formula, way.design))
    except ValueError as cause:
        raise Unsupported(str(cause)) from None
    function = designs.export_name(formula)
    call = f"#define fqb_fused(ctx, ...) ((void)ctx, fq_{_TAG}_{function}(__VA_ARGS__))\n"
    return replace(
        plain,
        name=way.name,
        source=plain.source + call,
        summary=f"the whole trace compiled for {kernel.summary}",
        constant_time=plain.constant_time
        | ({"fused"} if function not in kernel.variable_time else set()),
        default=way.default,
        focus=frozenset(),
    )


def _declarations(kernel: Kernel, spec: FieldSpec, machine: Machine, *more: object) -> str:
    """Kept in the cache, since recording a large suite's kernels takes minutes."""
    processor = (machine.arch, machine.word_bits, sorted(machine.features))
    key = digest(_GENERATOR, spec, processor, kernel.name, _TAG, *more)
    return text_cached(key, lambda: kernel.emit(_TAG))


def variant(
    kernel: Kernel, field: Field, spec: FieldSpec, machine: Machine, *more: object
) -> Variant:
    """`more` is whatever else its text depends on."""
    operations = {*fusing.operations_of(kernel), "pin"}
    if "opaque_wide" in kernel.extras:
        operations.add("pin_wide")
    switches = [f"#define FQ_HAS_{extra.upper()}" for extra in sorted(kernel.extras)]
    switches.append(f"#define FQ_LANES {kernel.lanes}")
    if kernel.run_time_modulus:
        switches.append("#define FQ_RUN_TIME_MODULUS")
    declarations = _declarations(kernel, spec, machine, *more)
    source = [header.prelude(), declarations, *switches, '#include "members.h"\n']
    return Variant(
        name=kernel.name,
        source="\n".join(source),
        operations=frozenset(operations),
        summary=kernel.summary,
        constant_time=frozenset(operations - kernel.variable_time),
        lanes=kernel.lanes,
        bounds=fusing.bounds_of(kernel),
        wide_terms=kernel.wide_terms,
        mul_size=kernel.mul_size,
        default=kernel.default,
        focus=kernel.focus,
        radix_bits=kernel.radix_bits,
        representation=representation(declarations, field),
    )


def array_variant(kernel: Kernel, spec: FieldSpec, machine: Machine) -> Variant:
    def source() -> str:
        switch = "#define FQ_HAS_FROM_COEFFICIENTS" * isinstance(spec, Extension | Tower)
        declarations = _declarations(kernel, spec, machine)
        return "\n".join([header.prelude(), _SIZE, declarations, switch, '#include "arrays.h"\n'])

    routines = tuple(
        Routine(
            frozenset({task}),
            source,
            calls=_FUNCTIONS.get(task, task),
            transform=_ORDERS.get(task, ""),
            constant_time=True,
        )
        for task in TASKS
    )
    return Variant(
        name=kernel.name,
        source="",
        operations=frozenset(),
        summary=kernel.summary,
        default=kernel.default,
        radix_bits=kernel.radix_bits,
        routines=routines,
    )


def _trial(name: str, usual: Variant, sizes: dict[str, int]) -> Variant:
    spelt = {k: "fq_size" if n == thresholds.AT_SIZE else n for k, n in sizes.items()}
    flags = tuple(f"-DFQ_K_{thresholds.macro(k)}={n}" for k, n in spelt.items())
    return replace(usual, name=name, flags=flags, default=False)
