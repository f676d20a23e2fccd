"""Classical residues: an element is its value in [0, p), and products are divided by Barrett."""

from dataclasses import dataclass

from fqgen.prime.representation import Representation
from fqgen.words.products import operand_scanning
from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, single


def nearly_reduce(code: Routine, x: Number, p: int) -> Number:
    """A number below 2p that is congruent to x.

    With x < 2^(e−1) and 2^s ≤ p/2, q = (x >> s)·⌊2^e/p⌋ >> (e − s) falls short of x/p by less
    than x/2^e + 2^s/p + 1 ≤ 2.
    """
    if x.max < 2 * p:
        return x
    s, e = p.bit_length() - 2, x.max.bit_length() + 1
    code.note(f"q = (x >> {s}) * floor(2^{e} / p) >> {e - s}, which is floor(x / p) or 1 less")
    estimate = operand_scanning(
        code, code.constant(2**e // p, f"2^{e} / p"), code.shift_right(x, s)
    )
    quotient = code.shift_right(estimate, e - s)
    code.note("x - q*p < 2p, so its low words are enough")
    size, multiple = code.size(2 * p - 1), single(ZERO)
    for index, word in enumerate(quotient.words):
        multiple = code.mul_add_low(multiple, code.constant(p, "p"), word, index, size)
    return code.number(code.wrapping("-", x, multiple, size).words, 2 * p - 1)


@dataclass(frozen=True)
class Barrett(Representation):
    name = "barrett"

    @property
    def summary(self) -> str:
        return "classical residues with Barrett reduction"

    def fold(self, code: Routine, x: Number) -> Number:
        return self.canonical(code, nearly_reduce(code, x, self.p))
