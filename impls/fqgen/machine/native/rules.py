"""Lowering for a routine of our own, where no statement has to fit a compiler's limits."""

from fqgen.ir.passes import Lowering
from fqgen.ir.types import U64, Word
from fqgen.ir.values import Value, Words
from fqgen.machine.expansions import Expansions
from fqgen.machine.lanes import Lanes32, Lanes64
from fqgen.machine.portable import Doubled, Portable
from fqgen.machine.x86_64 import X86Adx


class _Words(X86Adx):
    registers = most_operands = 1 << 16

    def swap(self, mask: Value, x: Words, y: Words) -> Words:
        """Word by word, so that few are in registers at once, and off the pipes that carry."""
        pairs = [(u ^ (change := (u ^ v) & mask), v ^ change) for u, v in zip(x, y, strict=True)]
        return [pair[side] for side in (0, 1) for pair in pairs]


class _Avx2Lanes(Lanes64):
    def mul(self, x: Value, y: Value) -> Words:
        code = self.code
        if y.constant and y.max.bit_count() <= 2 + (x.max >> 32 > 0):
            first, *others = (x << bit for bit in range(64) if y.max >> bit & 1)
            return [sum(others, first)]
        cross = code.apply("mul32", x >> 32, y) + code.apply("mul32", x, code.apply("shr", y, 32))
        return [code.apply("mul32", x, y) + code.apply("shl", cross, 32)]


def rules(evex: bool, code: Lowering, word: Word) -> Expansions:
    with code.using(word):
        if word.lanes > 1:
            return (Lanes32 if word.bits == 32 else Lanes64 if evex else _Avx2Lanes)(code)
        return (_Words if word == U64 else Doubled if word.bits == 32 else Portable)(code)
