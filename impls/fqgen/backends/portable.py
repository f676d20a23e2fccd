"""Plain C99, over the word functions of words.c.j2."""

from fqgen.backends.listing import Listing
from fqgen.words.routine import Carry, Sign, Words
from fqgen.words.values import ZERO, Word


class Portable(Listing):
    def _call(self, function: str, *arguments: Word) -> tuple[Word, Word]:
        """The word that the function returns, and its carry."""
        low, high = self.variable(), self.variable()
        listed = ", ".join(map(self.text, arguments))
        call = f"{self.prefix}_{function}(&{self.text(high)}, {listed})"
        self.write(f"{self.text(low)} = {call};", low, high)
        return low, high

    def emit_product(self, x: Word, y: Word) -> tuple[Word, Word]:
        return self._call("mac", x, y, ZERO, ZERO)

    def emit_chain(
        self, sign: Sign, x: Words, y: Words, carry: Carry, carry_in: Word = ZERO
    ) -> tuple[list[Word], Word]:
        words, out = [], carry_in
        for u, v in zip(x, y, strict=True):
            word, out = self._call("adc" if sign == "+" else "sbb", u, v, out)
            words.append(word)
        if carry == "none":
            self.write(f"FQ_ASSERT({self.text(out)} == 0);")
        if carry == "mask":
            return words, self.mask(out)
        return words, Word(1, out.id) if carry == "bit" else ZERO

    def emit_row_with_carry(self, total: Words, x: Words, factor: Word, carry: Word) -> list[Word]:
        words = []
        for addend, term in zip(total, x, strict=True):
            word, carry = self._call("mac", term, factor, addend, carry)
            words.append(word)
        return [*words, carry]

    def emit_row(self, total: Words, x: Words, factor: Word, exact: bool) -> list[Word]:
        *words, high = self.emit_row_with_carry(total[: len(x)], x, factor, ZERO)
        rest = total[len(x) :]
        if rest:
            carried = [high, *[ZERO] * (len(rest) - 1)]
            return words + self._chain("+", rest, carried, "none" if exact else "drop")[0]
        if exact:
            self.write(f"FQ_ASSERT({self.text(high)} == 0);")
        return words
