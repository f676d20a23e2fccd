"""Logarithms in a field's group of order 2^s, in constant time and about s·log s products.

It is Pohlig and Hellman's method by halves. An exponent has n digits of w bits, and `pad` = nw − s
zero bits below it, so that it is a logarithm to a base G of order 2^nw, with G^(2^pad) = g. G need
not exist: no power of it is used that is not one of g. Row i of the table has G^(−d·2^wi) for each
digit d.
"""

from collections.abc import Sequence
from functools import cache

from fqgen.algorithms.canonical import Canonical
from fqgen.algorithms.comparison import is_nought
from fqgen.algorithms.residues import TwoPart, power
from fqgen.fields.field import AnyField
from fqgen.fields.layout import MOST_WRITTEN_OUT
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, table
from fqgen.ir.values import Index

# In bytes, by whether words have 64 bits. A larger table is cut down to about 2·log n rows.
_MOST_IN_ROW = {True: 2**11, False: 2**8}
_MOST_IN_TABLE = {True: 2**15, False: 2**10}


class Logarithms:
    def __init__(self, field: AnyField, group: TwoPart) -> None:
        self.field, self.form, s = field, Canonical(field), group.adicity
        self.word = self.form.word
        size, roomy = self.form.size * self.word.bits // 8, self.word.bits == 64
        self.width = min(s, 4 if 16 * size <= _MOST_IN_ROW[roomy] else 2)
        self.count = -(-s // self.width)
        self.pad = self.count * self.width - s
        self.whole = self.count * size << self.width <= _MOST_IN_TABLE[roomy]
        self._steps = [power(field.constants_of, group.root, (1 << s) - 1)]
        for i in range(1, self.count):
            shift = self.width - self.pad * (i == 1)
            self._steps.append(power(field.constants_of, self._steps[-1], 1 << shift))
        self._entries, self._of_length = cache(self._entries_of), cache(self._logarithm)
        self._times = self._product_with_entry()

    def _entries_of(self, row: int) -> Sequence[int]:
        constants, found = self.field.constants_of, []
        step, entry = constants.coordinates(self._steps[row]), constants.unit(0)
        repeats = 1 if row else 1 << self.pad
        for _ in range((1 << self.width) // repeats):
            found += self.form.constant(constants.integer(entry)) * repeats
            entry = constants.mul(entry, step)
        return found

    def _row(self, row: Index) -> Place:
        if not self.whole:
            assert isinstance(row, int)
            return table("roots", self.word, self._entries(row))
        entries = [word for i in range(self.count) for word in self._entries(i)]
        return table("roots", self.word, entries).onward(row * (self.form.size << self.width))

    def _product_with_entry(self) -> Function:
        field, size = self.field, self.form.size

        def program(code: Builder, r: Place, row: Place, digit: Place) -> None:
            code.clear(words := self.form.room(code))
            wanted = code.load(digit[0])
            for d in code.loop(1 << self.width):
                other = wanted ^ code.convert(d, self.word)
                mask = code.apply("hide", 0 - (other - 1 >> self.word.bits - 1))
                for i in code.each(size, size <= MOST_WRITTEN_OUT):
                    code.store(words[i], code.load(words[i]) | code.load(row[d * size + i]) & mask)
            self.form.read(code, factor := field.local(code, "factor"), words)
            field.call(code, "product", r, r, factor)

        doc = "Multiplies r by the digit's entry. It reads the whole row."
        return field.helper("times_root", doc, "r:both row:words digit:words", program)

    def _square(self, code: Builder, x: Place, digits: int) -> None:
        for _ in code.loop(digits * self.width):
            self.field.call(code, "square", x, x)

    def divide(self, code: Builder, x: Place, row: int, digits: Place, count: int) -> None:
        """Divides x by G^(e·2^(w·row)), where e has those digits."""
        if self.whole:
            for i in code.loop(count):
                code.call(self._times, x, self._row(i + row), digits.onward(i))
        elif count == 1 or (row == 0 and self.pad):
            code.call(self._times, x, self._row(row), digits)
            if count > 1:
                self.divide(code, x, 1, digits.onward(1), count - 1)
        else:
            factor = self.field.local(code, "factor", 1)
            code.call(self._times, factor, self._row(row), digits.onward(count - 1))
            for i in code.loop(count - 1, downwards=True):
                self._square(code, factor, 1)
                code.call(self._times, factor, self._row(row), digits.onward(i))
            self.field.call(code, "product", x, x, factor)

    def _last_digit(self, code: Builder, digits: Place, h: Place) -> None:
        words, row, size = self.form.words(code, h), self._row(self.count - 1), self.form.size
        found = code.cell("found", 0, self.word)
        for d in code.loop(1 << self.width):
            differs = code.cell("differs", 0, self.word)
            for i in code.each(size, size <= MOST_WRITTEN_OUT):
                change = code.load(words[i]) ^ code.load(row[d * size + i])
                code.store(differs, code.load(differs) | change)
            mask = code.apply("hide", 0 - is_nought(code, code.load(differs)))
            code.store(found, code.load(found) | code.convert(d, self.word) & mask)
        code.store(digits[0], 0 - code.load(found) & (1 << self.width) - 1)

    def _logarithm(self, count: int) -> Function:
        low = (count + self.whole) // 2

        def by_halves(code: Builder, digits: Place, h: Place) -> None:
            code.store(t := self.field.local(code, "t"), code.load(h))
            self._square(code, t, count - low)
            code.call(self._of_length(low), digits, t)
            code.store(t, code.load(h))
            self.divide(code, t, self.count - count, digits, low)
            code.call(self._of_length(count - low), digits.onward(low), t)

        doc = f"The {count} digits of {self.width} bits of h's logarithm, in a group of that order."
        program = by_halves if count > 1 else self._last_digit
        return self.field.helper(f"logarithm{count}", doc, "digits:out_words h:a", program)

    def halved(self, code: Builder, b: Place) -> Place:
        """The digits of half the logarithm of b, if b is a square in the group. Else any digits."""
        digits = code.local("digits", self.word, self.count + 1)
        code.store(digits[self.count], 0)
        code.call(self._of_length(self.count), digits, b)
        for i in code.loop(self.count):
            above = code.load(digits[i + 1]) & 1
            code.store(digits[i], code.load(digits[i]) >> 1 | above << self.width - 1)
        return digits
