"""AArch64: mul and umulh, and one carry flag. After a subtraction, a clear flag is a borrow."""

from fqgen.backends.assembly import Assembly, Block, Fixed, Input, Operand, Register
from fqgen.words.routine import Carry, Sign, Words
from fqgen.words.values import ZERO, Word

_SELECTED_AT_ONCE = 7


def _source(word: Word) -> Operand:
    return Fixed("xzr") if word == ZERO else Input(word, "r")


class AArch64(Assembly):
    condition = "FQ_AARCH64"
    registers = 22

    def emit_product(self, x: Word, y: Word) -> tuple[Word, Word]:
        block = Block(self)
        low, high = block.fresh(), block.fresh()
        block.emit("mul", low, _source(x), _source(y))
        block.emit("umulh", high, _source(x), _source(y))
        block.close()
        return low.word, high.word

    def carry_chain(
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

    def read_flag(self, block: Block, sign: Sign, carry: Carry) -> Register:
        register, flag = block.fresh(), Fixed("cs" if sign == "+" else "cc")
        block.emit("cset" if carry == "bit" else "csetm", register, flag)
        return register

    def move_on_borrow(self, block: Block, register: Register, word: Word) -> None:
        block.emit("csel", register, register, _source(word), Fixed("cs"))

    def emit_select(self, mask: Word, x: Words, y: Words) -> list[Word]:
        pairs, words = list(zip(x, y, strict=True)), []
        for start in range(0, len(pairs), _SELECTED_AT_ONCE):
            block = Block(self)
            block.emit("cmp", Input(mask, "r"), Fixed("#0"))
            for u, v in pairs[start : start + _SELECTED_AT_ONCE]:
                register = block.fresh()
                block.emit("csel", register, _source(u), _source(v), Fixed("eq"))
                words.append(register.word)
            block.close()
        return words
