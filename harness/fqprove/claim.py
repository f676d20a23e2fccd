"""What is to be proved, and what was found. All of it is plain data."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

Meaning: TypeAlias = Literal[
    "add", "sub", "neg", "mul", "sqr", "mul_small", "carry", "select", "cswap", "trace"
]
Verdict: TypeAlias = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Field:
    """GF(2)[x]/(polynomial), or else GF(p) extended by each level in turn.

    A level is F[t]/(t^m + the sum of level[i]·t^i). The numbers of level[i], which is in the field
    F below, are its digits in base p.
    """

    p: int
    levels: tuple[tuple[int, ...], ...] = ()
    polynomial: int = 0

    @property
    def degree(self) -> int:
        """How many numbers an element has. In a binary field it has one, made of bits."""
        return math.prod(map(len, self.levels))

    @property
    def order(self) -> int:
        """How many values each of those has."""
        return 1 << self.polynomial.bit_length() - 1 if self.polynomial else self.p


@dataclass(frozen=True)
class Layout:
    """A number is the sum of limb[i]·2^weights[i], and holds x if it is x·factor in the field.

    Lanes lie side by side within a limb, and an element's numbers one after another.
    """

    size: int
    alignment: int
    limb_bytes: int
    weights: tuple[int, ...]
    factor: int = 1
    lanes: int = 1

    @property
    def limb_bits(self) -> int:
        return 8 * self.limb_bytes

    def offsets(self, number: int, lane: int) -> list[int]:
        count = len(self.weights)
        return [((number * count + i) * self.lanes + lane) * self.limb_bytes for i in range(count)]


@dataclass(frozen=True)
class Bound:
    """The most that each limb, and each number, of an element may be. None is no limit.

    At magnitude m, a limit L becomes m·L; or, if it is `strict`, less than m·(L + 1). In a binary
    field, `number` has the bits set that an element may have.
    """

    limb: int | None = None
    number: int | None = None
    strict: bool = True


# A sum, difference or product of two earlier steps; or the input, or the constant, of that number.
Step: TypeAlias = tuple[Literal["add", "sub", "mul", "input", "constant"], int, int]


@dataclass(frozen=True)
class Circuit:
    """A straight-line program in a prime field."""

    inputs: int
    steps: tuple[Step, ...]
    outputs: tuple[int, ...]  # Steps.


@dataclass(frozen=True)
class Function:
    """`symbol(context, r, a, b, scalar)`, less the arguments that its meaning has no use for.

    It takes operands up to the magnitudes `accepts`, and its result has the magnitude
    gives[0] + gives[1]·first + gives[2]·second.

    A trace is `symbol(context, pointers)`. They point to its outputs, its inputs, and a byte that
    says which of the `circuits` it computes.
    """

    symbol: str
    meaning: Meaning
    accepts: tuple[int, ...] = (1, 1)
    gives: tuple[int, ...] = (1,)
    most: int = 1  # Of its scalar: the factor of `mul_small`, or a bit for each lane.
    may_alias: bool = True
    circuits: tuple[Circuit, ...] = ()


@dataclass(frozen=True)
class Claim:
    """About a shared object, which has these beside `functions`:

        void *prove_setup(void);          gives the context
        size_t prove_size(void), prove_alignment(void);            of an element
        void prove_load(context, element, bytes), prove_store(context, bytes, element);

    `bytes` has each number of each lane in turn, in whole little-endian 64-bit words.
    """

    object: Path
    host: tuple[str, ...]  # The command that runs host.c, compiled for the object's processor.
    field: Field
    functions: tuple[Function, ...]  # One that the object lacks is passed over.
    lanes: int = 1
    limb_bits: tuple[int, ...] = ()  # From one limb's weight to the next. If none, `load` tells.
    bound: Bound | None = None  # If None, one is looked for that every function keeps.


@dataclass(frozen=True)
class Finding:
    function: Function
    verdict: Verdict
    constant_time: bool | None = None  # None if the code could not be followed to its end.
    seconds: float = 0.0  # Of processor time.
    reason: str = ""  # What stopped the proof, or the operands that refute it.
    leak: str = ""  # The first instruction whose branch or address depends on an operand.
    bound: str = ""
    libraries: tuple[Path, ...] = ()  # The other objects whose code it runs.
