"""The usual script: every function of a case, on edge and seeded operands, with aliasing."""

import random
from functools import lru_cache

from support.kernels.functions import FEW, FIRSTS, PAIRS
from support.kernels.primes import awkward
from support.kernels.script import Script

# A and B hold the operands, R and S results, and those from SPARE up are the drills'.
A, B, R, S, SPARE = range(5)
_WALK = ("add", "sub", "neg", "mul", "sqr")


@lru_cache(64)
def script_for(case, rounds, most=None):
    """`rounds` says how many seeded operands join the edges. With `most`, only so many of the last
    pairs are tried."""
    script, rng = Script(case), random.Random(case.reference.order)
    rows = [row for name, row in script.rows.items() if name in case.functions]
    on = {when: [row for row in rows if row.tried_on == when] for when in (PAIRS, FIRSTS, FEW)}
    firsts = set()
    for load, a, b in _pairs(script, rng, rounds)[-most if most else 0 :]:
        for register, numbers in ((A, a), (B, b)):
            load(register, *numbers)
            script.check(register)
        new = (load, a) not in firsts
        firsts.add((load, a))
        for row in on[PAIRS] + (on[FIRSTS] if new else []):
            _try(script, row, rng, A if a == b and rng.getrandbits(1) else B)
        for name, drill in _DRILLS.items():
            if name in case.functions:
                drill(script, rng)
        _walk(script, rng, invert=new and len(firsts) % 3 == 1)
    for number in _few(script, rng, rounds) if on[FEW] else ():
        script.load(
            A, number, *(rng.randrange(script.field.order) for _ in range(script.lanes - 1))
        )
        for row in on[FEW]:
            _try(script, row, rng, A)
    if "batch_inv" in case.functions:
        _batches(script, rng)
    if "self_test" in case.functions:
        script.send("self_test")
        script.expect(1, what="self_test")
    return script


def _pairs(script, rng, rounds):
    """How to load, and two operands as a number for each lane. Every lane meets every pair."""
    case, word_bits = script.case, script.case.machine.word_bits
    found = []
    if case.representation:
        held = awkward(case.limit, case.field.p, word_bits, rng, rounds)
        pairs = ((a, b) for a in held for b in (0, a, case.limit, rng.choice(held)))
        found += [(script.hold, (a,), (b,)) for a, b in dict.fromkeys(pairs)]
    numbers = script.field.operands(256**case.size - 1, word_bits, rng, rounds)
    pairs = [(a, b) for a in numbers for b in (rng.choice(numbers[1:]), a)]
    for start in range(len(pairs)):
        lanes = [pairs[(start + 2 * lane) % len(pairs)] for lane in range(script.lanes)]
        found.append((script.load, *zip(*lanes, strict=True)))
    return found


def _few(script, rng, rounds):
    f = script.field
    seeded = [rng.randrange(f.order) for _ in range(rounds)]
    squares = [f.leave(f.mul(a, a)) for a in map(f.enter, seeded)]
    return [0, 1, f.order - 1, *([f.non_square] if f.p > 2 else []), *seeded, *squares]


def _in_lanes(script, row, argument, rng):
    """The other lanes of bytes that are read get draws of their own."""
    if not isinstance(argument, list):
        return argument
    if "i" not in row.signature:
        return argument * script.lanes
    others = (rng.choice(row.draw(script.field, rng, a)) for a in script.elements[A][1:])
    return argument + [data for ((data,),) in others]


def _try(script, row, rng, second):
    """Calls a function on A and `second`. Its result may replace a copy of either."""
    letters = row.signature.lstrip("=")
    for others in row.draw(script.field, rng, script.elements[A][0]):
        operands = [A, second][: letters.count("a") + letters.count("x")]
        copies = {A: R, B: S} if "x" in letters else {}
        if "r" in letters and operands and rng.randrange(3):
            copies = {rng.choice(operands): R}
        for original, copy in copies.items():
            script.call("assign", copy, original)
        sources = {
            "r": iter([R]),
            "m": iter([rng.getrandbits(script.lanes)] if "m" in letters else ()),
            **dict.fromkeys("ax", (copies.get(each, each) for each in operands)),
            **dict.fromkeys("knipoK", (_in_lanes(script, row, x, rng) for x in others)),
        }
        arguments = [next(sources[letter]) for letter in letters]
        script.call(row.name, *arguments)
        for letter, argument in zip(letters, arguments, strict=True):
            if letter in "rx":
                script.check(argument)


