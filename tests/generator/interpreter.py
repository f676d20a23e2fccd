"""A back end that computes at once, and checks every bound that the word-level layer claims."""

import operator

from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Word

_OPERATORS = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "*": operator.mul,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


class Interpreter(Routine):
    def __init__(self, word_bits, **parameters):
        super().__init__(word_bits)
        self.parameters, self.stored, self.known = parameters, 0, {}

    def value(self, word):
        value = word.max if word.constant else self.known[word.id]
        assert value <= word.max
        return value

    def total(self, words):
        return sum(self.value(word) << self.word_bits * i for i, word in enumerate(words))

    def holding(self, value):
        word = self.variable()
        self.known[word.id] = value & self.ones
        return word

    def number(self, words, bound=None):
        result = super().number(words, bound)
        assert self.total(result.words) <= result.max
        return result

    def emit_load(self, name, index):
        return self.holding(self.parameters[name] >> self.word_bits * index)

    def emit_store(self, name, index, word):
        self.stored |= self.value(word) << self.word_bits * index

    def emit_operation(self, operator, x, y):
        return self.holding(_OPERATORS[operator](self.value(x), self.value(y)))

    def emit_product(self, x, y):
        product = self.value(x) * self.value(y)
        return self.holding(product), self.holding(product >> self.word_bits)

    def emit_chain(self, sign, x, y, carry, carry_in=ZERO):
        result = self.total(x) + int(f"{sign}1") * (self.total(y) + self.value(carry_in))
        words = [self.holding(result >> self.word_bits * i) for i in range(len(x))]
        out = abs(result >> self.word_bits * len(x))
        assert not (out and carry == "none")
        if carry == "bit":
            return words, Word(1, self.holding(out).id)
        return words, self.holding(-out) if carry == "mask" else ZERO
