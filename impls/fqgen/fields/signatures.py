"""The functions that a field can have: their parameters, and what each promises."""

from dataclasses import dataclass

from fqgen.ir.functions import Linkage


@dataclass(frozen=True)
class Signature:
    """A parameter is NAME:KIND, or a name that is also its kind: see Layout.parameters."""

    parameters: str
    doc: str
    linkage: Linkage = "inline"
    public: bool = True


_UNARY, _BINARY = "r a", "r a b:a"

SIGNATURES = {
    "zero": Signature("r", "r = 0"),
    "one": Signature("r", "r = 1"),
    "set_u64": Signature("r k:u64", "r = k, for any k", "static"),
    "from_bytes": Signature("r bytes", "Reads an integer, and reduces it.", "called"),
    "to_bytes": Signature("bytes:out_bytes a", "Writes the canonical integer.", "called"),
    "from_bytes_checked": Signature("r bytes", "1, or 0 with r = 0 for p or more.", "static"),
    "from_bytes_be": Signature("r bytes", "Big-endian from_bytes.", "static"),
    "to_bytes_be": Signature("bytes:out_bytes a", "Big-endian to_bytes.", "static"),
    "from_coefficients": Signature(
        "r bytes", "Reads each coefficient from whole 64-bit words, the constant first.", "static"
    ),
    "to_coefficients": Signature(
        "bytes:out_bytes a", "The converse of from_coefficients.", "static"
    ),
    "copy": Signature(_UNARY, "r = a"),
    "add": Signature(_BINARY, "r = a + b"),
    "sub": Signature(_BINARY, "r = a - b"),
    "neg": Signature(_UNARY, "r = -a"),
    "mul": Signature(_BINARY, "r = a*b"),
    "sqr": Signature(_UNARY, "r = a*a"),
    "mul_small": Signature("r a k", "r = a*k, for any k"),
    "mul_base": Signature(_BINARY, "r = a*b, where only the part of b in GF(p) is read"),
    "add_t": Signature(_BINARY, "r = a + t*b, where t generates the top level"),
    "inv": Signature(_UNARY, "r = 1/a, and 0 for 0", "called"),
    "inv_blinded": Signature(
        "r a blind:a", "r = 1/a, in a time that depends on a*blind, for a nonzero blind", "called"
    ),
    "batch_inv": Signature(
        "r:out_elements a:elements count",
        "r[i] = 1/a[i], and 0 for 0, with one inversion. The arrays are disjoint or the same; "
        "if the same, it takes one inversion for every 32.",
        "called",
    ),
    "pow": Signature(
        "r a e:bytes count",
        "r = a^e, for `count` bytes of e. 0^0 is 1. The time depends on `count`, not on e.",
        "called",
    ),
    "sqrt": Signature(_UNARY, "r*r = a", "called"),
    "legendre": Signature("a", "1 for a nonzero square, -1 for a non-square, 0 for 0.", "called"),
    "frobenius": Signature("r a k:power", "r = a^(p^k). The time depends on k."),
    "trace": Signature(_UNARY, "r = Tr(a), which is 0 or 1", "static"),
    "solve": Signature(_UNARY, "r*r + r = a, if a has trace 0. r has no constant term.", "called"),
    "is_zero": Signature("a", "1 if a is 0, else 0.", "static"),
    "equal": Signature("a b:a", "1 if a is b, else 0.", "static"),
    "is_odd": Signature("a", "The low bit of the canonical integer.", "static"),
    "cneg": Signature("r a bit", "r = a if bit is 0, and -a if it is 1"),
    "select": Signature("r a b:a bit", "r = a if bit is 0, and b if it is 1"),
    "cswap": Signature("a:both b:both bit", "Exchanges a and b if bit is 1, and not if it is 0."),
    "wipe": Signature("a:both", "Overwrites a with 0, even if it is never read again.", "static"),
    "self_test": Signature("", "1 if the arithmetic gives its known answers, else 0.", "static"),
    "opaque": Signature(
        "a:both", "No instructions, but the compiler must compute a, and forgets it."
    ),
    "add_lazy": Signature(_BINARY, "r = a + b"),
    "sub_lazy": Signature(_BINARY, "r = a - b"),
    "carry": Signature(_UNARY, "r = a"),
    "mul_wide": Signature("r:out_wide a b:a", "r = a*b, unreduced"),
    "sqr_wide": Signature("r:out_wide a", "r = a*a, unreduced"),
    "add_wide": Signature("r:out_wide a:wide b:wide", "r = a + b, unreduced"),
    "sub_wide": Signature("r:out_wide a:wide b:wide", "r = a - b, unreduced"),
    "add_t_wide": Signature("r:out_wide a:wide b:wide", "r = a + t*b, unreduced"),
    "reduce": Signature("r a:wide", "r = a, reduced"),
    "low": Signature("r a:wide", "r = the low bits of a, as many as an element has"),
    "opaque_wide": Signature("a:both_wide", "The same as opaque."),
    "within": Signature(
        "a magnitude:power", "Whether a keeps the invariant, times so much.", "static", False
    ),
    "product": Signature(_BINARY, "mul, where it is not worth a copy of its own", "called", False),
    "square": Signature(_UNARY, "sqr, where it is not worth a copy of its own", "called", False),
    "constant_term": Signature(_BINARY, "Sets only that coefficient of a*b.", public=False),
    "from_integer": Signature(
        "r words", "Any integer of as many bytes as an element has.", "called", False
    ),
    "to_integer": Signature("words:out_words a", "The canonical integer.", "called", False),
    "absorb": Signature("r words", "Holds a number of as many bytes as p has.", "static", False),
    "from_words": Signature("r words", "The converse of to_words.", "static", False),
    "to_words": Signature(
        "words:out_words a", "The number that a holds, fully reduced.", "static", False
    ),
}

BASIC = frozenset(
    {"from_bytes", "to_bytes", "add", "sub", "neg", "mul", "sqr", "select", "cswap", "opaque"}
)
LAZY = frozenset({"add_lazy", "sub_lazy", "carry"})
WIDE = frozenset({"mul_wide", "sqr_wide", "add_wide", "reduce", "opaque_wide"})
FOR_HARNESS = frozenset({"opaque_wide"})  # An exported header goes without.
PRODUCTS = frozenset({"mul", "sqr", "mul_wide", "sqr_wide", "reduce"})
