"""A candidate kernel: what it offers, known before any code is written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fqgen.ir.functions import Module
from fqgen.request import FieldSpec, Machine


@dataclass(frozen=True)
class Kernel:
    """`emit(tag)` writes the declarations, all static. Public ones begin `fq_TAG_` or `FQ_TAG_`.

    Every kernel has `elt`, `FQ_TAG_BYTES`, `from_bytes`, `to_bytes`, `add`, `sub`, `neg`, `mul`,
    `sqr`, `inv`, `cswap(&a, &b, bit)`, `select(&r, &a, &b, bit)` (b if bit is 1) and `opaque(&a)`,
    a value barrier of no instructions. These take and give any valid element, in any order.
    `extras` lists the other functions. A batch kernel's bytes are `lanes` elements in a row.
    """

    name: str
    summary: str
    emit: Callable[[str], str] = field(repr=False, compare=False)
    extras: frozenset[str] = frozenset()
    variable_time: frozenset[str] = frozenset()  # The functions that are not constant-time.
    lanes: int = 1
    # Operation -> (accepts, gives), for lazy carries: with magnitudes up to `accepts`, the result
    # has gives[0] + gives[1]·first + gives[2]·second. A valid element has magnitude 1, and `carry`
    # restores that. The bounds are those of `OP_lazy` where `extras` has it, else of `OP`.
    bounds: Mapping[str, tuple[tuple[int, ...], tuple[int, ...]]] = field(
        default_factory=dict, hash=False
    )
    wide_terms: int = 0  # How many products a `wide` can sum.
    mul_size: int = 10  # Roughly the instructions of an inlined product.
    radix_bits: int = 0  # Elements are held as a·2^radix_bits.
    default: bool = True  # A likely winner, not one that is there for comparison.
    focus: frozenset[str] = frozenset()  # If any: it differs from a sibling only in these.
    run_time_modulus: bool = False  # It has `ctx` and `setup`, and functions take `&ctx` first.
    arrays: bool = False  # It has the functions of arrays/exports.py.
    # What `emit` prints for `machine`. Given the field, they have a header's derived functions too.
    modules: Callable[[FieldSpec | None], Sequence[Module]] = field(
        default=lambda _: (), repr=False, compare=False
    )
    machine: Machine = field(default=Machine("portable"), repr=False, compare=False)
