"""Shows that a polynomial is a multiple of p, in one case of a proof."""

import itertools

from fqprove.integers.facts import Facts
from fqprove.integers.polynomials import Monomial, Polynomial, plus
from fqprove.integers.words import Words
from fqprove.stopping import Stuck, StuckAt

_MOST_SUSPECTS = 60


def _residue(facts: Facts, x: Polynomial, p: int) -> Polynomial:
    """What is left of x modulo p, times a power of 2, once all equations are used."""

    def reduced(y: Polynomial, pivots: dict[Monomial, Polynomial]) -> Polynomial:
        for monomial, pivot in pivots.items():
            y = plus(y, pivot, -y.get(monomial, 0) * pow(pivot[monomial], -1, p) % p)
        return {monomial: c % p for monomial, c in y.items() if c % p}

    pivots: dict[Monomial, Polynomial] = {}
    for equation in facts.equations:
        if left := reduced(facts.rewritten(equation, True)[0], pivots):
            pivots[max(left)] = left
    return reduced(facts.rewritten(x, True)[0], pivots)


def _settled(words: Words, x: Polynomial, p: int) -> bool:
    """What is left of x may be words that this case makes constant, such as a top word of 0."""
    facts = words.facts
    left, before = _residue(facts, x, p), None
    while left and left != before:
        before = left
        suspects = (
            (word, seen)
            for word in reversed(words.divider.history)
            if not facts.value(*word).known and len(seen := facts.seen(word.terms)) < 2
        )
        for word, seen in itertools.islice(suspects, _MOST_SUSPECTS):
            touches = any(u and u in left for u in facts.rewritten(word.terms, False)[0])
            if touches and words.divider.settle(word.terms, min(seen, default=None)):
                left = _residue(facts, x, p)
            if not left:
                break
    return not left


def require_multiple(words: Words, x: Polynomial, p: int) -> None:
    if p % 2 == 0:  # Quotients are rewritten with powers of 2 below the line.
        raise Stuck("characteristic 2 needs a binary field")
    if _settled(words, x, p) or (words.match_wraps() and _settled(words, x, p)):
        return
    for node, q in reversed(words.wraps):
        if q.hi - q.lo < 4 and len(words.facts.seen(q.terms)) < 2:
            raise StuckAt("the carry that it drops is not shown to be constant", node)
    raise Stuck("the result is not shown to be congruent to the right one")
