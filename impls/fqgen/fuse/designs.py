"""The ways to compile a formula, and a kernel that has the result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from fqcore.program import FUSED_INLINE_LIMIT, Call, Formula, walk_actions
from fqgen.families.parts import Part, Recorded, module
from fqgen.fuse.flow import Flow
from fqgen.fuse.members import Members
from fqgen.fuse.recording import Recording
from fqgen.ir.functions import Function, Module
from fqgen.kernel import Kernel
from fqgen.machine.native.code import NotNative
from fqgen.machine.native.routine import ADX, AVX2, IFMA, WINDOW, Routine, routine
from fqgen.printers.c.module import declarations
from fqgen.request import FieldSpec, Machine

# Each unit, with what it needs of a compiler and of a processor, and the bits of its multiplier.
UNITS = {
    "scalar": (ADX, {"bmi2", "adx"}, 0),
    "avx2": (AVX2, {"bmi2", "adx", "avx2"}, 32),
    "ifma": (IFMA, {"bmi2", "adx", "avx2", "avx512ifma"}, 52),
}
_WIDE_WINDOW = 200  # With 32 registers there is room to look further ahead.
_SCALAR_OPTIMISM = 1.1  # Cores overlap carry chains less well than the model does.


@dataclass(frozen=True)
class Design:
    """With no `unit`, a core's model picks. `seed` is the packer's, `window` the scheduler's."""

    unit: str = ""
    seed: int = 0
    window: int | None = None


USUAL = Design()


def function_name(trace: str) -> str:
    return f"trace_{re.sub('[^A-Za-z0-9]', '_', trace)}"


def export_name(formula: Formula) -> str:
    return function_name(formula.name)


def units(machine: Machine) -> list[str]:
    x86 = machine.arch in ("x86_64", "all") and machine.word_bits == 64
    return [name for name, (_, needs, _) in UNITS.items() if x86 and needs <= machine.features]


def _parameters(formula: Formula) -> list[str]:
    """The trace's own names, in a form that no keyword, macro or variable has."""
    listed = [
        *(("out", name) for name, _ in formula.outputs),
        *(("in", name) for name, _ in formula.inputs),
        *(("in", scalar.name) for scalar in formula.scalars),
    ]
    names = [f"{role}_{'_'.join(re.findall('[A-Za-z0-9]+', name))}" for role, name in listed]
    distinct = len(set(names)) == len(names)
    return names if distinct else [f"{role}_{at}" for at, (role, _) in enumerate(listed)]


def _doc(formula: Formula, lanes: int) -> str:
    each = " for each lane" * (lanes > 1)
    given = [*(name for name, _ in formula.inputs), *(x.name for x in formula.scalars)]
    names = dict(zip(given, _parameters(formula)[len(formula.outputs) :], strict=True))
    told = [f" {names[x.name]} has {(x.bits + 7) // 8} bytes{each}." for x in formula.scalars]
    told += (f" Cut {names[x]} to {bits} bits before from_bytes." for x, bits in formula.cut)
    return f"The whole trace, in one function.{''.join(told)}"


class _Compilation:
    def __init__(self, part: Part, built: Module, formula: Formula, design: Design) -> None:
        self.held, self.formula, self.design = part.field, formula, design
        self.flow = Flow(formula)
        self.members = Members(part.field, built.exports, self.flow)
        self.plain = self._recorded(0)

    def _recorded(self, multiplier: int) -> Function | None:
        """None if it has no use for such a multiplier."""
        recording = Recording(self.flow, self.members, multiplier, self.design.seed)
        doc = _doc(self.formula, self.held.lanes)
        function = recording.function(doc, _parameters(self.formula))
        return function if recording.is_packed or not multiplier else None

    def _routine(self, unit: str) -> Routine | None:
        """A batch kernel is on vectors whether or not anything is packed."""
        need, _, multiplier = UNITS[unit]
        function = self._recorded(multiplier) if multiplier else self.plain
        function = function or (self.plain if self.held.lanes > 1 else None)
        usual = _WIDE_WINDOW if need == IFMA else WINDOW
        window = usual if self.design.window is None else self.design.window
        try:
            return routine(function, need, window) if function else None
        except NotNative:
            return None

    def _units(self, machine: Machine) -> list[str]:
        """Those worth trying, the narrowest first."""
        usable, word, forced = units(machine), self.held.word, self.design.unit
        if self.held.lanes > 1:
            return [x for x in usable if x == ("ifma" if word.bits * word.lanes > 256 else "avx2")]
        return [x for x in usable if not forced or x in ("scalar", forced)]

    def function(self, machine: Machine) -> Function:
        assert self.plain
        forced, least = self.design.unit, float("inf")
        if self.members.work <= FUSED_INLINE_LIMIT and not forced:
            return replace(self.plain, linkage="inline")
        routines: dict[str, Routine] = {}
        for unit in self._units(machine):
            found = self._routine(unit)
            if not found and unit == forced:
                raise ValueError(f"the trace has no form for the {unit} unit in this field")
            if found and (forced or found.cycles < least):
                on_vectors = unit == "scalar" and any("mm" in name for name in found.clobbers)
                routines[AVX2 if on_vectors else UNITS[unit][0]], least = found, found.cycles
                least *= _SCALAR_OPTIMISM if unit == "scalar" else 1
        return replace(self.plain, routines=tuple(routines.items())[::-1])


def members_used(formula: Formula) -> frozenset[str]:
    bodies = (action for each in formula.procedures for action in each.body)
    actions = walk_actions((*formula.body, *bodies))
    return frozenset(each.member for each in actions if isinstance(each, Call))


def fused(kernel: Kernel, formulas: Mapping[Formula, Design]) -> Kernel:
    """The kernel, with a function for each formula. ValueError if it cannot have them."""
    if not isinstance(kernel, Recorded):
        raise ValueError(f"the variant {kernel.name} is a fixed text, into which no trace is fused")
    if len({export_name(each) for each in formulas}) < len(formulas):
        raise ValueError("two of the traces would give their functions the same name")

    def with_traces(part: Part, spec: FieldSpec | None) -> Module:
        built = module(part, spec)
        functions = {
            export_name(each): _Compilation(part, built, each, design).function(kernel.machine)
            for each, design in formulas.items()
        }
        return replace(built, exports={**built.exports, **functions})

    def modules(spec: FieldSpec | None) -> list[Module]:
        return [with_traces(part, spec) for part in kernel.parts()]

    leaky = (export_name(x) for x in formulas if members_used(x) & kernel.variable_time)
    return replace(
        kernel,
        emit=lambda tag: declarations(modules(None), kernel.machine, tag),
        modules=modules,
        variable_time=kernel.variable_time.union(leaky),
    )
