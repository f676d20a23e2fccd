"""The text of a routine. It runs from its first line to its last, and restores the stack."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fqgen.ir.functions import Function
from fqgen.machine.native import flow, order
from fqgen.machine.native.code import GENERAL, Procedure
from fqgen.machine.native.frame import Constants, Frame
from fqgen.machine.native.registers import Allocation
from fqgen.machine.native.selection import MOST_ARGUMENTS, Selection

# The needs of a routine, each of which implies those before it.
ADX, AVX2, IFMA = "x86_64_adx", "x86_64_avx2", "x86_64_ifma"
WINDOW = 16  # Instructions. The scheduler does about as well with any from here up.
_ABOVE = 128 + 32  # The red zone, and three registers.
_PAGE = 4096
_SAVED = ("rbx", "rbp")  # Compilers keep these for themselves, so the routine restores them.
_LONGEST_SCHEDULED = 6000
_CALL_CYCLES = 2


@dataclass(frozen=True)
class Routine:
    """`arguments` are the registers of the parameters; if `listed`, of an array of them."""

    lines: tuple[str, ...]
    arguments: tuple[str, ...]
    listed: bool
    clobbers: tuple[str, ...]  # Beside those, and the flags and memory.
    cycles: float  # By the model of a core.


def _body(procedure: Procedure, constants: Constants, evex: bool) -> tuple[list[str], int]:
    """Its lines, and the size of its frame."""
    frame, lines = Frame(), list[str]()
    for block in procedure.blocks:
        lines += [".p2align 5"] * block.repeats + [f"@{block.label}:"]
        lines += Allocation(block, frame, constants, evex).run()
    return lines, frame.size


def _with_local_labels(lines: Sequence[str]) -> Iterator[str]:
    """Numbers may be repeated in a file. Rust asks that they have a digit other than 0 and 1."""
    places = {line[1:-1]: at for at, line in enumerate(lines) if line[0] == "@"}
    used = {label for line in lines if line[0] != "@" for label in re.findall(r"@(\d+)", line)}
    for at, line in enumerate(lines):
        if line[0] == "@":
            yield from [f"2{line[1:]}"] * (line[1:-1] in used)
        elif found := re.search(r"@(\d+)", line):
            yield line.replace(found[0], f"2{found[1]}{'f' if places[found[1]] > at else 'b'}")
        else:
            yield line


def _enclosed(body: Sequence[str], size: int, depth: int) -> Iterator[str]:
    """On a frame below the red zone. Each page is touched in turn, for a guard's sake.

    The frame is aligned only for vectors: a core loses track of a stack pointer that is loaded.
    """
    aligned = any("mm" in line for line in body)
    total = size + -size % 64
    saved = [(x, total + 8 * at) for at, x in enumerate(_SAVED) if any(x[1:] in y for y in body)]
    yield from ["mov %rsp, %rdx"] * aligned
    yield f"sub ${_ABOVE}, %rsp"
    yield from ["and $-64, %rsp"] * aligned
    pages = (total + depth) // _PAGE
    yield from [f"sub ${_PAGE}, %rsp", "orq $0, (%rsp)"] * pages
    yield from [f"add ${pages * _PAGE - total}, %rsp"] * (pages * _PAGE != total)
    yield from [f"mov %rdx, {total + 16}(%rsp)"] * aligned
    yield from (f"mov %{name}, {at}(%rsp)" for name, at in saved)
    yield from body
    yield from (f"mov {at}(%rsp), %{name}" for name, at in saved)
    yield f"mov {total + 16}(%rsp), %rsp" if aligned else f"add ${total + _ABOVE}, %rsp"


@lru_cache(maxsize=64)
def routine(function: Function, need: str, window: int) -> Routine:
    """For a function with no results. `window` is the scheduler's. It may raise NotNative."""
    assert not function.results
    evex = need == IFMA
    selection = Selection(evex)
    outermost = selection.procedure(function, outermost=True)
    constants, end = Constants(next(selection.labels)), next(selection.labels)
    vectors = 32 if evex else 16
    cycles: dict[Procedure, float] = {}
    depths: dict[Procedure, int] = {}
    called: list[str] = []
    for procedure in selection.procedures.values():
        flow.drop_dead(procedure)
        flow.pass_through_memory(procedure)
        carriers = [f"v{n}" for n in reversed(range(6, vectors))]
        flow.carry_in_registers(procedure, carriers, selection.labels)
        for block in procedure.blocks:
            if window and len(block.units) <= _LONGEST_SCHEDULED:
                order.schedule(block, {True: vectors - 3, False: len(GENERAL) - 5}, window)
        cycles[procedure] = sum(order.cycles(block) * block.passes for block in procedure.blocks)
        cycles[procedure] += sum((cycles[each] + _CALL_CYCLES) * n for each, n in procedure.calls)
        body, size = _body(procedure, constants, evex)
        below = max((depths[each] for each, _ in procedure.calls), default=0)
        if procedure is not outermost:
            size = size or 56 * bool(procedure.calls)
            depths[procedure] = below + size + 8
            grown, shrunk = ([f"{name} ${size}, %rsp"] * (size > 0) for name in ("sub", "add"))
            called += [".p2align 4", f"@{procedure.label}:", *grown, *body, *shrunk, "ret"]
    masks = [
        text
        for lanes, name in constants.masks.items()
        for text in (f"mov ${lanes}, %edx", f"kmovw %edx, {name}")
    ]
    rest = [*called, *constants.lines()]
    rest = [f"jmp @{end}", *rest, f"@{end}:"] if rest else []
    lines = list(_enclosed([*masks, *body, *rest], size, below))
    text = "\n".join(lines)
    lines += ["vzeroupper"] * bool(re.search("%[yz]mm", text))
    listed = len(function.parameters) > MOST_ARGUMENTS
    arguments = GENERAL[: 1 if listed else len(function.parameters)]
    used = (name for name in GENERAL if re.search(f"%[re]?{name[1:]}|%{name}", text))
    clobbers = [name for name in used if name not in (*arguments, *_SAVED)]
    clobbers += [f"xmm{n}" for n in range(vectors) if "mm" in text]
    clobbers += sorted(set(re.findall(r"%(k\d)", text)))
    return Routine(
        tuple(_with_local_labels(lines)), arguments, listed, tuple(clobbers), cycles[outermost]
    )
