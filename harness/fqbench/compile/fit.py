"""Fits a trace to a variant: how many chains, what is inlined, and where values live."""

from collections.abc import Sequence
from functools import cache, lru_cache

from fqbench.compile import flow as flows
from fqbench.compile.allocate import Slots
from fqbench.compile.arrange import LINEAR
from fqbench.compile.flow import Flow, Line, Run
from fqbench.compile.fused import fit_fused
from fqbench.compile.lower import Lowering
from fqbench.compile.place import PRODUCTS, Placer
from fqbench.compile.tape import Tape
from fqbench.contract.flat_towers import basis_notes
from fqbench.contract.model import ARRAYS, Variant
from fqbench.fields.model import Field
from fqbench.traces.model import Ladder, Op, Swap, Trace, functions_of, walk
from fqbench.traces.reader import load_trace
from fqbench.traces.registers import written_by
from fqbench.traces.versions import version_for
from fqcore.program import (
    Call,
    Program,
    Slot,
    Unsupported,
    walk_actions,
)

_INLINE_INSTRUCTIONS = 6000  # About what a core keeps decoded.
_INLINE_LINES = 400  # Compile time grows faster than the length of a function.
_TINY_PRODUCT = 16  # Instructions: not worth a call, however long the trace.
_UNROLLED_LINES = 8
_CHAIN_LINES = 128
_LONG_WORDS = 4  # From here on, a sum is long enough to be worth a call.


