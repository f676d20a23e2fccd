"""Handicaps that a probe limits to some work: `only(fq, mul, degree=80..) built without FFT`."""

import re
from collections.abc import Sequence

from fqbench.adapters.manifest import MEASURES
from fqbench.contract.members import OPTIONAL
from fqbench.contract.model import ARRAYS, Library, NarrowHandicap
from fqbench.fields.model import Field
from fqcore.tasks import TASKS

_RANGE = rf"({'|'.join(MEASURES)})=(\d*)\.\.(\d*)"
_NARROW = re.compile(
    rf"only\((?P<variant>[\w.+-]+)(?P<members>(?:, *(?:{'|'.join([*OPTIONAL, *TASKS])}))*)"
    rf"(?P<ranges>(?:, *{_RANGE})*)\) +(?P<text>.+)"
)


def split_handicaps(lines: Sequence[str]) -> tuple[tuple[str, ...], tuple[NarrowHandicap, ...]]:
    """Those of the whole library, and the narrow ones."""
    narrow = tuple(map(_narrow, filter(None, map(_NARROW.fullmatch, lines))))
    return tuple(line for line in lines if not _NARROW.fullmatch(line)), narrow


def _narrow(found: re.Match[str]) -> NarrowHandicap:
    ranges = tuple(
        (measure, int(least or 0), int(most) if most else None)
        for measure, least, most in re.findall(_RANGE, found["ranges"])
    )
    members = frozenset(re.findall(r"[\w-]+", found["members"]))
    return NarrowHandicap(found["text"], found["variant"], members, ranges)


def handicaps_in(library: Library, variant: str, field: Field) -> tuple[NarrowHandicap, ...]:
    def within(measure: str, least: int, most: int | None) -> bool:
        value = MEASURES[measure][0](field)
        return least <= value and (most is None or value <= most)

    return tuple(
        each
        for each in library.narrow_handicaps
        if each.variant in (variant, ARRAYS) and all(within(*limits) for limits in each.ranges)
    )
