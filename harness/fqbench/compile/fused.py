"""A trace that a variant computes in one function: its body as that variant's compiler gets it,
and the program that calls the function."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from fqbench.compile import flow as flows
from fqbench.compile.allocate import Slots
from fqbench.compile.flow import Line
from fqbench.compile.lower import Lowering
from fqbench.compile.place import PRODUCTS, Placer
from fqbench.compile.tape import Tape
from fqbench.contract.model import Variant
from fqbench.fields.model import Field
from fqbench.traces.model import Op, Schedule, Trace, functions_of, walk
from fqbench.traces.registers import read_by, written_by
from fqcore.program import (
    FUSED_INLINE_LIMIT,
    Action,
    Formula,
    Fused,
    Program,
    ScalarInput,
    Slot,
    Touch,
    Unsupported,
)


def body_alone(trace: Trace) -> Trace:
    """What a user would call: no input that only the next round reads, and no next round."""
    return replace(trace, inputs=tuple(x for x in trace.inputs if not x.feed_only), feed=())


def body_for_rounds(trace: Trace) -> Trace:
    """That, with an output more for whatever else the next round takes from the body.

    An adapter's function takes all the inputs before the scalars.
    """
    later = {*read_by(trace.feed), *(() if trace.afresh else (x.name for x in trace.inputs))}
    more = (name for name in written_by(trace.body) if name in later)
    return replace(
        body_alone(trace), outputs=tuple(dict.fromkeys((*trace.outputs, *more))), declared=()
    )


def formula_of(trace: Trace, field: Field, variant: Variant) -> Formula:
    """The body, on the variant's members. It raises Unsupported."""
    if any(isinstance(each, Schedule) for each in walk(trace.body)):
        raise Unsupported("its schedule depends on the scalar, so it has no constant-time form")
    lowering, tape = Lowering(trace, field, variant), Tape(trace, 1)
    flow = flows.join(lowering.lower(trace.body))
    for function in functions_of(trace.body):  # They may bring constants too.
        lowering.lower(function.body)
    slots = Slots(list(lowering.constants), dict(trace.tables), (), "s", "w")
    placer = Placer(variant, lowering, slots, tape, dict(trace.tables), frozenset(), set(), False)
    inputs = tuple((each.name, slots.home(each.name)) for each in trace.inputs)
    placer.line_up(trace.body)
    body = placer.place(flow, set(trace.outputs))
    cut = (
        x
        for x in trace.inputs
        if x.keep_bits is not None and 2**x.keep_bits < 256 ** -(-field.bits // 8)
    )
    return Formula(
        trace.name,
        inputs,
        tuple((name, slots.home(name)) for name in trace.outputs),
        tuple(
            ScalarInput(x.name, tape.scalars[x.name], x.bits, x.clear, x.force)
            for x in trace.scalars
        ),
        tuple(lowering.constants.values()),
        body,
        tuple(placer.procedures),
        tuple(trace.given_order),
        tuple((each.name, each.keep_bits or 0) for each in cut),
    )


def _handed_on(trace: Trace, called: Trace, results: Collection[str]) -> dict[str, str]:
    """The outputs that the feed only copies to an input, which the call can then write itself."""
    reads, writes = Counter(read_by(trace.feed)), Counter(written_by(trace.feed))
    return {
        op.operands[0]: op.target
        for op in trace.feed
        if op.kind == "copy" and op.operands[0] in called.outputs and op.operands[0] not in results
        if (reads[op.operands[0]], reads[op.target], writes[op.target]) == (1, 0, 1)
        if op.target not in called.outputs and not writes[op.operands[0]]
    }


def fit_fused(
    trace: Trace, field: Field, variant: Variant, chains: int, results: list[str], linked: bool
) -> Program:
    """Each round is a call for each chain, and then the feed on the variant's members."""
    if variant.fused != body_for_rounds(trace).digest:
        raise Unsupported("it was compiled for another trace")
    if variant.language == "rust":
        raise Unsupported("a fused variant is written in C or C++")
    called, lowering = body_for_rounds(trace), Lowering(trace, field, variant)
    needed = {*read_by(trace.feed), *results}
    lowering.constants = {k: v for k, v in lowering.constants.items() if k in needed}
    handed = _handed_on(trace, called, results)
    rest = [op for op in trace.feed if op.target not in handed.values()]
    parts = lowering.lower(rest)
    feed = [each for each in parts if isinstance(each, Line)]
    if len(feed) < len(parts):
        raise Unsupported("it lacks a member that the trace's `next` lines use")

    def names(listed: Collection[str], *which: int) -> tuple[str, ...]:
        each = ((chain, name) for chain in which or range(chains) for name in listed)
        return tuple(name if name in lowering.constants else f"{c}#{name}" for c, name in each)

    products = sum(not isinstance(x, Op) or x.kind in PRODUCTS for x in walk(trace.body))
    local = "pin" in variant.operations and products * variant.mul_size <= FUSED_INLINE_LIMIT
    slots = Slots(list(lowering.constants), {}, (), "v" if local else "s", "w")
    tape = Tape(trace, variant.lanes, fused=True)
    inputs = tuple(map(slots.home, names([each.name for each in trace.inputs])))
    actions: list[Action] = []
    for chain in range(chains):
        targets = tuple(slots.home(f"{chain}#{handed.get(x, x)}") for x in called.outputs)
        operands = tuple(map(slots.home, names([each.name for each in called.inputs], chain)))
        call = Fused(targets, operands, tuple(tape.scalars.values()))
        actions += [*map(Touch, operands), call, *map(Touch, targets)]
    lines = [
        Line(x.member, names([x.target], chain)[0], names(x.operands, chain), x.amount)
        for chain in range(chains)
        for x in feed
    ]
    placer = Placer(variant, lowering, slots, tape, {}, frozenset({"inv"}), set(), False)
    actions += placer.place(flows.join(lines), set(names(results)))
    found: tuple[Slot, ...] = tuple(map(slots.home, names(results)))
    return Program(
        "fused",
        inputs,
        found,
        tuple(actions),
        sizes=(slots.sizes["s"], slots.sizes["v"], slots.sizes["w"], 0),
        constants=len(lowering.constants),
        chains=chains,
        link=found[-1] if linked else None,
        constant_values=tuple(lowering.constants.values()),
        members=frozenset({"fused", *(line.member for line in feed)}) - {"copy"},
        notes=("the whole trace is compiled into one function",),
    )
