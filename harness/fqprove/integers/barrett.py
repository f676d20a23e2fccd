"""Barrett's remainder x − q·p is small, so code computes only its low words, and they wrap.

Samples show which words are the remainder and which the quotient. If the remainder's words are
congruent to x − q·p, and that fits them, the two are equal.
"""

from collections.abc import Iterator
from itertools import islice, product

from fqprove.graph import Node
from fqprove.integers.facts import Value
from fqprove.integers.polynomials import Polynomial, combination, plus
from fqprove.integers.words import Words

_MOST_TRIES = 24


def _carries(total: Node) -> Iterator[Node]:
    """The sums whose carries are among its terms."""
    if total.op == "shift" and total.hi - total.lo == 1:
        yield total.args[0]
    elif total.op in ("add", "sub"):
        for each in reversed(total.args):
            yield from _carries(each)


def _chains(total: Node) -> Iterator[list[Node]]:
    """The sums that may give the words below this one, from the lowest."""
    for below in _carries(total):
        yield from ([*chain, below] for chain in _chains(below))
    yield []


def _quotients(words: Words, samples: list[int], bits: int) -> Iterator[Polynomial]:
    """Numbers that have these samples, made of words that the code has computed."""
    facts = words.facts
    alike: dict[tuple[int, ...], list[Polynomial]] = {}
    for word in (each for each in words.values() if each.hi.bit_length() <= 2 * bits):
        values = facts.sampled(word.terms)
        if word.terms not in (found := alike.setdefault(tuple(values[i] for i in facts.valid), [])):
            found.append(word.terms)
    lower: list[list[Polynomial]] = []
    for at in range(0, max(samples).bit_length() + bits, bits):
        for digits in product(*lower, alike.get(tuple(n >> at for n in samples), [])):
            yield combination((1 << bits * i, digit) for i, digit in enumerate(digits))
        lower.append(alike.get(tuple(n >> at & (1 << bits) - 1 for n in samples), []))


def recover(x: Polynomial, p: int, words: Words, node: Node, top: Value) -> bool:
    """Whether `top`, the value of a node that wraps, is shown to end such a remainder of x."""
    facts, bits = words.facts, node.n
    for chain in islice(_chains(node.args[0]), _MOST_TRIES):
        lower = [words.divider.divide(words.exact(each), bits)[1] for each in chain]
        number = combination((1 << bits * i, each.terms) for i, each in enumerate([*lower, top]))
        gaps = facts.sampled(plus(x, number, -1))
        gaps = [gaps[i] for i in facts.valid]
        if not any(gaps) or any(gap < 0 or gap % p for gap in gaps):
            continue
        size = bits * (len(lower) + 1)
        for quotient in islice(_quotients(words, [gap // p for gap in gaps], bits), _MOST_TRIES):
            rest = plus(x, quotient, -p)
            if facts.divisible(difference := plus(number, rest, -1), size):
                found = facts.narrowed(facts.value(rest), (0, (1 << size) - 1))
                if found.lo >= 0 and not found.hi >> size:
                    facts.assume(difference, 0)
                    return True
    return False
