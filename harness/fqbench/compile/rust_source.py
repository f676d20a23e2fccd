"""Prints programs as one Rust unit, line for line as c_source.py prints them as C.

No name from a trace reaches the source. What is not defined here is in runner/rust/.
"""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from fqbench.compile.array_source import rust_loops, rust_routine
from fqbench.compile.fit import changing_inputs
from fqbench.contract import rust_members
from fqbench.contract.model import Variant
from fqbench.contract.rust_members import string_literal
from fqbench.system.locations import data_folder
from fqbench.traces.reader import load_trace
from fqcore.program import (
    Action,
    Call,
    Enter,
    Exchange,
    Fused,
    LadderLoop,
    Loop,
    Procedure,
    Program,
    Slot,
    Switch,
    Touch,
)

MEMBER_MARK = "// member of the contract: "  # An error on such a line is about that member.

_CHUNK = 64  # Calls in one function, once values live in memory.
_SLOTS = "ctx: &Ctx, s: *mut Elt, w: *mut Wide"
_PART = f"{_SLOTS}, step: *const u8"


def _pointer(slot: Slot) -> str:
    if slot.space in "vu":
        return f"&raw mut {slot.space}{slot.index}"
    if slot.space == "p":
        return f"p{slot.pointer}.add({slot.index})"
    if slot.space == "f":
        return f"FACTORS.add({slot.index})"
    offset = "" if slot.step is None else f" + *step.add({slot.step + 1}) as usize"
    return f"{slot.space}.add({slot.index}{offset})"


def _braced(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *(f"    {line}" for line in lines), "}"]


def _swaps(pairs: Sequence[tuple[Slot, Slot]], bit: str) -> list[str]:
    return [f"fqb_cswap(ctx, {_pointer(a)}, {_pointer(b)}, {bit});" for a, b in pairs]


def _contract(variant: Variant) -> Iterator[str]:
    """One use of each member, on a line of its own."""
    for name, bound in rust_members.types(variant).items():
        yield f"type {name} = variant::{name}; {MEMBER_MARK}{name}"
        yield f"struct Use{name} where {name}: {bound}; {MEMBER_MARK}{name}"
    for name, signature in rust_members.functions(variant).items():
        kinds = ", ".join(kind for _, kind in signature.parameters)
        yield f"const _: fn({kinds}) -> {signature.result} = Ctx::{name}; {MEMBER_MARK}{name}"


def _wrappers(variant: Variant) -> Iterator[str]:
    """Each operation in the shape of the C contract: on pointers that may alias."""
    has = variant.operations
    yield "#[inline(always)] unsafe fn fqb_copy(_: &Ctx, r: *mut Elt, a: *mut Elt) { copy(r, a) }"
    for name, kind in (("pin", "Elt"), ("pin_wide", "Wide")):
        body = f"Ctx::{name}(ctx, &mut *r)" if name in has else "touch()"
        yield f"#[inline(always)] unsafe fn fqb_{name}(ctx: &Ctx, r: *mut {kind}) {{ {body} }}"
    body = f"swap_by_{'mask' if 'pin' in has else 'branch'}(a, b, bit)"
    body = "Ctx::cswap(ctx, &mut *a, &mut *b, bit)" if "cswap" in has else body
    head = "unsafe fn fqb_cswap(ctx: &Ctx, a: *mut Elt, b: *mut Elt, bit: u32)"
    yield f"#[inline(always)] {head} {{ {body} }}"
    body = "f.write(Ctx::fix(ctx, &*b))" if "mul_fixed" in has else ""
    yield f"unsafe fn fqb_fix(ctx: &Ctx, f: *mut Fixed, b: *mut Elt) {{ {body} }}"
    for name in sorted(has - rust_members.NEEDLESS - set(rust_members.IN_PLACE)):
        target, *operands = (place for place, _ in rust_members.places(name))
        amount = ["k"] * rust_members.takes_amount(name)
        if variant.called:
            before = ""
            arguments = [
                f"cell({place})" if rust_members.may_alias(kind) else f"&*{place}"
                for place, kind in rust_members.places(name)
            ]
        else:
            before, arguments = f"*{target} = ", [f"&*{place}" for place in operands]
        body = f"{before}Ctx::{name}(ctx, {', '.join(arguments + amount)})"
        head = f"unsafe fn fqb_{name}({_parameters(name)}{', k: u32' * len(amount)})"
        yield f"#[inline(always)] {head} {{ {body} }}"


def _parameters(member: str) -> str:
    return ", ".join(["ctx: &Ctx", *(f"{n}: *mut {t}" for n, t in rust_members.places(member))])