def chains_for(trace: Trace, field: Field) -> int:
    """How many independent copies of the trace fill a core. The same for every contestant."""
    if not all(isinstance(each, Op) for each in trace.body):
        return 1
    wanted = 8 if field.words == 1 else 4 if field.words <= 4 else 2
    return max(1, min(wanted, _CHAIN_LINES // max(len(trace.body), 1)))


@lru_cache(maxsize=256)
def _written(trace: Trace) -> frozenset[str]:
    return frozenset(written_by((*trace.body, *trace.feed)))


def changing_inputs(trace: Trace) -> list[int]:
    """The positions of the inputs that one round hands to the next."""
    if trace.afresh:
        return []
    written = _written(trace)
    return [place for place, each in enumerate(trace.inputs) if each.name in written]


def _result_registers(trace: Trace) -> list[str]:
    """An output that is fed back unchanged is read from the input that it went to."""
    last = {op.target: op for op in trace.feed}
    fed = {op.operands[0]: name for name, op in last.items() if op.kind == "copy"}
    inputs = [trace.inputs[place].name for place in changing_inputs(trace)]
    return [fed.get(name, name) for name in trace.outputs] + inputs


def _inlined_runs(flow: Flow, variant: Variant, copies: int) -> set[Run] | None:
    """The hottest runs that fit the budget; None if most of the products would be called."""
    size, lines, inlined = 0, 0, set()
    products = {
        run: passes * sum(line.member in PRODUCTS for line in run.lines)
        for run, passes in flows.runs(flow)
    }
    for run, _ in sorted(flows.runs(flow), key=lambda each: -each[1]):
        lines += copies * len(run.lines)
        needed = copies * variant.mul_size * sum(line.member in PRODUCTS for line in run.lines)
        if size + needed <= _INLINE_INSTRUCTIONS:
            size += needed
            inlined.add(run)
    if lines > _INLINE_LINES or 2 * sum(products[run] for run in inlined) < sum(products.values()):
        return None
    return inlined


@cache
def _shipped_digest(name: str) -> str:
    return load_trace(name).digest


def foreign_workload(trace: Trace, variant: Variant) -> str | None:
    """Why not, if the variant computes a whole workload and this trace is another."""
    if variant.workload and trace.digest != _shipped_digest(variant.workload):
        return f"it computes only {variant.workload}"
    return None


def _handicap_notes(variant: Variant, members: set[str]) -> tuple[str, ...]:
    scalar = (each for each in variant.handicaps if each.variant != ARRAYS)
    felt = (each for each in scalar if not each.members or each.members & members)
    return tuple(dict.fromkeys(f"handicapped in this field: {each.text}" for each in felt))


def _whole(trace: Trace, variant: Variant) -> Program:
    if lack := foreign_workload(trace, variant):
        raise Unsupported(lack)
    if variant.order and not trace.claim:
        raise Unsupported(f"it declares an order, but {trace.name} computes no pairing")
    changing = changing_inputs(trace) if variant.in_place else []
    inputs, outputs = (
        tuple(Slot("s", index) for index in range(count))
        for count in (len(trace.inputs), len(trace.outputs) + len(changing))
    )
    notes = ("the library's own whole routine, not the trace", *_handicap_notes(variant, set()))
    if trace.claim and variant.power != trace.claim.power:
        notes += (f"it gives the power {variant.power} of the reduced pairing",)
    return Program("whole", inputs, outputs, members=frozenset({"run"}), notes=notes)


def fit(
    trace: Trace, field: Field, variant: Variant, mode: str = "latency", inline: bool = True
) -> Program:
    """Raises Unsupported if the variant lacks something that nothing can stand in for."""
    if trace.category == "array":
        raise Unsupported(f"{trace.name} is an array task, which has no operations to compile")
    if variant.arrays_only:
        raise Unsupported("it does array tasks only")
    trace = version_for(trace, field)
    if variant.workload:
        return _whole(trace, variant)
    if variant.fused:
        chains = chains_for(trace, field) if mode == "throughput" and not trace.scalars else 1
        results = _result_registers(trace)
        return fit_fused(trace, field, variant, chains, results, mode == "latency")
    tape = Tape(trace, variant.lanes)
    if variant.lanes > 1 and tape.schedules:
        raise Unsupported("its lanes cannot follow a schedule that depends on the scalar")
    lowering = Lowering(trace, field, variant)
    parts = lowering.lower((*trace.body, *trace.feed))
    lines = [part for part in parts if isinstance(part, Line)]
    straight = len(lines) == len(parts)
    chains = chains_for(trace, field) if mode == "throughput" and straight else 1

    def rename(name: str, chain: int) -> str:
        return name if not chain or name in lowering.constants else f"{chain}#{name}"

    def each_chain(names: Sequence[str]) -> list[str]:
        return [rename(name, chain) for chain in range(chains) for name in names]

    parts += [
        Line(x.member, rename(x.target, c), tuple(rename(n, c) for n in x.operands), x.amount)
        for c in range(1, chains)
        for x in lines
    ]
    flow = flows.join(parts)
    # Two rounds in a row let values alternate between slots, so that feeding back copies nothing.
    unrolled = straight and len(lines) <= _UNROLLED_LINES and not trace.scalars
    functions = {each: flows.join(lowering.lower(each.body)) for each in functions_of(trace.body)}
    written = [
        line.member
        for each in (flow, *functions.values())
        for run, _ in flows.runs(each)
        for line in run.lines
    ]
    members = set(written)
    if any(isinstance(each, Swap | Ladder) for each in walk(trace.body)):
        members.add("cswap")
        if variant.lanes > 1 and "cswap" not in variant.operations:
            raise Unsupported("it has no cswap")

    pinned = "pin" in variant.operations
    inlined = _inlined_runs(flow, variant, 1 + unrolled) if inline else None
    outlined = frozenset({"inv"} if pinned else ())
    short = sum(member in PRODUCTS for member in written) * variant.mul_size <= _INLINE_INSTRUCTIONS
    if not inline:
        outlined = frozenset(members | LINEAR) - {"copy"}
    elif functions:
        # Their arguments lie in memory. A function that calls none may have locals, if it is short.
        inlined = None
        outlined |= frozenset() if short else PRODUCTS
        if field.words >= _LONG_WORDS and not variant.called:
            outlined = frozenset(members | LINEAR) - {"copy"}
    elif inlined is None and not (pinned and variant.mul_size <= _TINY_PRODUCT):
        outlined |= PRODUCTS
    local = pinned and inlined is not None
    tables = dict(trace.tables)
    slots = Slots(
        list(lowering.constants),
        tables,
        flows.invariants(flow),
        "v" if local else "s",
        "u" if local and "pin_wide" in variant.operations else "w",
    )
    cold = set() if inlined is None else {run for run, _ in flows.runs(flow)} - inlined
    leaves_have_locals = pinned and short and inline and "mul" not in outlined
    placer = Placer(variant, lowering, slots, tape, tables, outlined, cold, leaves_have_locals)
    results = each_chain(_result_registers(trace))
    live = {*results, *(() if trace.scalars else flows.needed(flow))}
    inputs = tuple(map(slots.home, each_chain([each.name for each in trace.inputs])))
    placer.line_up(trace.body)
    one_round = placer.place(flow, live)
    two_rounds = placer.place(flows.join(parts * 2), live) if unrolled else ()
    # Carries appear only once the lines are placed.
    bodies = (action for each in placer.procedures for action in each.body)
    placed = walk_actions((*one_round, *two_rounds, *bodies))
    members |= {each.member for each in placed if isinstance(each, Call)}
    result_slots = tuple(map(slots.home, results))
    return Program(
        "called" if "mul" in outlined or (inlined is None and not inline) else "inline",
        inputs,
        result_slots,
        one_round,
        two_rounds,
        (slots.sizes["s"], slots.sizes["v"] * local, slots.sizes["w"], slots.sizes["u"] * local),
        len(lowering.constants),
        chains,
        result_slots[-1] if mode == "latency" and result_slots else None,
        tuple(placer.procedures),
        tuple(lowering.constants.values()),
        frozenset(members) - {"copy"},
        (*basis_notes(variant, field), *lowering.notes, *_handicap_notes(variant, members)),
    )
