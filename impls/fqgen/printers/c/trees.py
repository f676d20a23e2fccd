"""Which operations are spelt inside the expression that reads them, with no variable."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fqgen.ir.functions import Function
from fqgen.ir.ops import ACROSS_LANES, WORD_OPS, Op, values_in, walk
from fqgen.ir.places import Place
from fqgen.ir.types import Word
from fqgen.ir.values import Value

_EXPRESSIONS = (WORD_OPS.keys() | ACROSS_LANES.keys()) - {"hide", "blur", "conceal"}
_MOST_NESTED = 3  # Operations in an operand.


def trees(function: Function) -> dict[int | None, Op]:
    """By the id of their result."""
    found: dict[int | None, Op] = {}
    returned = Op("return", Word(64), (), function.results)
    for block in ((*function.body, returned), *(op.body for op in walk(function.body) if op.body)):
        found |= _in_block(block)
    return found


def leaves(op: Op, nested: dict[int | None, Op]) -> Iterator[Value]:
    """The variables that it reads, in its body too."""
    for value in (value for each in walk([op]) for value in values_in(each.operands)):
        if value.id in nested:
            yield from leaves(nested[value.id], nested)
        elif not value.constant:
            yield value


def _in_block(ops: Sequence[Op]) -> dict[int | None, Op]:
    readers: defaultdict[int | None, list[int]] = defaultdict(list)
    for at, op in enumerate(ops):
        for each in walk([op]):
            for value in values_in(each.operands):
                readers[value.id].append(at)
    # No work moves into a body or across assembly, whose order is chosen.
    fences = [0]
    for op in ops:
        fences.append(fences[-1] + (op.name in ("asm", "call") or bool(op.body)))
    found: dict[int | None, Op] = {}
    sizes: dict[int | None, int] = {}
    for at, op in enumerate(ops):
        if op.name in _EXPRESSIONS and len(read := readers[op.results[0].id]) == 1:
            size = 1 + (op.word.lanes > 1) + sum(sizes.get(v.id, 0) for v in values_in(op.operands))
            reader = ops[read[0]]
            outside = op.results[0] in values_in(reader.operands) and reader.name != "asm"
            if size <= _MOST_NESTED and outside and fences[at] == fences[read[0]]:
                found[op.results[0].id], sizes[op.results[0].id] = op, size

    def evaluated(at: int) -> int:
        results = ops[at].results
        return evaluated(readers[results[0].id][-1]) if results and results[0].id in found else at

    for at, op in reversed(list(enumerate(ops))):
        if op.name == "load" and (read := readers[op.results[0].id]):
            last = max(map(evaluated, read))
            between = ops[at : last + bool(ops[last].body)]
            if _stays(op, len(read), between) and all(ops[i].name != "asm" for i in read):
                found[op.results[0].id] = op
    return found


def _stays(load: Op, reads: int, between: Sequence[Op]) -> bool:
    """Whether the place itself can stand for what was loaded from it."""
    (place,), (result,) = load.operands, load.results
    assert isinstance(place, Place)
    if place.storage.role == "value":
        return False
    own = place.storage.role in ("local", "table")
    if (
        reads > 1 and (place.path or not isinstance(place.type, Word))
    ) or result.type != place.type:
        return False
    if not own and isinstance(place.type, Word) and not any(values_in([place])):
        return False  # A parameter's word is named after it.
    for op in walk(between):
        if op.name in ("store", "clear", "copy", "zero", "forget", "call"):
            written = (each.storage for each in op.operands if isinstance(each, Place))
            if any(each is place.storage or not (own or each.role == "local") for each in written):
                return False
    return True