class _Printer:
    def __init__(self) -> None:
        self.functions: dict[str, list[str]] = {}
        self._procedures: list[str] = []  # The names of the current program's.

    def _function(self, name: str, parameters: str, body: Sequence[str]) -> str:
        self.functions[name] = _braced(f"#[inline(never)] unsafe fn {name}({parameters})", body)
        return name

    def _call(self, call: Call) -> str:
        slots = (call.target, *call.operands)
        pointers = [_pointer(slot) for slot in slots]
        amount = "" if call.amount is None else f", {call.amount}"
        if not call.outlined:
            text = f"fqb_{call.member}(ctx, {', '.join(pointers)}{amount});"
            return f"{text} {_pin(call.target)}" if call.pinned else text
        names = ", ".join(name for name, _ in rust_members.places(call.member))
        outlined = self._function(
            f"called_{call.member}_{call.amount or 0}",
            _parameters(call.member),
            [f"fqb_{call.member}(ctx, {names}{amount});"],
        )
        # A local whose address escapes would live in memory everywhere, so it goes by a copy.
        before, after = "", ""
        for position, slot in enumerate(slots):
            if slot.space in "vu":
                local, pointers[position] = f"{slot.space}{slot.index}", f"&raw mut t{position}"
                if position:
                    before += f"let mut t{position} = {local}; "
                else:
                    before += "let mut t0 = MaybeUninit::uninit(); "
                    pointers[0], after = "t0.as_mut_ptr()", f" {local} = t0.assume_init();"
        return f"{{ {before}{outlined}(ctx, {', '.join(pointers)});{after} }}"

    def _pass(self, body: Sequence[Action], chunked: bool) -> list[str]:
        return [*self.actions(body, chunked), "pause();"]

    def _action(self, action: Action, chunked: bool) -> list[str]:
        match action:
            case Call():
                return [self._call(action)]
            case Touch(slot):
                return [_pin(slot) if slot.space in "vu" else "touch();"]
            case Enter(procedure, pointers):
                addresses = "".join(f", {_pointer(slot)}" for slot in pointers)
                return [f"{self._procedures[procedure]}(ctx, s, w{addresses}); pause();"]
            case Fused():
                raise AssertionError("no fused variant is in Rust")
            case Exchange(pairs, offset, bit):
                return _swaps(pairs, f"bit_of(tape.add({offset}), {bit})")
            case Loop(count, body):
                return _braced(f"for _ in 0..opaque({count})", self._pass(body, chunked))
            case LadderLoop(pairs, offset, bits, body):
                lines = [f"let bit = bit_of(tape.add({offset}), i);"]
                lines += [*_swaps(pairs, "bit ^ swapped"), "swapped = bit;"]
                lines += self._pass(body, chunked)
                loop = _braced(f"for i in (0..opaque({bits})).rev()", lines)
                return _braced("", ["let mut swapped = 0;", *loop, *_swaps(pairs, "swapped")])
            case Switch(offset, width, cases):
                arms = []
                for number, case in enumerate(cases):
                    arms += _braced(f"{number} =>", self.actions(case, chunked))
                first, end = (f"tape.add(word(tape.add({offset + at})) as usize)" for at in (0, 4))
                lines = _braced("match *step", [*arms, "_ => {}"])
                lines += ["pause();", f"step = step.add({width});"]
                loop = _braced("while step != end", lines)
                return _braced("", [f"let (mut step, end) = ({first}, {end});", *loop])

    def actions(self, actions: Sequence[Action], chunked: bool) -> list[str]:
        lines = []
        for straight, group in itertools.groupby(actions, lambda x: isinstance(x, Call | Touch)):
            run = list(group)
            if not (straight and chunked and len(run) > 2 * _CHUNK):
                lines += [line for action in run for line in self._action(action, chunked)]
                continue
            for first in range(0, len(run), _CHUNK):
                body = self.actions(run[first : first + _CHUNK], chunked=False)
                part = self._function(f"part_{len(self.functions)}", _PART, body)
                lines.append(f"{part}(ctx, s, w, step); pause();")
        return lines

    def _epoch(self, program: Program) -> list[str]:
        chunked = not program.sizes[1]
        lines = [f"let (from, tape) = next_start(&mut start, {len(program.inputs)});"]
        lines += _starting(program.inputs)
        one = self.actions(program.round, chunked)
        if program.two_rounds:
            lines += _braced("for _ in 0..rounds / 2", self.actions(program.two_rounds, chunked))
            lines += _braced("if rounds & 1 != 0", one)
        else:
            lines += _braced("for _ in 0..rounds", one)
        if program.link and program.link.space == "v":
            # LLVM would hold a local that is read by the byte in pieces, throughout the loop.
            lines.append(
                f"wait_for(&mut start, std::hint::black_box(&{{ v{program.link.index} }}));"
            )
        elif program.link:
            lines.append(f"wait_for(&mut start, {_pointer(program.link)});")
        return lines

    def _procedure(self, procedure: Procedure) -> None:
        pointers = "".join(f", p{each}: *mut Elt" for each in range(procedure.pointers))
        lines = [
            f"let mut {slot.space}{slot.index} = *{'s' if slot.space == 'v' else 'w'};"
            for slot in procedure.locals
        ]
        lines += self.actions(procedure.body, chunked=False)
        name = self._function(f"function_{len(self.functions)}", _SLOTS + pointers, lines)
        self._procedures.append(name)

    def program(self, number: int, program: Program) -> str:
        """Adds the program's functions, and returns its entry in the unit's table."""
        memory, local, wides, local_wides = program.sizes
        self._procedures = []
        for procedure in program.procedures:
            self._procedure(procedure)
        lines = ["let (ctx, s, w, step) = (context(), SLOTS, WIDES, std::ptr::null::<u8>());"]
        lines.append("let (mut start, rounds) = (work.first, work.rounds);")
        lines += [f"let mut v{index} = *s;" for index in range(local)]
        lines += [f"let mut u{index} = *w;" for index in range(local_wides)]
        lines += _braced("for _ in 0..work.epochs", self._epoch(program))
        results = []
        for slot in program.results:
            results.append(memory if slot.space == "v" else slot.index)
            if slot.space == "v":
                lines.append(f"*s.add({memory}) = v{slot.index};")
                memory += 1
        name = self._function(f"program_{number}", "work: &Work", lines)
        return (
            f"Program {{ run: {name}, result_slots: &{results}, slots: {max(memory, 1)}, "
            f"wides: {wides}, constants: {program.constants}, inputs: {len(program.inputs)} }},"
        )


