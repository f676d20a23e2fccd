"""An operation with one result, as a C expression."""

from collections.abc import Callable, Sequence
from typing import Any

from fqgen.ir.ops import Op
from fqgen.ir.types import DOUBLE, Word
from fqgen.ir.values import Value
from fqgen.printers.c.helpers import ON_DOUBLES, scalar_helper
from fqgen.printers.c.names import Names
from fqgen.printers.c.spelling import literal, short, type_name
from fqgen.printers.c.vectors import vector_helper

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%", "less": "<", "equal": "=="}
_SIGNS |= {"and": "&", "or": "|", "xor": "^", "shl": "<<", "shr": ">>"}
_SHIFTS = ("shl", "shr", "sar")


def is_infix(op: Op) -> bool:
    """Whether it needs brackets as an operand."""
    if (op.name == "mul" and op.word.kind == "exact") or op.name in ("less", "equal"):
        return False
    return op.word.lanes == 1 and op.word.bits >= 32 and (op.name in _SIGNS or op.name == "min")


class Expressions:
    """`helpers` collects the definitions of the functions that the expressions call."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.helpers: dict[str, str] = {}

    def helper(self, operation: str, word: Word, *detail: Any) -> str:
        name = self.names.unique((operation, word, detail), f"{operation}_{short(word)}")
        if name not in self.helpers:
            write: Callable[..., str] = vector_helper if word.lanes > 1 else scalar_helper
            self.helpers[name] = write(operation, word, name, type_name(word, self.names), *detail)
        return name

    def constant(self, value: int, word: Word) -> str:
        return (
            f"{self.helper('all', word)}({literal(value)})"
            if word.lanes > 1
            else literal(value, word)
        )

    def of(self, op: Op, text: Callable[[Value, Word], str]) -> str:
        """`text(value, word)` spells an operand, which has that type if it is a constant."""
        values = [each for each in op.operands if isinstance(each, Value)]
        word, first = op.word, values[0]
        if op.name == "lane":
            assert isinstance(first.type, Word)
            return f"{type_name(first.type, self.names)}_at({text(first, word)}, {op.detail[0]})"
        if op.name == "convert":
            return self._converted(text(first, word), first, word)
        kinds = [word.scalar if op.name == "gather" else word] * len(values)
        if op.name in _SHIFTS:
            kinds[1] = Word(64, kind="size")
        operands = [text(value, kind) for value, kind in zip(values, kinds, strict=True)]
        if word.lanes == 1:
            return self._on_scalars(op, values, operands)
        name, detail = op.name, op.detail
        if name == "recut":
            assert isinstance(first.type, Word)
            detail = (type_name(first.type, self.names),)
        elif name in _SHIFTS and isinstance(amount := values[1].type, Word):
            name += "_each" * (amount.lanes > 1)
            operands[1] = "(unsigned)" * (amount.lanes == 1) + operands[1]
        return f"{self.helper(name, word, *detail)}({', '.join(operands)})"

    def _converted(self, spelt: str, value: Value, word: Word) -> str:
        signed = "(int64_t)" * (DOUBLE in (word, value.type))
        cast = f"({type_name(word.scalar, self.names)}){signed}{spelt}"
        return f"{self.helper('all', word)}({cast})" if word.lanes > 1 else cast

    def _on_scalars(self, op: Op, values: Sequence[Value], operands: Sequence[str]) -> str:
        name, word, kind = op.name, op.word, type_name(op.word, self.names)
        x, y = operands[0], operands[-1]
        if word == DOUBLE and name in ("shr", "and"):
            power = 1 << values[1].max if name == "shr" else values[1].max + 1
            assert values[1].constant and power.bit_count() == 1
            return f"{self.helper(name, word)}({x}, {power})"
        if name in ("conceal", "rest", "hide", "log2", *ON_DOUBLES):
            return f"{self.helper(name, word)}({', '.join(operands)})"
        if name == "min":
            return f"{x} < {y} ? {x} : {y}"
        if name == "sar":
            return f"({kind})((int{word.bits}_t){x} >> {y})"
        if name == "mul_up":
            return f"FQ_TIMES({kind}, {x}, {y})"
        if name == "mul32":
            return f"FQ_TIMES(uint64_t, (uint32_t){x}, (uint32_t){y})"
        if name in ("less", "equal"):
            return f"({kind})({x} {_SIGNS[name]} {y})"
        narrow = word.bits < 32  # C would compute in int, which can overflow.
        if name == "mul" and word.kind == "exact":
            product = f"FQ_TIMES({'unsigned' if narrow else kind}, {x}, {y})"
            return f"({kind})" * narrow + product
        if narrow:
            return f"({kind})((unsigned){x} {_SIGNS[name]} {y})"
        return f"({kind})" * (values[0].constant and name in _SHIFTS) + f"{x} {_SIGNS[name]} {y}"
