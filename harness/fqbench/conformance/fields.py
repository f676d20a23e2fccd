"""The fields that `check` tries when it is given none."""

import itertools
from collections.abc import Iterable, Iterator

from fqbench.adapters.manifest import Entry, Manifest
from fqbench.fields.model import Field
from fqbench.fields.primes import is_prime
from fqbench.fields.reader import parse_field
from fqbench.syntax import limits

STANDARD = (
    # Small, at the end of a half word, and on either side of the end of a word.
    "251", "0x7fe01001", "2^32-5", "p50b", "2^64-59", "2^64+13",
    # With spare bits and with none, of special form and of none.
    "2^127-735", "p2w", "2^255-19", "secp256k1", "bn254-base", "p4w", "bls12-381-base", "p521",
    "GF(2)[x]/(x^8+x^4+x^3+x+1)", "GF(2^64)", "GF(2^113)", "GF(2^251)",
    "GF(2)[x]/(x^8+x^6+x^4+x^3+x^2+x+1)",  # More terms than a standard's polynomial has.
    "GF(3^5)", "GF((2^32-5)^5)", "babybear4", "goldilocks2", "bn254-fp2", "qm31",
)  # fmt: skip

# Libraries' lazy bounds break near these sizes.
_BOUNDS = (30, 31, 32, 50, 52, 62, 63)
_ARRAY_FIELDS = (
    "3", "257", "babybear", "ntt50", "goldilocks", "2^64-59", "bls12-381-scalar", "2^255-19",
    "GF(2^8)", "GF(2^128)", "GF(3^5)", "babybear4", "GF(mersenne31^2)",
)  # fmt: skip
_TRANSFORM_BITS = 12

_LARGEST_SOUGHT = 1100  # Bits: a search for a larger prime would take seconds.


def standard_fields() -> list[Field]:
    return [parse_field(spelling) for spelling in STANDARD]


def array_fields() -> list[Field]:
    """With the nearest primes on each side of each bound that have transforms of 2^12 points."""
    step = 1 << _TRANSFORM_BITS
    starts = [((1 << bits) + 1 + min(way, 0), way) for bits in _BOUNDS for way in (-step, step)]
    primes = [next(filter(is_prime, itertools.count(*each))) for each in starts]
    return [parse_field(spelling) for spelling in (*_ARRAY_FIELDS, *map(_spelling, primes))]


def own_fields(manifests: Iterable[Manifest]) -> dict[Field, set[str]]:
    """The fields that a variant names or that lie at its limits, each with those variants."""
    found: dict[Field, set[str]] = {}
    for manifest in manifests:
        for entry in manifest.entries:
            for field in (*entry.fields, *map(parse_field, _at_the_limits(entry))):
                found.setdefault(field, set()).add(f"{manifest.name}/{entry.template.name}")
    return found


def _at_the_limits(entry: Entry) -> Iterator[str]:
    least, most = entry.minimum, entry.maximum
    if "prime" in entry.kinds:
        lows = [least.get("prime", 3), least.get("order", 3), 1 << max(least.get("bits", 2) - 1, 1)]
        highs = [most[measure] for measure in ("prime", "order") if measure in most]
        highs += (
            [(1 << most["bits"]) - 1]
            if most.get("bits", limits.FIELD_BITS) < _LARGEST_SOUGHT
            else []
        )
        searches: list[Iterable[int]] = [range(min(highs), 2, -1)] if highs else []
        searches += [itertools.count(max(lows))] if max(lows) > 3 else []
        for search in map(iter, searches):
            bounded = itertools.takewhile(lambda n: n.bit_length() < _LARGEST_SOUGHT, search)
            yield from map(_spelling, itertools.islice(filter(is_prime, bounded), 1))
    if "binary" in entry.kinds:
        highs = [most[measure] for measure in ("bits", "degree") if measure in most]
        highs += [most["order"].bit_length() - 1] if "order" in most else []
        degrees = {min(highs, default=0), max(least.get("bits", 0), least.get("degree", 0))}
        yield from (f"GF(2^{n})" for n in sorted(degrees) if 2 <= n < _LARGEST_SOUGHT)


def _spelling(p: int) -> str:
    for power in (p.bit_length(), p.bit_length() - 1):
        if power > 16 and abs(p - (1 << power)) < 1 << 20:
            return f"2^{power}{p - (1 << power):+}"
    return str(p)
