"""AArch64: mul and umulh, and one carry flag. After a subtraction, a clear flag is a borrow."""

from fqgen.backends.assembly import Block, Fixed, Input, Operand, Register
from fqgen.backends.listing import Listing
from fqgen.words.routine import Carry, Sign, Words
from fqgen.words.values import ZERO, Word

REGISTERS = 22
_SELECTED_AT_ONCE = 7


def _source(word: Word) -> Operand:
    return Fixed("xzr") if word == ZERO else Input(word, "r")


class AArch64(Listing):
    condition = "FQ_AARCH64"

    def emit_product(self, x: Word, y: Word) -> tuple[Word, Word]:
        block = Block(self, REGISTERS)
        low, high = block.fresh(), block.fresh()
        block.emit("mul", low, _source(x), _source(y))
        block.emit("umulh", high, _source(x), _source(y))
        block.close()
        return low.word, high.word

    def _carry_chain(
        self, block: Block, sign: Sign, x: Words, y: Words, carry_in: Word
    ) -> list[Register]:
        first, later = ("adds", "adcs") if sign == "+" else ("subs", "sbcs")
        if carry_in != ZERO and sign == "+":
            block.emit("cmp", _source(carry_in), Fixed("#1"))
        elif carry_in != ZERO:
            block.emit("cmp", _source(ZERO), _source(carry_in))
        registers: list[Register] = []
        for u, v in zip(x, y, strict=True):
            mnemonic = later if registers or carry_in != ZERO else first
            registers.append(block.fresh())
            block.emit(mnemonic, registers[-1], _source(u), _source(v))
        return registers

    def emit_chain(
        self, sign: Sign, x: Words, y: Words, carry: Carry, carry_in: Word = ZERO
    ) -> tuple[list[Word], Word]:
        block = Block(self, REGISTERS)
        words = [register.word for register in self._carry_chain(block, sign, x, y, carry_in)]
        out = ZERO
        if carry in ("bit", "mask"):
            register, flag = block.fresh(), Fixed("cs" if sign == "+" else "cc")
            block.emit("cset" if carry == "bit" else "csetm", register, flag)
            out = Word(1, register.word.id) if carry == "bit" else register.word
        if block.fits():
            block.close()
            return words, out
        half = len(x) // 2
        low, between = self.emit_chain(sign, x[:half], y[:half], "bit", carry_in)
        high, out = self.emit_chain(sign, x[half:], y[half:], carry, between)
        return low + high, out

    def emit_select(self, mask: Word, x: Words, y: Words) -> list[Word]:
        pairs, words = list(zip(x, y, strict=True)), []
        for start in range(0, len(pairs), _SELECTED_AT_ONCE):
            block = Block(self, REGISTERS)
            block.emit("cmp", Input(mask, "r"), Fixed("#0"))
            for u, v in pairs[start : start + _SELECTED_AT_ONCE]:
                register = block.fresh()
                block.emit("csel", register, _source(u), _source(v), Fixed("eq"))
                words.append(register.word)
            block.close()
        return words

    def emit_difference_or(self, x: Words, y: Words, other: Words) -> list[Word]:
        block = Block(self, REGISTERS)
        registers = self._carry_chain(block, "-", x, y, ZERO)[: len(other)]
        for register, word in zip(registers, other, strict=True):
            block.emit("csel", register, register, _source(word), Fixed("cs"))
        if not block.fits():
            return super().emit_difference_or(x, y, other)
        block.close()
        return [register.word for register in registers]