def _pin(slot: Slot) -> str:
    return f"fqb_pin{'_wide' * (slot.space in 'wu')}(ctx, {_pointer(slot)});"


def _starting(inputs: Sequence[Slot]) -> Iterator[str]:
    """Copies the start to the inputs; many neighbours in memory go by a loop."""
    runs = itertools.groupby(enumerate(inputs), lambda x: (x[1].space, x[1].index - x[0]))
    for (space, shift), group in runs:
        run = dict(group)
        if space == "s" and len(run) > 8:
            each = f"for i in {min(run)}..{max(run) + 1}isize"
            yield f"{each} {{ copy(s.offset(i + {shift}), from.offset(i)); }}"
        else:
            yield from (f"copy({_pointer(slot)}, from.add({at}));" for at, slot in run.items())


def runtime_module(name: str) -> str:
    return f"#[path = {string_literal(data_folder('runner') / 'rust' / f'{name}.rs')}] mod {name};"


def _workload(name: str, in_place: bool) -> list[str]:
    trace = load_trace(name)
    sizes = {
        "INPUTS": len(trace.inputs),
        "OUTPUTS": len(trace.outputs) + len(changing_inputs(trace)) * in_place,
        "SCALAR_BYTES": sum((scalar.bits + 7) // 8 for scalar in trace.scalars),
    }
    modules = ("whole", "whole_in_place" if in_place else "whole_afresh")
    rounds = f"use {modules[1]} as rounds;"
    return [
        *map(runtime_module, modules),
        rounds,
        *(f"const {name}: usize = {n};" for name, n in sizes.items()),
    ]


def _head(variant: Variant, folder: Path) -> list[str]:
    lines = ["#![allow(static_mut_refs)]", "extern crate self as fqb;", runtime_module("offered")]
    lines += ["pub use offered::*;", "use std::cell::Cell;"]
    lines += [f"#[path = {string_literal(folder)}] mod variant {{", variant.source, "}"]
    lines += [*_contract(variant), runtime_module("unit")]
    return [*lines, f"const LANES: usize = {variant.lanes};"]


def rust_members_source(variant: Variant, folder: Path) -> list[str]:
    """The start of a crate that calls the members as C would."""
    lines = [*_head(variant, folder), runtime_module("prelude")]
    lines.append("use {prelude::*, std::mem::MaybeUninit, unit::*};")
    absent = (name for name in ("Wide", "Fixed") if name not in rust_members.types(variant))
    return [*lines, *(f"type {name} = u8;" for name in absent), *_wrappers(variant)]


def rust_source(variant: Variant, folder: Path, programs: Sequence[Program]) -> str:
    """The root of a crate. The variant's source names its files from `folder`."""
    if variant.workload:
        whole = _workload(variant.workload, variant.in_place)
        return "\n".join([*_head(variant, folder), *whole, ""])
    if variant.arrays_only:
        lines = [*_head(variant, folder), *rust_routine(variant)]
        return "\n".join([*lines, runtime_module("arrays"), ""])
    lines = rust_members_source(variant, folder)
    if programs and programs[0].loops:
        lines += rust_loops(variant, programs[0].form == "loop")
        return "\n".join([*lines, runtime_module("array_loops"), runtime_module("arrays"), ""])
    lines.append(runtime_module("interface"))
    printer = _Printer()
    table = [printer.program(number, program) for number, program in enumerate(programs)]
    lines += itertools.chain(*printer.functions.values())
    return "\n".join([*lines, f"static PROGRAMS: [Program; {len(table)}] = [", *table, "];", ""])
