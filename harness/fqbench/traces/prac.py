"""Montgomery's PRAC: a short chain of doublings and differential additions for one scalar.

The point starts in entry 0 of a table and its multiple ends in entry 1. A step never writes an
entry that it reads. `add(r, a, b, d)` sets r to a + b given d = a − b, or to a − b given d = a + b.
"""

import math
from collections.abc import Iterator

CASES = {"copy": ("r", "a"), "double": ("r", "a"), "add": ("r", "a", "b", "d")}
ENTRIES = 7  # The result, a, b, c, and the three more that the rule for 3 | d holds at once.
_RESULT = 1


class _Chain:
    """Point 0 is the input, and point i + 1 is made by link i."""

    def __init__(self) -> None:
        self.links: list[tuple[str, tuple[int, ...]]] = []

    def double(self, a: int) -> int:
        self.links.append(("double", (a,)))
        return len(self.links)

    def add(self, a: int, b: int, difference: int) -> int:
        self.links.append(("add", (a, b, difference)))
        return len(self.links)


def _golden_split(n: int) -> int:
    """The first r from n/φ on that is prime to n."""
    r = (math.isqrt(5 * n * n) - n + 1) // 2
    while math.gcd(r, n) != 1:
        r += 1
    return r


def _odd_multiple(chain: _Chain, point: int, n: int) -> None:
    """The nine rules, for an odd n ≥ 3. Throughout, d·a + e·b is the goal and c = ±(a − b)."""
    add, double = chain.add, chain.double
    r = _golden_split(n)
    d, e = n - r, 2 * r - n
    a, b, c = double(point), point, point
    while d != e:
        if d < e:
            d, e, a, b = e, d, b, a
        close = 4 * d <= 5 * e
        if close and (d + e) % 3 == 0:
            d, e, both = (2 * d - e) // 3, (2 * e - d) // 3, add(a, b, c)
            a, b = add(both, a, b), add(both, b, a)
        elif (close and (d - e) % 6 == 0) or (d > 4 * e and (d - e) % 2 == 0):
            d, b, a = (d - e) // 2, add(a, b, c), double(a)
        elif d <= 4 * e:
            d, b, c = d - e, add(a, b, c), b
        elif d % 2 == 0:
            d, c, a = d // 2, add(a, c, b), double(a)
        elif d % 3 == 0:
            twice, both = double(a), add(a, b, c)
            d, a, b, c = d // 3 - e, add(twice, a, a), add(twice, both, c), b
        elif (d + e) % 3 == 0:
            d, b, a = (d - 2 * e) // 3, add(add(a, b, c), a, b), add(double(a), a, a)
        elif (d - e) % 3 == 0:
            d, b, c, a = (d - e) // 3, add(a, b, c), add(a, c, b), add(double(a), a, a)
        else:
            e, c, b = e // 2, add(c, b, a), double(b)
    add(a, b, c)


def steps(scalar: int) -> Iterator[tuple[str, tuple[int, ...]]]:
    if scalar == 1:
        yield "copy", (_RESULT, 0)
    if scalar <= 1:
        return
    chain, point = _Chain(), 0
    while scalar % 2 == 0:
        scalar, point = scalar // 2, chain.double(point)
    if scalar > 1:
        _odd_multiple(chain, point, scalar)
    last_use = {used: link for link, (_, uses) in enumerate(chain.links) for used in uses}
    entries, free = {0: 0}, list(range(_RESULT + 1, ENTRIES))
    for link, (case, uses) in enumerate(chain.links):
        entries[link + 1] = _RESULT if link + 1 == len(chain.links) else free.pop()
        yield case, (entries[link + 1], *(entries[used] for used in uses))
        done = (each for each in (*uses, link + 1) if last_use.get(each, link) == link)
        free += [entries[each] for each in dict.fromkeys(done)]
