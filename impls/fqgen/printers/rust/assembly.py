"""A statement of assembly as `asm!`.

That has no operands in memory. So those words lie side by side in an array, whose address takes one
of the registers that a statement may ask for.
"""

import textwrap
from collections.abc import Callable, Mapping, Sequence

from fqgen.ir.values import Value
from fqgen.machine.assembly import Address, Input, Instruction, Named, Operand, Statement, View
from fqgen.machine.native.routine import Routine
from fqgen.machine.x86_64 import X86

_FIXED = {"a": "rax", "d": "rdx"}
_MODIFIERS = {"k": "e", "b": "l"}


def _in_memory(statement: Statement) -> list[Input]:
    """A variable takes a register if all can."""
    stored = [each for each in statement.inputs if each in statement.in_memory]
    constants = [each for each in stored if each.word.constant]
    registers = len(statement.outputs) + len(statement.inputs) - len(constants) + bool(constants)
    return constants if registers <= X86.registers else stored


def _operand(operand: Operand, labels: Mapping[Operand, str], x86: bool) -> str:
    if isinstance(operand, int):
        return f"{'$' if x86 else '#'}{operand}"
    if isinstance(operand, Named):
        return "%" * x86 + operand.name
    if isinstance(operand, View):
        return f"{labels[operand.register][:-1]}:{_MODIFIERS[operand.modifier]}}}"
    if not isinstance(operand, Address):
        return labels[operand]
    base, offset = labels[operand.base], operand.offset
    return f"{offset}({base})" if isinstance(offset, int) else f"({base},{labels[offset]})"


def _instruction(each: Instruction, labels: Mapping[Operand, str], x86: bool) -> str:
    # mulx reads rdx without naming it.
    shown = [o for o in each.operands if not (isinstance(o, Input) and o.place == "d")]
    listed = ", ".join(_operand(o, labels, x86) for o in shown)
    return f"{each.mnemonic}{each.size * x86} {listed}"


def asm(
    statement: Statement,
    text: Callable[[Value], str],
    target: Callable[[Value], str],
    address: Callable[[Sequence[Value]], str],
) -> str:
    """`target` spells a result, and `address` points to an array of words."""
    x86, stored = statement.arch == "x86_64", _in_memory(statement)
    labels: dict[Operand, str] = {each: f"{8 * i}({{m}})" for i, each in enumerate(stored)}
    named, fixed = [], []

    def bind(operand: Operand, label: str, place: str, direction: str, value: str) -> None:
        if register := _FIXED.get(place):
            labels[operand] = f"%{register}"
            fixed.append(f'{direction}("{register}") {value}')
        else:
            labels[operand] = f"{{{label}}}"
            named.append(f"{label} = {direction}(reg) {value}")

    # An output must not share a register with an input that is read later.
    late = "late" * (len(statement.instructions) == 1)
    for index, (register, initial) in enumerate(statement.outputs.items()):
        value = f"{f'{text(initial)} => ' if initial else ''}{target(register.word)}"
        direction = f"{'in' * bool(initial)}{late}out"
        bind(register, f"r{index}", register.constraint, direction, value)
    for index, operand in enumerate(each for each in statement.inputs if each not in stored):
        bind(operand, f"a{index}", operand.place, "in", text(operand.word))
    if stored:
        named.append(f"m = in(reg) {address([each.word for each in stored])}")
    code = [_instruction(each, labels, x86) for each in statement.instructions]
    if statement.repeats > 1:
        code = [f".rept {statement.repeats}", *code, ".endr"]
    options = f"options(pure, {'readonly' if stored else 'nomem'}, nostack{', att_syntax' * x86})"
    return _invocation(code, [*named, *fixed, options])


def routine(whole: Routine, arguments: Sequence[str]) -> str:
    """Each argument is a pointer or a whole register."""
    before = ""
    if whole.listed:
        listed = ", ".join(f"{each} as usize" for each in arguments)
        before = textwrap.fill(f"let all = [{listed}];", 92, subsequent_indent="    ") + "\n"
        arguments = ["all.as_ptr()"]
    given = zip(whole.arguments, arguments, strict=True)
    operands = [f'inout("{name}") {value} => _' for name, value in given]
    operands += [f'out("{name}") _' for name in whole.clobbers]
    return before + _invocation(whole.lines, [*operands, "options(raw, att_syntax)"])


def _invocation(code: Sequence[str], parts: Sequence[str]) -> str:
    operands = ", ".join(each.replace(" ", "\0") for each in parts)
    lines = [*(f'"{line}",' for line in code), *textwrap.wrap(operands, 88, break_long_words=False)]
    listed = "".join(f"    {line}\n" for line in lines).replace("\0", " ")
    return f"core::arch::asm!(\n{listed});"
