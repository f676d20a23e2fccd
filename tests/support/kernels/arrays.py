"""Runs a header's array functions, and holds them to their definitions.

Thresholds are variables of the program, so one build tries every method at every size.
"""

import random
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import count
from pathlib import Path

from fqgen import catalog, header
from fqgen.arrays.thresholds import NEVER
from fqgen.request import Binary, Prime
from support.kernels.builds import compile_program, machine_for, run
from support.kernels.reference import reference

DRIVER = Path(__file__).with_name("array_driver.c").read_text()
ELEMENTWISE = {
    "add_array": lambda f, s, a, b: f.add(a, b),
    "sub_array": lambda f, s, a, b: f.sub(a, b),
    "mul_array": lambda f, s, a, b: f.mul(a, b),
    "scale_array": lambda f, s, a, b: f.mul(s, a),
    "axpy": lambda f, s, a, b: f.add(f.mul(s, a), b),
}


@dataclass
class Call:
    """`only` names the thresholds that differ from NEVER. None keeps the header's own."""

    function: str
    n: int
    fill: str = "random"
    only: dict | None = None
    in_place: bool = False
    given: tuple = field(default=(), repr=False)

    @property
    def operands(self):
        return self.n**2 if self.function == "matmul" else self.n

    @property
    def results(self):
        return {"dot": 1, "polymul": max(0, 2 * self.n - 1)}.get(self.function, self.operands)


def _largest(spec, ref):
    """The numbers whose every coefficient is held as p − 1, in each of the forms."""
    if isinstance(spec, Binary):
        return [ref.order - 1]
    p, words = ref.p, (ref.p.bit_length() + 63) // 64
    held = (
        [pow(2, -32 if p < 2**31 else -64, p)]
        if words == 1
        else [-pow(2, -64 * words, p) % p, p - 1]
    )
    return [c * (ref.order - 1) // (p - 1) for c in held]


def _numbers(spec, ref, fill, size, rng):
    largest = rng.choice(_largest(spec, ref))
    if fill == "largest":
        return [largest] * size
    if fill == "extremes":
        return rng.choices([0, largest, 1, ref.order // 2], [3, 3, 1, 1], k=size)
    return [rng.randrange(ref.order) for _ in range(size)]


def _horner(f, coefficients, x):
    return reduce(lambda total, c: f.add(f.mul(total, x), c), reversed(coefficients), f.enter(0))


def _dot(f, a, b):
    return reduce(f.add, map(f.mul, a, b), f.enter(0))


@cache
def _non_square(spec):
    f = reference(spec)
    start = f.p if f.degree % 2 == 0 else 2
    return next(g for g in map(f.enter, count(start)) if f.legendre(g) < 0)


def _transform(f, a, w):
    if len(a) < 2:
        return a
    even, odd = (_transform(f, a[k::2], f.mul(w, w)) for k in (0, 1))
    power, low, high = f.enter(1), [], []
    for x, y in zip(even, odd, strict=True):
        low.append(f.add(x, y := f.mul(power, y)))
        high.append(f.sub(x, y))
        power = f.mul(power, w)
    return low + high


def _is_product(spec, f, a, b, c, rng):
    if isinstance(spec, Prime):
        size = (2 * f.p.bit_length() + 32) // 8
        x, y = (
            int.from_bytes(b"".join(e.to_bytes(size, "little") for e in v), "little")
            for v in (a, b)
        )
        data = (x * y).to_bytes(size * len(c), "little")
        return c == [
            int.from_bytes(data[i : i + size], "little") % f.p for i in range(0, len(data), size)
        ]
    if f.order < 2**60:
        spans = (range(max(0, k - len(a) + 1), min(k + 1, len(a))) for k in range(len(c)))
        return c == [
            _dot(f, [a[i] for i in span], [b[k - i] for i in span]) for k, span in enumerate(spans)
        ]
    x = f.enter(rng.randrange(f.order))
    return _horner(f, c, x) == f.mul(_horner(f, a, x), _horner(f, b, x))


def _holds(spec, call, c, rng):
    f, n = reference(spec), call.n
    (s,), a, b = ([*map(f.enter, numbers)] for numbers in call.given)
    if call.function in ELEMENTWISE:
        return c == [ELEMENTWISE[call.function](f, s, x, y) for x, y in zip(a, b, strict=True)]
    if call.function == "inv_array":
        return all(f.mul(x, y) == f.enter(1) for x, y in zip(a, c, strict=True))
    if call.function == "dot":
        return c == [_dot(f, a, b)]
    if call.function == "polymul":
        return _is_product(spec, f, a, b, c, rng)
    if call.function == "matmul":

        def times(matrix, v):
            return [_dot(f, matrix[i * n : i * n + n], v) for i in range(n)]

        tries = range(1 + 24 // (f.order.bit_length() - 1))
        vectors = ([f.enter(rng.randrange(f.order)) for _ in range(n)] for _ in tries)
        return all(times(c, v) == times(a, times(b, v)) for v in vectors)
    w = f.power(_non_square(spec), (f.order - 1) // max(n, 1))
    return c == _transform(f, a, w) if call.function == "ntt" else a == _transform(f, c, w)


class Program:
    """`variant` is `arrays`, or one for a single unit."""

    def __init__(self, spec, variant, build, folder, *flags):
        kernel = catalog.choose(spec, machine_for(build), variant)
        self.spec, self.text = spec, header.wrap(kernel, spec, "k")
        module = kernel.modules(spec)[-2 if variant == "arrays" else 0]
        self.settings, self.ntt_bits = module.settings, module.constants.get("NTT_BITS")
        macros = [f"#define FQ_K_{name} thresholds[{i}]" for i, name in enumerate(self.settings)]
        source = [
            "#define _DEFAULT_SOURCE 1\n#include <stddef.h>",
            f"static size_t thresholds[{len(macros)}];",
            *macros,
            "#define REDUNDANT" * isinstance(spec, Binary),
            self.text,
            DRIVER,
        ]
        self.command = compile_program(
            "\n".join(source), build, folder, *flags, "-Wl,--no-as-needed", "-lm"
        )

    @property
    def methods(self):
        names = (name.removesuffix("_FROM").lower() for name in self.settings)
        return [name for name in names if not name.startswith("base_")]

    def _request(self, call, rng):
        ref = reference(self.spec)
        call.given = tuple(
            _numbers(self.spec, ref, call.fill, k, rng) for k in (1, *[call.operands] * 2)
        )
        if call.function == "inv_array":
            call.given[1][:] = [number or 1 for number in call.given[1]]
        only = {f"{name.upper()}_FROM": size for name, size in (call.only or {}).items()}
        values = [
            own if call.only is None or name.startswith("BASE_") else only.get(name, NEVER)
            for name, own in self.settings.items()
        ]
        words = [call.function, call.n, call.operands, call.results, int(call.in_place), *values]
        data = (number.to_bytes(ref.size, "little") for numbers in call.given for number in numbers)
        return " ".join(map(str, words)).encode() + b"\n" + b"".join(data)

    def wrong(self, calls, runner=()):
        """Those whose results are not what they should be."""
        rng, ref = random.Random(16), reference(self.spec)
        requests = b"".join(self._request(call, rng) for call in calls)
        output, at, found = run(*runner, *self.command, input=requests).stdout, 0, []
        for call in calls:
            starts = range(at, at := at + call.results * ref.size, ref.size)
            c = [ref.enter(int.from_bytes(output[i : i + ref.size], "little")) for i in starts]
            found += [] if _holds(self.spec, call, c, rng) else [call]
        assert at == len(output)
        return found
