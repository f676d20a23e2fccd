"""The table of documented functions: how each is called, and what it must give.

A signature has a letter for each argument.

    r a x   an element that is written, read, or both. A script passes its register.
    R A     an array of elements that is written, or read. A script passes a range of registers.
    W w     an unreduced value that is written, or read. A script passes its register.
    k n     a number that is secret, or public.
    K       a secret number of 64 bits. A script passes its bytes, as for i.
    m       a secret mask. The meaning takes the lane's bit.
    i p     bytes that are read: secret, or public. A script passes a list of each lane's.
    o       bytes that are written. A script passes, and the meaning takes, how many a lane has.
    =       comes first, for a function that returns an integer. In a batch, that is a mask.

A meaning takes the reference field and one lane's inputs, and gives the outputs. Where several
elements are right, or the right one is slow to find, it gives a predicate.
"""

from collections.abc import Callable
from dataclasses import dataclass

# On which operands a function is tried: on every pair, on each first operand, or on a few.
PAIRS, FIRSTS, FEW = "pairs", "firsts", "few"


@dataclass(frozen=True)
class Function:
    name: str
    signature: str
    meaning: Callable
    tried_on: str | None = PAIRS  # None if it has a drill of its own in exercises.py.
    # (field, rng, the first operand) -> the lists of other arguments to try: k, n, i, p and o.
    draw: Callable = lambda f, rng, a: [()]
    when: Callable = lambda f: True  # The fields in which the name has this meaning.
    body: str = ""  # Its C, if it is no function of the kernel's. @ stands for the prefix.


def _odd(f):
    return f.p > 2


def _binary(f):
    return f.p == 2


def _to_bytes(f, size, a):
    if callable(a):
        return lambda data: (n := int.from_bytes(data, "little")) < f.order and a(f.enter(n))
    return f.leave(a).to_bytes(size, "little")


def _root(f, a):
    return lambda r: f.mul(r, r) == a


def _solve(f, a):
    image = f.add(a, f.least_of_trace_one) if f.trace(a) else a
    return lambda r: f.leave(r) % 2 == 0 and f.add(f.mul(r, r), r) == image


def _chain(f, a, b, steps):
    for _ in range(steps):
        a = f.mul(a, b)
        b = f.sub(f.mul(a, a), a)
    return b


def _factors(f, rng, a):
    return [(rng.choice([0, 1, 2, 3, 121666, f.p % 2**32, *[2**32 - 1] * 3, rng.getrandbits(32)]),)]


def _exponents(f, rng, a):
    whole = (
        [b"\xff" * f.size, rng.randbytes(f.size)] if f.degree > 1 < f.p - 1 and f.size < 100 else []
    )
    return [([e], len(e)) for e in (b"", b"\0\0", b"\1", b"\xff", rng.randbytes(9), *whole)]


def _words(f, rng, a):
    edges = (2**64 - 1, 2**63, f.p % 2**64, rng.getrandbits(64), f.leave(a) % 2**64)
    return [([k.to_bytes(8, "little")],) for k in edges]


def _encodings(f, rng, a):
    top = 256**f.size - 1
    numbers = (f.leave(a), f.order + f.leave(a), f.order + 256 ** rng.randrange(f.size), top)
    return [([min(n, top).to_bytes(f.size, "little")],) for n in numbers]


def _checked(f, data):
    number = int.from_bytes(data, "little")
    return (1, f.enter(number)) if number < f.order else (0, f.enter(0))


def _sign(f, a):
    number = f.leave(a)
    while f.p > 2 and number and number % f.p == 0:
        number //= f.p
    return number % f.p % 2


_CHAIN = """{
    @elt x = *$1, y = *$2;
    @opaque(&x);
    for (uint32_t i = 0; i < $3; i++) @mul(&x, &x, &y), @sqr(&y, &x), @sub(&y, &y, &x);
    *$0 = y;
  }"""

