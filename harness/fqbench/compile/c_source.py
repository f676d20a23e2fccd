"""Prints programs as one unit, in the common subset of C99 and C++.

No name from a trace reaches the source. The macros are those of runner/unit_prelude.h.
"""

import itertools
from collections.abc import Iterator, Sequence

from fqbench.compile.array_source import c_loops, c_routine
from fqbench.contract.model import Variant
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

_CHUNK = 64  # Calls in one function, once values live in memory.
_ARGUMENTS = "ctx, s, w, step"


def _slot(slot: Slot) -> str:
    if slot.space in "vu":
        return f"{slot.space}{slot.index}"
    if slot.space == "p":
        return f"p{slot.pointer}[{slot.index}]"
    if slot.space == "f":
        return f"fqb_state.factors[{slot.index}]"
    offset = "" if slot.step is None else f" + step[{slot.step + 1}]"
    return f"{slot.space}[{slot.index}{offset}]"


def _type(slot: Slot) -> str:
    return {"w": "fqb_wide", "u": "fqb_wide", "f": "fqb_fixed"}.get(slot.space, "fqb_elt")


def _indent(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _block(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *_indent(lines), "}"]


def _invoke(function: str, places: Sequence[str], amount: int | None = None) -> str:
    arguments = ["ctx", *(f"&{place}" for place in places)]
    return f"{function}({', '.join(arguments + [f'{amount}u'] * (amount is not None))});"


def _swaps(pairs: Sequence[tuple[Slot, Slot]], bit: str) -> list[str]:
    return [f"fqb_cswap(ctx, &{_slot(a)}, &{_slot(b)}, {bit});" for a, b in pairs]


class _Printer:
    def __init__(self) -> None:
        self.functions: list[str] = []
        self._outlined: set[str] = set()
        self._numbers = itertools.count()
        self._procedures: list[str] = []  # The names of the current program's.

    def _outline(self, call: Call) -> str:
        name = f"fqb_called_{call.member}{'' if call.amount is None else f'_{call.amount}'}"
        if name not in self._outlined:
            self._outlined.add(name)
            names = "rab"[: 1 + len(call.operands)]
            parameters = [f"{_type(call.target)} *r"]
            parameters += [f"const {_type(x)} *{'ab'[i]}" for i, x in enumerate(call.operands)]
            body = _invoke(f"fqb_{call.member}", names, call.amount).replace("&", "")
            head = f"FQB_OUTLINED void {name}(fqb_ctx *ctx, {', '.join(parameters)})"
            self.functions += _block(head, [body])
        return name

    def _call(self, call: Call) -> str:
        slots = (call.target, *call.operands)
        places = [_slot(slot) for slot in slots]
        if not call.outlined:
            text = _invoke(f"fqb_{call.member}", places, call.amount)
            pin = "FQB_PIN_WIDE" if call.target.space in "wu" else "FQB_PIN"
            return f"{text} {pin}({places[0]});" if call.pinned else text
        # A local whose address escapes would live in memory everywhere, so it goes by a copy.
        before, after = "", ""
        for position, slot in enumerate(slots):
            if slot.space in "vu":
                copy = places[position] = f"t{position}"
                before += f"{_type(slot)} {copy}{f' = {_slot(slot)}' if position else ''}; "
                after += "" if position else f" {_slot(slot)} = {copy};"
        text = f"{before}{_invoke(self._outline(call), places)}{after}"
        return f"{{ {text} }}" if before else text

    def _action(self, action: Action, chunked: bool) -> list[str]:
        match action:
            case Call():
                return [self._call(action)]
            case Touch(slot):
                touch = {"v": "FQB_PIN", "u": "FQB_PIN_WIDE"}.get(slot.space, "FQB_TOUCH")
                return [f"{touch}({_slot(slot)});"]
            case Enter(procedure, pointers):
                addresses = "".join(f", &{_slot(slot)}" for slot in pointers)
                return [f"{self._procedures[procedure]}(ctx, s, w{addresses}); FQB_PAUSE();"]
            case Fused(targets, operands, offsets):
                given = [f"&{_slot(slot)}" for slot in (*targets, *operands)]
                given += (f"tape + {offset}" for offset in offsets)
                return [f"fqb_fused(ctx, {', '.join(given)});"]
            case Exchange(pairs, offset, bit):
                return _swaps(pairs, f"FQB_BIT(tape + {offset}, {bit})")
            case Loop(count, body):
                lines = [*self.actions(body, chunked), "FQB_PAUSE();"]
                return _block(f"for ({_counter(count)} i = {count}u; i; i--)", lines)
            case LadderLoop(pairs, offset, bits, body):
                lines = [f"unsigned bit = FQB_BIT(tape + {offset}, i);"]
                lines += [*_swaps(pairs, "bit ^ swapped"), "swapped = bit;"]
                lines += [*self.actions(body, chunked), "FQB_PAUSE();"]
                loop = _block(f"for ({_counter(bits)} i = {bits}u; i--;)", lines)
                return _block("", ["unsigned swapped = 0;", *loop, *_swaps(pairs, "swapped")])
            case Switch(offset, width, cases):
                lines = []
                for number, case in enumerate(cases):
                    lines += _block(f"case {number}:", [*self.actions(case, chunked), "break;"])
                first, end = (f"tape + FQB_WORD(tape + {offset + half})" for half in (0, 4))
                head = f"for (const uint8_t *step = {first}, *end = {end}; step != end;"
                lines = [*_block("switch (step[0])", lines), "FQB_PAUSE();"]
                return _block(f"{head} step += {width})", lines)

    def _chunks(self, actions: Sequence[Action]) -> Iterator[str]:
        for first in range(0, len(actions), _CHUNK):
            name = f"fqb_part_{next(self._numbers)}"
            body = self.actions(actions[first : first + _CHUNK], chunked=False)
            self.functions += _block(f"FQB_OUTLINED void {name}(FQB_PART_PARAMETERS)", body)
            yield f"{name}({_ARGUMENTS}); FQB_PAUSE();"

    def actions(self, actions: Sequence[Action], chunked: bool) -> list[str]:
        lines: list[str] = []
        for straight, group in itertools.groupby(actions, lambda x: isinstance(x, Call | Touch)):
            run = list(group)
            if straight and chunked and len(run) > 2 * _CHUNK:
                lines += self._chunks(run)
            else:
                lines += [line for action in run for line in self._action(action, chunked)]
        return lines

    def _procedure(self, procedure: Procedure) -> None:
        name = f"fqb_function_{next(self._numbers)}"
        pointers = "".join(f", fqb_elt *p{each}" for each in range(procedure.pointers))
        lines = [f"{_type(slot)} {_slot(slot)};" for slot in procedure.locals]
        lines += self.actions(procedure.body, chunked=False)
        self.functions += _block(f"FQB_OUTLINED void {name}(FQB_SLOT_PARAMETERS{pointers})", lines)
        self._procedures.append(name)

    def program(self, number: int, program: Program) -> str:
        """Adds the program's functions, and returns its entry in the unit's table."""
        memory, local, wide, local_wide = program.sizes
        self._procedures = []
        for procedure in program.procedures:
            self._procedure(procedure)
        results, stores = [], []
        for slot in program.results:
            if slot.space == "v":
                stores.append(f"s[{memory}] = {_slot(slot)};")
                slot, memory = Slot("s", memory), memory + 1
            results.append(str(slot.index))
        lines = ["FQB_ENTER();"]
        lines += [f"fqb_elt v{index} = s[0];" for index in range(local)]
        lines += [f"fqb_wide u{index};" for index in range(local_wide)]
        epoch = [f"FQB_NEXT_START({len(program.inputs)});", *_starting(program.inputs)]
        one = self.actions(program.round, chunked=not local)
        if program.two_rounds:
            two = self.actions(program.two_rounds, chunked=not local)
            epoch += _block("for (uint32_t n = rounds / 2; n; n--)", two)
            epoch += _block("if (rounds & 1)", one)
        else:
            epoch += _block("for (uint32_t n = rounds; n; n--)", one)
        if program.link:
            epoch.append(f"FQB_WAIT_FOR({_slot(program.link)});")
        lines += [*_block("for (uint32_t epochs = work->epochs; epochs; epochs--)", epoch), *stores]
        name = f"fqb_program_{number}"
        self.functions += _block(f"FQB_OUTLINED void {name}(const fqb_work *work)", lines)
        listed = ", ".join(results) or "0"
        self.functions.append(f"static const uint32_t {name}_results[] = {{{listed}}};")
        counts = (max(memory, 1), wide, program.constants, len(program.inputs), len(results))
        return f"{{{name}, {name}_results, {', '.join(map(str, counts))}}},"


def _counter(limit: int) -> str:
    return "uint32_t" if limit >> 16 else "unsigned"


def _starting(inputs: Sequence[Slot]) -> Iterator[str]:
    """Copies the start to the inputs; many neighbours in memory go by a loop."""
    for _, group in itertools.groupby(enumerate(inputs), lambda x: (x[1].space, x[1].index - x[0])):
        run = list(group)
        place, first = run[0]
        if first.space == "s" and len(run) > 8:
            copy = f"fqb_copy(ctx, &s[{first.index} + i], &from[{place} + i]);"
            yield f"for (uint32_t i = 0; i < {len(run)}; i++) {copy}"
        else:
            yield from (f"fqb_copy(ctx, &{_slot(slot)}, &from[{place}]);" for place, slot in run)


def c_source(variant: Variant, programs: Sequence[Program]) -> str:
    if variant.arrays_only:
        return c_routine(variant)
    if programs and programs[0].loops:
        return c_loops(variant, programs[0].form == "loop")
    lines = ['#include "unit.h"', variant.source, f"#define FQB_UNIT_LANES {variant.lanes}"]
    if variant.workload:
        lines += [f"#define FQB_UNIT_OUTPUTS {len(programs[0].results)}"]
        lines += ["#define FQB_UNIT_IN_PLACE"] * variant.in_place
        return "\n".join([*lines, '#include "unit_whole.h"', ""])
    lines += [f"#define FQB_UNIT_HAS_{name.upper()}" for name in sorted(variant.operations)]
    if "mul_fixed" in variant.operations:
        most = max((program.constants for program in programs), default=0)
        lines.append(f"#define FQB_UNIT_FACTORS {most + 1}")
    printer = _Printer()
    table = [printer.program(number, program) for number, program in enumerate(programs)]
    lines += ['#include "unit_prelude.h"', *printer.functions]
    lines += ["static const fqb_program fqb_programs[] = {", *_indent(table), "};"]
    return "\n".join([*lines, '#include "unit_interface.h"', ""])
