"""The operands of an array task: random ones, and those at which lazy bounds break."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fqbench.arrays.vectors import Array, Vectors
from fqbench.fields.edges import edge_elements
from fqbench.fields.model import Field
from fqbench.traces.array_tasks import ArrayTask

# A longer elementwise task draws its operands from this many, so that every answer is known.
_DISTINCT = 4096
_MOST_MIXED = 1 << 16  # Elements. Above that, a benchmark leaves edge values to `check`.


@dataclass(frozen=True)
class Pattern:
    """How operands are drawn."""

    told: str
    values: tuple[int, ...] = ()  # The integers to draw from; if none, the whole field.
    padded: bool = False  # The upper half of each array is zero.


RANDOM = Pattern("random operands")


@dataclass(frozen=True, eq=False)
class Arrays:
    """`data` holds a, b and s, one after another, as a unit takes them."""

    data: bytes
    told: str
    # If any, position i has the operands of position picks[i], which is one of the first.
    picks: NDArray[np.int64] | None = None

    def parts(self, task: ArrayTask, vectors: Vectors) -> list[Array]:
        a, b = task.lengths["a"], task.lengths["b"]
        return np.split(vectors.array(self.data), [a, a + b])


def _everywhere(field: Field, coefficient: int) -> int:
    return coefficient * ((field.order - 1) // (field.characteristic - 1))


def patterns(task: ArrayTask, field: Field, radix_bits: int, thorough: bool) -> list[Pattern]:
    """Random operands come first. `radix_bits` is as in a variant."""
    p = field.characteristic
    found = [RANDOM, Pattern("all-maximal operands", (field.order - 1,))]
    if radix_bits and p > 2:
        held = _everywhere(field, -pow(2, -radix_bits, p) % p)
        found.append(Pattern(f"operands that are all maximal times 2^{radix_bits}", (held,)))
    if thorough or task.lengths["a"] <= _MOST_MIXED:
        found.append(Pattern("edge operands", tuple(edge_elements(field, radix_bits))))
    if thorough and p > 2:  # The extremes of a balanced form.
        half = (_everywhere(field, p // 2), _everywhere(field, p // 2 + 1))
        found += [Pattern("operands that are all (p−1)/2", half[:1])]
        found += [Pattern("operands of (p±1)/2", half)]
    if thorough and task.kind.name != "batch-inv":
        found.append(Pattern("operands of 0 and the maximum", (0, field.order - 1)))
        found.append(Pattern("operands that end in zeros", padded=True))
    return found


def draw(task: ArrayTask, vectors: Vectors, pattern: Pattern, seed: int) -> Arrays:
    key = f"{seed} {vectors.field.canonical} {task.digest} {pattern.told}"
    source = np.random.default_rng(int.from_bytes(hashlib.sha256(key.encode()).digest(), "little"))
    length, picks = task.lengths["a"], None
    if task.kind.shape == "elementwise" and length > _DISTINCT:
        picks = source.integers(0, _DISTINCT, length)
        picks[:_DISTINCT] = np.arange(_DISTINCT)
    parts = []
    for name in task.kind.operands:
        count = task.lengths[name] if picks is None else min(task.lengths[name], _DISTINCT)
        if pattern.values:
            part = source.choice(vectors.from_integers(pattern.values), count)
        else:
            part = vectors.random(count, source)
        if pattern.padded and name != "s":
            part[count // 2 :] = 0
        if task.kind.name == "batch-inv":
            part[~part.any(axis=1), 0] = 1
        parts.append(part if picks is None or name == "s" else part[picks])
    return Arrays(b"".join(part.tobytes() for part in parts), pattern.told, picks)


def given(field: Field, integers: Sequence[int]) -> Arrays:
    """A user's a, b and s, one after another."""
    return Arrays(b"".join(map(field.encode, integers)), "the given operands")