def _walk(script, rng, invert):
    """Feeds results back in, which reaches forms that no load gives. Any arguments may alias."""
    functions = script.case.functions
    if names := [name for name in _WALK if name in functions]:
        script.call("assign", R, A)
        for name in rng.choices(names, k=4):
            r, *operands = rng.choices((A, B, R), k=len(script.rows[name].signature))
            script.call(name, r, *operands)
            script.check(r)
        if invert and "inv" in functions:
            script.call("inv", S, r)
            script.check(S)


def _wide(script, rng):
    """a² + a·b, and then either a few more terms or as many as the kernel allows."""
    most = script.case.kernel.wide_terms
    script.call("mul_wide", 0, A, B)
    script.call("sqr_wide", 1, A)
    if "opaque_wide" in script.rows:
        script.call("opaque_wide", 0)
    script.call("add_wide", 1, 0, 1)
    if "sub_wide" in script.case.functions and (name := rng.choice(["sub_wide", "add_t_wide", ""])):
        script.call(name, *rng.choice([(1, 0, 1), (1, 1, 0), (1, 1, 1)]))
        most //= 2
    if rng.getrandbits(1):
        for _ in range(most.bit_length() - 2):
            script.call("add_wide", 1, 1, 1)
    else:
        for _ in range(min(rng.choice([0, 0, 0, 2, 2, 39]), most - 2)):
            script.call("add_wide", 1, 1, 0)
    for name, wide in (("reduce", 1), ("low", 0)):
        if name in script.case.functions:
            script.call(name, R, wide)
            script.check(R)


def _magnitude(bound, *operands):
    return sum(factor * m for factor, m in zip(bound[1], (1, *operands), strict=False))


@lru_cache
def _recipes(add, sub):
    """Magnitude -> a lazy function and its operands' magnitudes. Sums fill limbs, so they lead."""
    recipes = {1: None}
    for name, bound in (("add_lazy", add), ("sub_lazy", sub)):
        known = []
        while known != sorted(recipes, reverse=True):
            known = sorted(recipes, reverse=True)
            for a, b in ((a, b) for a in known for b in known):
                if a <= bound[0][0] and b <= bound[0][1]:
                    recipes.setdefault(_magnitude(bound, a, b), (name, a, b))
    return recipes


def _lazy(script, rng):
    """Each function that states bounds, on operands of the greatest magnitudes that it accepts."""
    bounds, functions = script.case.kernel.bounds, script.case.functions
    recipes = _recipes(bounds["add"], bounds["sub"])
    registers = {(A, 1): A, (B, 1): B}

    def grown(operand, magnitude):
        if (operand, magnitude) not in registers:
            name, *parts = recipes[magnitude]
            sources = [grown(operand, part) for part in parts]
            registers[operand, magnitude] = SPARE + len(registers)
            script.call(name, registers[operand, magnitude], *sources)
        return registers[operand, magnitude]

    for operation, bound in bounds.items():
        name = f"{operation}_lazy" if f"{operation}_lazy" in functions else operation
        if name in functions:
            magnitudes = [max(m for m in recipes if m <= most) for most in bound[0]]
            operands = [grown(*each) for each in zip((A, B), magnitudes, strict=False)]
            if rng.getrandbits(1):
                aliased = rng.randrange(len(operands))
                script.call("assign", R, operands[aliased])
                operands[aliased] = R
            script.call(name, R, *operands, *([2**32 - 1] if operation == "mul_small" else []))
            if _magnitude(bound, *magnitudes) > 1:
                script.call("carry", R, R)
            script.check(R)


def _batches(script, rng):
    """In place and not, with zeros, and past 32 and 64 elements. The element after must be kept."""
    order = script.field.order
    numbers = [0, 1, order - 1, *(rng.randrange(order) for _ in range(61)), 0]
    for chosen in ([], [0], [2], numbers[:32], numbers):
        count = len(chosen)
        given, apart = range(count), range(count + 1, 2 * count + 1)
        for register, number in (*enumerate(chosen), (given.stop, 2), (apart.stop, 2)):
            script.load(register, number)
        for results in (apart, given):
            script.call("batch_inv", results, given, count)
            for register in (*results, results.stop):
                script.check(register)


# A function -> the drill that tries it and its companions on A and B.
_DRILLS = {"mul_wide": _wide, "add_lazy": _lazy}
