"""Products by a carry-less multiplier (PCLMUL or PMULL), unrolled for one field.

With W words and s = 64W − n spare bits, an element a is held in one of two ways:

- redundant: as any polynomial of W words congruent to a. Reduction stops at a word boundary, so
  nothing is ever shifted.
- canonical: as a·x^s. A product shifts one operand down, and the remainder modulo f·x^s is again
  canonical. Only this form has a well-defined unreduced product, and so only it offers `low`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fqgen.binary.columns import Columns, reduce
from fqgen.binary.polynomials import Modulus
from fqgen.binary.vectors import Program, Vector, Word, statements, words_of

_Terms = dict[int, list[Vector]]  # Word offset -> the vectors to add there.


def _schoolbook(program: Program, a: Sequence[Word], b: Sequence[Word]) -> _Terms:
    # Top column first: its reduction can then overlap the other products.
    return {
        k: [program.product(word, b[k - i]) for i, word in enumerate(a) if 0 <= k - i < len(b)]
        for k in reversed(range(len(a) + len(b) - 1))
    }


def _karatsuba(program: Program, a: Sequence[Vector], b: Sequence[Vector], words: int) -> _Terms:
    """Splits between vectors, and at last between the lanes of one."""
    if words == 1:
        return {0: [program.product(Word(a[0], 0), Word(b[0], 0))]}
    if words == 2:
        half = 1
        high, low = ({0: [program.product(Word(a[0], i), Word(b[0], i))]} for i in (1, 0))
        sums = [[program.xor([v[0], program.straddle(v[0], v[0])])] for v in (a, b)]
    else:
        cut = (len(a) + 1) // 2
        half = 2 * cut
        high = _karatsuba(program, a[cut:], b[cut:], words - half)
        low = _karatsuba(program, a[:cut], b[:cut], half)
        sums = [[program.xor(v[i::cut]) for i in range(cut)] for v in (a, b)]
    middle = _karatsuba(program, sums[0], sums[1], half)
    terms: _Terms = defaultdict(list)
    for part, offsets in ((high, (half, 2 * half)), (low, (0, half)), (middle, (half,))):
        for column, vectors in part.items():
            # From this column up, the middle product cancels the other two.
            for offset in offsets:
                if offset != half or column < words - 1:
                    terms[offset + column].append(program.xor(vectors))
    return terms


@dataclass(frozen=True)
class VectorPlan:
    modulus: Modulus
    canonical: bool
    karatsuba: bool

    @property
    def vectors(self) -> int:
        return (self.modulus.words + 1) // 2

    @property
    def shift(self) -> int:
        return self.modulus.spare_bits if self.canonical else 0

    def bodies(self) -> dict[str, list[str]]:
        """The statements of each function that multiplies."""
        program, words = Program(), self.modulus.words
        a, b = ([program.load(f"{x}->v[{i}]") for i in range(self.vectors)] for x in "ab")
        product, square = self._product(program, a, b), self._square(program, a)
        small, wide = Columns(program), Columns(program)
        factor = Word(program.load("fq_TAG_pair(k, 0)"), 0)
        for i, word in reversed(list(enumerate(words_of(a, words)))):
            small.add(i, program.product(word, factor), 64 + 31)
        for i in range(words):
            wide.add(2 * i, program.load(f"a->v[{i}]"), product.bits - 128 * i)
        reduced = {"mul": product, "sqr": square, "mul_small": small, "reduce": wide}
        outputs = {name: reduce(x, self.modulus, self.canonical) for name, x in reduced.items()}
        outputs["mul_wide"] = product.vectors(2 * words)
        outputs["sqr_wide"] = square.vectors(2 * words)
        return {name: statements(vectors) for name, vectors in outputs.items()}

    def _product(self, program: Program, a: list[Vector], b: list[Vector]) -> Columns:
        words = self.modulus.words
        a = self._shifted_down(program, a, self.shift)
        if self.karatsuba:
            terms = _karatsuba(program, a, b, words)
        else:
            terms = _schoolbook(program, words_of(a, words), words_of(b, words))
        bits, product = 128 * words - 1 - self.shift, Columns(program)
        for offset, vectors in terms.items():
            product.add(offset, program.xor(vectors), min(127, bits - 64 * offset))
        return product

    def _square(self, program: Program, a: list[Vector]) -> Columns:
        # a²·x^s = (a·x^(s div 2))²·x^(s mod 2). A square has no odd bits, so none crosses a lane.
        words = self.modulus.words
        a = self._shifted_down(program, a, (self.shift + 1) // 2)
        bits, square = 128 * words - 1 - self.shift, Columns(program)
        for i, word in reversed(list(enumerate(words_of(a, words)))):
            vector = program.shift(program.product(word, word), self.shift % 2)
            square.add(2 * i, vector, min(127 + self.shift % 2, bits - 128 * i))
        return square

    def _shifted_down(self, program: Program, a: list[Vector], bits: int) -> list[Vector]:
        if bits == 0:
            return a
        result = []
        for i, (vector, above) in enumerate(zip(a, [*a[1:], None], strict=True)):
            parts = [program.shift(vector, -bits)]
            if 2 * i + 1 < self.modulus.words:
                parts.append(program.shift(program.straddle(vector, above), 64 - bits))
            result.append(program.xor(parts))
        return result
