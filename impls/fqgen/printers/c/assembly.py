"""Inline assembly. On x86-64 it is {AT&T|Intel}, and the compiler picks by its -masm."""

import textwrap
from collections.abc import Callable, Mapping, Sequence

from fqgen.ir.values import Value
from fqgen.machine.assembly import Address, Input, Instruction, Named, Operand, Statement, View
from fqgen.machine.native.routine import Routine


def _operand(operand: Operand, labels: Mapping[Operand, str], syntax: str) -> str:
    if isinstance(operand, int):
        return {"att": "$", "intel": "", "arm": "#"}[syntax] + str(operand)
    if isinstance(operand, Named):
        return "%%" * (syntax == "att") + operand.name
    if isinstance(operand, View):
        return f"%{operand.modifier}[{labels[operand.register]}]"
    if not isinstance(operand, Address):
        return f"%[{labels[operand]}]"
    base, offset = (_operand(each, labels, "intel") for each in (operand.base, operand.offset))
    if syntax == "intel":
        return f"[{base}{'' if offset[0] == '-' else '+'}{offset}]"
    return f"{offset}({base})" if isinstance(operand.offset, int) else f"({base},{offset})"


def _instruction(each: Instruction, statement: Statement, labels: Mapping[Operand, str]) -> str:
    # mulx reads rdx without naming it.
    shown = [o for o in each.operands if not (isinstance(o, Input) and o.place == "d")]
    if statement.arch != "x86_64":
        return f"{each.mnemonic} {', '.join(_operand(o, labels, 'arm') for o in shown)}"
    att = ", ".join(_operand(o, labels, "att") for o in shown)
    intel = ", ".join(_operand(o, labels, "intel") for o in reversed(shown))
    size = "qword ptr " if len(shown) == 1 and shown[0] in statement.in_memory else ""
    return f"{{{each.mnemonic}{each.size} {att}|{each.mnemonic} {size}{intel}}}"


def asm(statement: Statement, text: Callable[[Value], str], address: Callable[[Value], str]) -> str:
    """`address` spells a word as an object in memory."""
    labels: dict[Operand, str] = {}
    outputs, inputs = [], []
    # Early clobber: an output must not share a register with an input that is read later.
    early = "&" if len(statement.instructions) > 1 else ""
    for register, initial in statement.outputs.items():
        name = labels[register] = text(register.word)
        outputs.append(f'[{name}]"{"+" if initial else "="}{early}{register.constraint}"({name})')
    for index, operand in enumerate(statement.inputs):
        if operand in statement.in_memory:
            constraint, value = '"m"', address(operand.word)
        else:
            constraint = "FQ_RM" if operand.place == "either" else f'"{operand.place}"'
            value = "(uint64_t)" * operand.word.constant + text(operand.word)
        # An operand is named after its variable, unless that is there twice.
        own = value.isidentifier() and value not in labels.values()
        labels[operand] = value if own else f"in{index}"
        inputs.append(f"[{labels[operand]}]{constraint}({value})")
    code = [_instruction(each, statement, labels) for each in statement.instructions]
    if statement.repeats > 1:
        code = [f".rept {statement.repeats}", *code, ".endr"]
    lines = ["__asm__ volatile(" if statement.fixed else "__asm__("]
    lines += [f'    "{line}\\n\\t"' for line in code]
    operands = f': {", ".join(outputs)} : {", ".join(inputs)} : "cc");'
    wrapped = textwrap.wrap(operands, 98) if len(operands) > 100 else [operands]
    lines.append("    " + "\n      ".join(wrapped))
    return "\n".join(lines)


def routine(whole: Routine, arguments: Sequence[str]) -> str:
    """Its lines are in AT&T's syntax, to which the assembler is switched if need be."""
    values, lines = [f"(uintptr_t){each}" for each in arguments], []
    if whole.listed:
        lines += textwrap.wrap(f"const uintptr_t fq0_all[] = {{{', '.join(values)}}};", 98)
        values = ["(uintptr_t)fq0_all"]
    for name, value in zip(whole.arguments, values, strict=True):
        lines.append(f'register uintptr_t fq0_{name} __asm__("{name}") = {value};')
    escaped = (each.translate({ord(sign): f"%{sign}" for sign in "%{|}"}) for each in whole.lines)
    text = ("{|.att_syntax}", *escaped, "{|.intel_syntax noprefix}")
    outputs = ", ".join(f'"+r"(fq0_{name})' for name in whole.arguments)
    clobbers = ", ".join(f'"{name}"' for name in (*whole.clobbers, "cc", "memory"))
    lines += ["FQ_LONG_TEXT", "__asm__ volatile(", *(f'    "{each}\\n"' for each in text)]
    lines += [f"    {line}" for line in textwrap.wrap(f": {outputs} : : {clobbers});", 94)]
    return "\n".join([*lines, "FQ_LONG_TEXT_ENDS"])
