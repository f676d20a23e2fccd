"""Seeded traces, as text."""

import random

from fqbench.traces.operands import Operands
from fqbench.traces.reader import parse_trace

NAMES = "abcdefgh"
SHAPES = ("straight", "wide", "ladder", "functions")
_CONSTANTS = ("2", "3", "19", "121666", "4294967295", "big", "half", "(0 - 7)")


def lines(source, count, names=NAMES):
    for _ in range(count):
        r, w, x, y, z = (source.choice(names) for _ in range(5))
        k = source.choice(_CONSTANTS)
        sums = (f"{x} + {y}", f"{x} - {y}", f"{x} + {y} + {z} - {w}", f"-{x}", x, f"{x} + {k}")
        products = (f"{x} * {y}", f"{x}^2", f"{k} * {x}", f"({x} + {y}) * ({z} - {w})")
        fused = (f"{x}*{y} - {z}*{w}", f"{x}*{y} + {z}^2 + {w}*{x}", f"{k}*{x} + {y}")
        yield f"{r} = {source.choice((*sums, *products, *products, *fused))}"


def layers(source, count):
    """Independent products, which vector lanes can share."""
    for _ in range(count):
        for name in NAMES:
            x, y, z = source.sample(NAMES, 3)
            sign = source.choice("+-")
            other = source.choice((z, f"({x} {sign} {y})", f"({z} - {x})", "big"))
            yield f"{name}2 = ({name} {sign} {y}) * {other}"
        yield from (f"{name} = {name}2" for name in NAMES)


def text(seed, field, length=12):
    source, shape = random.Random(seed), SHAPES[seed % len(SHAPES)]
    head = [
        f"input {', '.join(NAMES)}",
        "output a, b, c, d, e",
        f"const big = {field.order * 5 // 7}",
    ]
    head.append(f"const half = {(field.characteristic + 1) // 2}")
    if shape == "straight":
        body = [*lines(source, length), "next g = b + c", "next h = e"]
    elif shape == "wide":
        body = list(layers(source, 2))
    elif shape == "ladder":
        head.append("scalar k bits 12 clear 0 set 3")
        body = ["cswap a with h if k[9]", "ladder k bits 11 swap a, b with c, d"]
        body += [*layers(source, 1), *lines(source, 2), "end", "e = inv0(e) + f"]
        body += ["repeat 5", *layers(source, 1), "end"]
    else:
        head += ["function step(x, y, z) -> u, v", "u = x * y", "v = y - z"]
        head += [*lines(source, 4, "uv"), "end"]
        body = [
            "a, b = step(a, b, c)",
            "c, d = step(d, d, big)",
            "repeat 3",
            "e, f = step(f, g, e)",
        ]
        body += [*lines(source, 2), "end"]
    return "\n".join([*head, *body, ""])


def trace(seed, field, length=12):
    return parse_trace(text(seed, field, length), f"random-{seed}")


def rows(of, field, count=4):
    """The largest elements, then seeded ones."""
    source = random.Random(of.name)
    found = [
        Operands((field.order - 1,) * len(of.inputs), tuple(2**x.bits - 1 for x in of.scalars))
    ]
    for _ in range(count):
        edges = (0, 1, field.order - 1, field.order - 2)
        elements = (
            source.choice((*edges, *[source.randrange(field.order)] * 8)) for _ in of.inputs
        )
        found.append(
            Operands(tuple(elements), tuple(source.getrandbits(x.bits) for x in of.scalars))
        )
    return found
