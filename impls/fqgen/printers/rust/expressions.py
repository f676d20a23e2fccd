"""An operation with one result, as a Rust expression. Nothing in one can overflow or panic."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from fqgen.ir.ops import Op
from fqgen.ir.types import DOUBLE, SIZE, U64, Word
from fqgen.ir.values import Value
from fqgen.printers.rust.helpers import helper_name, scalar_helper
from fqgen.printers.rust.spelling import Names, literal, short
from fqgen.printers.rust.vectors import lanes_of, vector_helper, vector_of

_SIGNS = {"and": "&", "or": "|", "xor": "^", "div": "/", "mod": "%", "rest": "%"}
_SHIFTS = {"shl": "<<", "shr": ">>", "sar": ">>"}
_WRAPPING = {"add": "+", "sub": "-", "mul": "*"}


class Text(NamedTuple):
    """A `loose` expression needs brackets as an operand."""

    whole: str
    loose: bool = False

    @property
    def operand(self) -> str:
        return f"({self.whole})" if self.loose else self.whole


class Expressions:
    """`helpers` collects the definitions of the functions that the expressions call."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.helpers: dict[Hashable, str] = {}

    def helper(self, operation: str, word: Word, *detail: Any) -> str:
        key = (operation, short(word), detail)
        name = self.names.unique(key, helper_name(operation, word))
        if key not in self.helpers:
            self.helpers[key], called = (
                vector_helper(operation, word, name, *detail)
                if word.lanes > 1
                else scalar_helper(operation, word)
            )
            for each in called:
                self.helper(*each)
        return name

    def call(self, operation: str, word: Word, *operands: Text, detail: Any = ()) -> Text:
        listed = ", ".join(each.whole for each in operands)
        return Text(f"{self.helper(operation, word, *detail)}({listed})")

    def cast(self, text: Text, source: Word, word: Word) -> Text:
        before, after = short(source.scalar), short(word.scalar)
        if before == after:
            return text
        text = self.call("truncate", source, text) if source == DOUBLE else text
        return Text(f"{text.operand} as {'i64 as ' * (word == DOUBLE)}{after}", True)

    def constant(self, value: int, word: Word) -> Text:
        text = Text(literal(value, word))
        return self.call("all", word, text) if word.lanes > 1 else text

    def of(self, op: Op, text: Callable[[Value, Word], Text]) -> Text:
        """`text(value, word)` spells an operand in that type."""
        values = [each for each in op.operands if isinstance(each, Value)]
        name, word, source = op.name, op.word, values[0].type
        if name in ("lane", "recut"):
            assert isinstance(source, Word)
            x = text(values[0], source)
            if name == "lane":
                return Text(f"{lanes_of(x.whole, source)}[{op.detail[0]}]")
            return x if source == word else self.call(name, word, x)
        if name == "convert":
            x = text(values[0], word.scalar)
            return self.call("all", word, x) if word.lanes > 1 else x
        if name == "gather":
            lanes = ", ".join(text(value, word.scalar).whole for value in values)
            return Text(vector_of(f"[{lanes}]", word))
        kinds = [word] * len(values)
        if name in _SHIFTS:
            by_lane = isinstance(amount := values[1].type, Word) and amount.lanes > 1
            name, kinds[1] = (f"{name}_each", word) if by_lane else (name, SIZE)
        operands = [text(value, kind) for value, kind in zip(values, kinds, strict=True)]
        if word.lanes > 1:
            return self.call(name, word, *operands, detail=op.detail)
        if word == DOUBLE and name in ("shr", "and"):
            power = 1 << values[1].max if name == "shr" else values[1].max + 1
            assert values[1].constant and power.bit_count() == 1
            return self.call(name, word, operands[0], Text(f"{power}.0"))
        if name == "mul" and word == U64:
            operands = [
                self.call("factor", word, x) if value.constant else x
                for value, x in zip(values, operands, strict=True)
            ]
        return self._on_scalars(name, word, operands[0], operands[-1])

    def _on_scalars(self, name: str, word: Word, x: Text, y: Text) -> Text:
        kind = short(word)
        name = "mul" if name == "mul_up" else name
        if name in ("hide", "conceal", "blur"):
            return self.call(name, word, x)
        if name in _WRAPPING and word == DOUBLE:
            return Text(f"{x.operand} {_WRAPPING[name]} {y.operand}", True)
        if name in _WRAPPING:
            # At a method, clippy follows every path to its receiver: an exponential time.
            return Text(f"{kind}::wrapping_{name}({x.whole}, {y.whole})")
        if name == "mul32":
            return Text(f"u64::wrapping_mul({x.operand} & 0xffffffff, {y.operand} & 0xffffffff)")
        if name == "min":
            return Text(f"{kind}::min({x.whole}, {y.whole})")
        if name == "log2":
            return Text(f"({x.operand} | 1).ilog2() as {kind}", True)
        if name in ("less", "equal"):
            return Text(f"{kind}::from({x.operand} {'<' if name == 'less' else '=='} {y.operand})")
        if name == "sar":
            return Text(f"(({x.operand} as i{word.bits}) >> {y.operand}) as {kind}", True)
        if name in _SHIFTS and word.bits < 32:  # It may be by more than the word has bits.
            return Text(f"(u32::from({x.whole}) {_SHIFTS[name]} {y.operand}) as {kind}", True)
        return Text(f"{x.operand} {(_SIGNS | _SHIFTS)[name]} {y.operand}", True)
