"""The table of back ends, and a function as each of a machine's would have it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from fqcore.machine import Machine
from fqgen.ir.functions import Function
from fqgen.ir.ops import LANEWISE, Op, walk
from fqgen.ir.passes import Lowering, without_dead_code
from fqgen.ir.types import U64, Word
from fqgen.machine.aarch64 import AArch64
from fqgen.machine.assembly import Assembly
from fqgen.machine.expansions import Expansions
from fqgen.machine.lanes import Lanes32, Lanes64
from fqgen.machine.native.code import NotNative
from fqgen.machine.native.routine import ADX, WINDOW, Routine, routine
from fqgen.machine.portable import Doubled, Portable
from fqgen.machine.schedule import scheduled
from fqgen.machine.x86_64 import X86, X86Adx

# By what each needs of the user's compiler, the best first. Each need implies the next.
_ASSEMBLY: dict[str, Mapping[str, type[Expansions]]] = {
    "x86_64": {"x86_64_adx": X86Adx, "x86_64": X86},
    "aarch64": {"aarch64": AArch64},
}
_ASSEMBLY["all"] = {**_ASSEMBLY["x86_64"], **_ASSEMBLY["aarch64"]}


def _rules(on_words: type[Expansions], by_pointer: bool, code: Lowering, word: Word) -> Expansions:
    with code.using(word):
        if word.lanes > 1:
            return Lanes32(code) if word.bits == 32 else Lanes64(code)
        rules = (on_words if word == U64 else Doubled if word.bits in (16, 32) else Portable)(code)
        if isinstance(rules, Assembly):
            rules.by_pointer = by_pointer
        return rules


def _routines(function: Function, machine: Machine) -> Sequence[tuple[str, Routine]]:
    if machine.arch not in ("x86_64", "all") or machine.word_bits != 64:
        return ()
    with suppress(NotNative):
        if function.whole:
            return [(ADX, routine(function, ADX, WINDOW))]
    return function.routines


def lowered(
    function: Function, machine: Machine, by_pointer: bool = False
) -> Iterator[tuple[str, Function]]:
    """(need, function) for each back end, the best first. The last is portable: it has none.

    `by_pointer` is for a language whose assembly has no operands in memory.
    """
    routines = _routines(function, machine)
    for need, whole in routines:
        given = tuple(each.place for each in function.parameters)
        yield need, replace(function, body=(Op("routine", U64, (), given, (whole,)),))
    function = without_dead_code(function)
    replaced = {need for need, _ in routines}
    compound = any(op.name in LANEWISE and op.word == U64 for op in walk(function.body))
    tuned = compound and machine.word_bits == 64 and not function.cold
    for need, rules in {**(_ASSEMBLY.get(machine.arch, {}) if tuned else {}), "": Portable}.items():
        if need not in replaced:
            low = Lowering(partial(_rules, rules, by_pointer)).lowered(function)
            yield need, scheduled(low) if function.registers else low