FUNCTIONS = (
    Function("from_bytes", "ri", lambda f, data: f.element(int.from_bytes(data, "little")), None),
    Function("to_bytes", "oa", _to_bytes, None),
    Function("add", "raa", lambda f, a, b: f.add(a, b)),
    Function("sub", "raa", lambda f, a, b: f.sub(a, b)),
    Function("neg", "ra", lambda f, a: f.neg(a)),
    Function("mul", "raa", lambda f, a, b: f.mul(a, b)),
    Function("sqr", "ra", lambda f, a: f.mul(a, a)),
    Function("inv", "ra", lambda f, a: f.inv0(a), FIRSTS),
    Function("inv_blinded", "raa", lambda f, a, b: f.inv0(a) if b else lambda r: True, FIRSTS),
    Function("select", "raam", lambda f, a, b, bit: b if bit else a),
    Function("cswap", "xxm", lambda f, a, b, bit: (b, a) if bit else (a, b)),
    Function("opaque", "x", lambda f, a: a, FIRSTS),
    Function("copy", "ra", lambda f, a: a, FIRSTS),
    Function("mul_small", "rak", lambda f, a, k: f.mul(a, f.small(k)), draw=_factors),
    # Unreduced values.
    Function("mul_wide", "Waa", lambda f, a, b: f.mul_wide(a, b), None),
    Function("sqr_wide", "Wa", lambda f, a: f.mul_wide(a, a), None),
    Function("add_wide", "Www", lambda f, u, v: f.add(u, v), None),
    Function("sub_wide", "Www", lambda f, u, v: f.sub(u, v), None),
    Function("add_t_wide", "Www", lambda f, u, v: f.add(u, f.mul(f.generator, v)), None),
    Function("opaque_wide", "w", lambda f, u: (), None),
    Function("reduce", "rw", lambda f, u: f.reduce(u), None),
    Function("low", "rw", lambda f, u: f.low(u), None),
    # Lazy carries.
    Function("add_lazy", "raa", lambda f, a, b: f.add(a, b), None),
    Function("sub_lazy", "raa", lambda f, a, b: f.sub(a, b), None),
    Function("carry", "ra", lambda f, a: a),
    # Binary and extension fields.
    Function(
        "frobenius",
        "ran",
        lambda f, a, k: f.frobenius(a, k),
        FIRSTS,
        lambda f, rng, a: [(k,) for k in f.frobenius_amounts],
    ),
    Function("sqrt", "ra", _root, FIRSTS, when=_binary),
    Function("trace", "ra", lambda f, a: f.trace(a), FIRSTS),
    Function("solve", "ra", _solve, FIRSTS),
    Function("add_t", "raa", lambda f, a, b: f.add(a, f.mul(f.generator, b))),
    Function("mul_base", "raa", lambda f, a, b: f.mul(a, f.constant_term(b))),
    Function(
        "from_coefficients",
        "ri",
        lambda f, data: f.from_coefficient_bytes(data),
        FIRSTS,
        lambda f, rng, a: [([f.coefficient_bytes(a, padding=b"\xff")],)],
    ),
    Function(
        "to_coefficients",
        "oa",
        lambda f, size, a: f.coefficient_bytes(a),
        FIRSTS,
        lambda f, rng, a: [(f.degree * f.coefficient_size,)],
    ),
    # Those that a header derives from the kernel's.
    Function(
        "pow", "rain", lambda f, a, e, n: f.power(a, int.from_bytes(e, "little")), FEW, _exponents
    ),
    Function("batch_inv", "RAn", lambda f, array, n: [f.inv0(a) for a in array], None),
    Function("legendre", "=a", lambda f, a: f.legendre(a), FEW, when=_odd),
    Function(
        "sqrt",
        "=ra",
        lambda f, a: (1, _root(f, a)) if f.legendre(a) >= 0 else (0, 0),
        FEW,
        when=_odd,
    ),
    Function("zero", "r", lambda f: f.enter(0), FEW),
    Function("one", "r", lambda f: f.enter(1), FEW),
    Function("set_u64", "rK", lambda f, k: f.small(int.from_bytes(k, "little")), FEW, _words),
    Function("is_zero", "=a", lambda f, a: int(f.leave(a) == 0)),
    Function("equal", "=aa", lambda f, a, b: int(f.leave(a) == f.leave(b))),
    Function("is_odd", "=a", _sign, FIRSTS),
    Function("cneg", "ram", lambda f, a, bit: f.neg(a) if bit else a),
    Function("from_bytes_checked", "=ri", _checked, FEW, _encodings),
    Function(
        "from_bytes_be", "ri", lambda f, x: f.element(int.from_bytes(x, "big")), FEW, _encodings
    ),
    Function(
        "to_bytes_be",
        "oa",
        lambda f, size, a: f.leave(a).to_bytes(size, "big"),
        FEW,
        lambda f, rng, a: [(f.size,)],
    ),
    Function("wipe", "x", lambda f, a: f.enter(0), FEW),
    Function("self_test", "=", lambda f: 1, None),
    # A modulus at run time.
    Function("setup", "=pn", lambda f, data, n: 1, None),
    Function("bytes", "=", lambda f: (f.size + 7) // 8 * 8, None),
    # The rig's own. `chain` has the compiler inline several calls on local variables.
    Function("assign", "ra", lambda f, a: a, None, body="*$0 = *$1;"),
    Function("hold", "ri", None, None, body="hold($0, sizeof *$0);"),
    Function("held", "oa", None, None, body="give($1, sizeof *$1);"),
    Function("chain", "raan", _chain, FIRSTS, lambda f, rng, a: [(3,)], body=_CHAIN),
)
