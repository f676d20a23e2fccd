"""Outputs and feed for a file that declares none, after the naming of `.op3` formulas.

There a coordinate is a stem and the number of its point. Most formulas write point 3; a
differential addition writes 4, and a ladder step 4 and 5.
"""

import re
from collections.abc import Sequence

from fqbench.traces.model import Invoke, Op, Statement, walk_outside_functions
from fqbench.traces.registers import is_internal, is_picked, read_by, written_by

_COORDINATE = re.compile(r"([A-Za-z]+)([1-5])")
_AXIS = re.compile(r"[XYZ]+|[xyz]")
_SCRATCH = re.compile(r"t[0-9]+")


def _point(name: str) -> tuple[str, int]:
    found = _COORDINATE.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 0)


def in_point_order(names: Sequence[str]) -> list[str]:
    """X1, Y1, Z1, X2, ..., then the rest as they came."""

    def rank(name: str) -> tuple[int, bool, str]:
        stem, point = _point(name)
        if point and (stem[0].isupper() or _AXIS.fullmatch(stem)):
            return point, not _AXIS.fullmatch(stem), stem
        return 6, False, ""

    return sorted(names, key=rank)


def _never_read(body: Sequence[Statement]) -> set[str]:
    """The registers whose last value no later line reads."""
    unread: set[str] = set()
    for statement in walk_outside_functions(body):
        if isinstance(statement, Op | Invoke):
            unread.difference_update(statement.operands)
            unread.update(written_by([statement]))
    return unread


def _coordinates(written: Sequence[str], inputs: Sequence[str]) -> list[str]:
    stems = {stem for stem, point in map(_point, inputs) if point == 1}
    if not stems:
        return []
    if "T1" not in written and "T2" not in written:  # Otherwise T3 is one of a row of temporaries.
        stems.add("T")
    points = {
        name: point
        for name, (stem, point) in zip(written, map(_point, written), strict=True)
        if stem in stems or _AXIS.fullmatch(stem)
    }
    reads_third = any(_point(name)[1] == 3 and _point(name)[0] in stems for name in inputs)
    later = [name for name, point in points.items() if point > 3]
    return later if later and reads_third else [name for name in points if points[name] == 3]


def infer_outputs(body: Sequence[Statement], inputs: Sequence[str]) -> list[str]:
    written = [
        name
        for name in dict.fromkeys(written_by(body))
        if not is_internal(name) and not is_picked(name)
    ]
    unread, given = _never_read(body), set(inputs)
    if coordinates := set(_coordinates(written, inputs)):
        extra = {name for name in unread - given if not _SCRATCH.fullmatch(name)}
        return in_point_order([name for name in written if name in coordinates or name in extra])
    return [name for name in written if name in unread or name in given] or written[-1:]


def infer_feed(
    body: Sequence[Statement], inputs: Sequence[str], outputs: Sequence[str]
) -> list[Op]:
    """Copies that make each round depend on the one before."""
    results, read, written = set(outputs), set(read_by(body)), set(written_by(body))
    free = dict.fromkeys(name for name in inputs if name in read and name not in results)
    is_ladder = any(_point(name)[1] == 5 for name in outputs)
    destinations = {3: 1, 4: 2, 5: 3} if is_ladder else {3: 1, 4: 3}
    moves = {}
    for name in outputs:
        stem, point = _point(name)
        if point in destinations and (target := f"{stem}{destinations[point]}") in free:
            moves[target] = name
    if not moves and written.isdisjoint(inputs):
        moves = dict(zip(free, outputs, strict=False))
    return [Op("copy", target, (source,)) for target, source in moves.items()]
