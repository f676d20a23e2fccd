"""The table of operations: the shape of each, where it makes sense, and what stands in for it.

What an operation computes is the oracle's to say, in a method of the same name.
docs/internals/harness.md walks through adding one.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

FIELD_KINDS = ("prime", "binary", "extension", "tower")  # In the order of runner/fqb.h.

Kind: TypeAlias = Literal[
    "element",
    "base",  # An element that lies in the prime field.
    "fixed",  # An element that was prepared as a factor.
    "wide",  # An unreduced product, or a sum of them. It lives within one straight run of lines.
]
# A plain integer after the operands.
Number: TypeAlias = Literal[
    "factor",  # Below 2^32.
    "power",  # Of the Frobenius map, so it counts modulo the field's degree.
    "bit",
]
# Roughly what the code does. It decides what is inlined, reordered and tried on few operands.
Work: TypeAlias = Literal[
    "move",
    "sum",
    "carry",  # As short as a sum, but it may multiply.
    "short",  # Well below a product.
    "product",
    "long",  # Many products.
]


@dataclass(frozen=True)
class StandIn:
    """How the harness computes an operation that a variant lacks."""

    told: str  # In a report: "the harness supplies sqr as a product".
    operation: str = ""  # With none it is a loop, which the trace compiler writes for the field.
    operands: tuple[Literal["a", "b", "0", "t·b"], ...] = ()


@dataclass(frozen=True)
class Operation:
    """An adapter may leave any out. A trace that needs one with no stand-in is then unsupported."""

    name: str
    title: str
    operands: tuple[Kind, ...]  # One or two.
    work: Work
    _: KW_ONLY
    result: Kind | None = "element"  # None if it changes its operands in place.
    number: Number | None = None
    fields: tuple[str, ...] = FIELD_KINDS
    # How a trace asks for it: by its name, or by + - * / ^ =. Otherwise the compiler brings it in.
    written: Literal["function", "operator"] | None = "function"
    letter: Literal["I", "M", "S", "C", "A", ""] = ""  # In an operation count.
    stand_in: StandIn | None = None
    reduced: str = ""  # What takes its place in a variant that reduces every product at once.
    performed_by: str = ""  # Another operation's member, if it has none of its own.
    rational: bool = True  # False if it reads an element's bits, so that operands fare unalike.

    @property
    def member(self) -> str:
        """An adapter's function for it, less the `fqb_`."""
        return self.performed_by or self.name

    @property
    def writes_wide(self) -> bool:
        return self.result == "wide"

    @property
    def reads_wide(self) -> bool:
        return "wide" in self.operands


_ONE: tuple[Kind, ...] = ("element",)
_TWO: tuple[Kind, ...] = ("element", "element")
_BINARY = ("binary",)
_ODD = ("prime", "extension", "tower")

_TABLE = (
    Operation("copy", "Copy", _ONE, "move", written="operator"),
    Operation("add", "Addition", _TWO, "sum", written="operator", letter="A"),
    Operation("sub", "Subtraction", _TWO, "sum", written="operator", letter="A"),
    Operation("mul", "Multiplication", _TWO, "product", written="operator", letter="M"),
    Operation("neg", "Negation", _ONE, "sum", written="operator", letter="A",
              stand_in=StandIn("0 - a", "sub", ("0", "a"))),
    Operation("sqr", "Squaring", _ONE, "product", written="operator", letter="S",
              stand_in=StandIn("a product", "mul", ("a", "a"))),
    Operation("inv", "Inversion", _ONE, "long", written="operator", letter="I",
              stand_in=StandIn("Fermat's power")),
    Operation("inv0", "Inversion, with 0 for 0", _ONE, "long", letter="I", performed_by="inv"),

    Operation("mul_small", "Product by a small integer", _ONE, "short", number="factor",
              written=None),
    Operation("mul_fixed", "Product by a prepared factor", ("element", "fixed"), "product",
              written=None),
    Operation("mul_base", "Product by an element of the prime field", ("element", "base"),
              "product", letter="C", stand_in=StandIn("a full product", "mul", ("a", "b"))),
    Operation("add_t", "a + t·b", _TWO, "sum", fields=("extension",), letter="A",
              stand_in=StandIn("a product by t and a sum", "add", ("a", "t·b"))),
    Operation("cswap", "Conditional swap", _TWO, "move", result=None, number="bit", written=None),
    Operation("carry", "Carrying down to magnitude 1", _ONE, "carry", written=None),

    Operation("frobenius", "Frobenius map", _ONE, "product", number="power",
              stand_in=StandIn("a power")),
    Operation("sqrt", "Square root", _ONE, "long", fields=_BINARY, stand_in=StandIn("a power")),
    Operation("trace", "Trace to GF(2)", _ONE, "long", fields=_BINARY, rational=False,
              stand_in=StandIn("squarings and sums")),
    Operation("solve", "Root of x² + x = a", _ONE, "long", fields=_BINARY, rational=False),

    Operation("mul_wide", "Unreduced product", _TWO, "product", result="wide", letter="M",
              reduced="mul"),
    Operation("sqr_wide", "Unreduced square", _ONE, "product", result="wide", letter="S",
              reduced="sqr", stand_in=StandIn("a product", "mul_wide", ("a", "a"))),
    Operation("add_wide", "Unreduced sum", ("wide", "wide"), "sum", result="wide", letter="A",
              reduced="add"),
    Operation("sub_wide", "Unreduced difference", ("wide", "wide"), "sum", result="wide",
              letter="A", reduced="sub"),
    Operation("add_t_wide", "u + t·v, unreduced", ("wide", "wide"), "sum", result="wide",
              fields=("extension",), letter="A", reduced="add_t"),
    Operation("scale_wide", "Unreduced product by a constant", ("wide", "element"), "sum",
              result="wide", fields=_ODD, written="operator", letter="C", reduced="mul",
              performed_by="add_wide"),
    Operation("reduce", "Reduction", ("wide",), "product", reduced="copy"),
    Operation("low", "Low half", ("wide",), "short", fields=_BINARY, rational=False),
)  # fmt: skip

OPERATIONS = {each.name: each for each in _TABLE}
# Those for which an adapter can have a function.
MEMBERS = {name: each for name, each in OPERATIONS.items() if not each.performed_by}


def members_that_do(*work: Work) -> frozenset[str]:
    return frozenset(name for name, each in MEMBERS.items() if each.work in work)
