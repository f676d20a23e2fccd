"""The formula for a truth table of `vpternlog`: as a compiler joins them, two operations or a
choice."""

import itertools
import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from fqprove.machine.processor import ONES, Unmodelled

Formula = Callable[[list[Any]], Any]  # Of three words, which are integers or nodes.
_COLUMNS = [0xF0, 0xCC, 0xAA]
_OPERATIONS = (operator.xor, operator.and_, operator.or_)


def _formulas() -> Iterator[Formula]:
    def word(i: int, flip: int) -> Formula:
        return lambda x: x[i] ^ flip

    def of(op: Callable[[Any, Any], Any], f: Formula, g: Formula) -> Formula:
        return lambda x: op(f(x), g(x))

    yield from (lambda x: x[0] ^ x[0], lambda x: x[0] ^ x[0] ^ ONES)
    singles = [word(i, flip) for flip in (0, ONES) for i in range(3)]
    pairs = [of(op, f, g) for f, g in itertools.combinations(singles, 2) for op in _OPERATIONS]
    yield from (*singles, *pairs)
    yield from (of(op, f, g) for f in pairs for g in singles for op in _OPERATIONS)
    for mask, one, zero in itertools.permutations(singles[:3]):
        yield of(operator.xor, zero, of(operator.and_, mask, of(operator.xor, one, zero)))


@cache
def formula(table: int) -> Formula:
    for each in _formulas():
        if each(_COLUMNS) % 256 == table:
            return each
    raise Unmodelled
