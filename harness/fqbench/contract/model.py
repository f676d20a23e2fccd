"""What the harness knows of a contestant. docs/reference/adapters.md has the contract behind it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

ARRAYS = "arrays"  # In a handicap, in place of a variant: the array tasks of them all.


@dataclass(frozen=True)
class Bound:
    """Every value has a magnitude; `load` and `carry` give 1.

    An operation takes operands up to `accepts`, and its result has the magnitude
    gives[0] + gives[1]·first + gives[2]·second. One without a Bound accepts 1 and gives 1.
    """

    accepts: tuple[int, ...]
    gives: tuple[int, ...] = (1,)


@dataclass(frozen=True)
class Representation:
    """What a proof is told of an element of magnitude 1. The prover looks for what is left out."""

    limb_bits: tuple[int, ...] = ()  # From one limb's weight to the next, over and over.
    limb_max: int | None = None
    value_max: int | None = None  # In a binary field: the bits that may be set.
    strict: bool = True  # Magnitude m is below m·(max + 1). Otherwise it is at most m·max.
    unbounded: bool = False  # Any limbs are valid, so no bound is looked for.
    any_small: bool = False  # `mul_small` takes any 32 bits, though p be less.


@dataclass(frozen=True)
class NarrowHandicap:
    """It slows only one variant, in the fields that lie within all the ranges."""

    text: str
    variant: str  # Or ARRAYS.
    members: frozenset[str] = frozenset()  # If any, it slows only these members or array tasks.
    ranges: tuple[tuple[str, int, int | None], ...] = ()  # A measure, its least and its most.


@dataclass(frozen=True)
class Routine:
    """A library's own way to do some array tasks. docs/reference/arrays.md has the contract."""

    tasks: frozenset[str]
    # Compiled in place of the variant's source. A function is called only when a task needs it.
    source: str | Callable[[], str] = field(repr=False)
    calls: str = ""  # What reports name.
    transform: str = ""  # How a transform's order or form differs from the natural one.
    own_root: bool = False
    constant_time: bool = False
    min_size: int = 1
    max_size: int | None = None
    flags: tuple[str, ...] = ()  # After the variant's.

    def takes(self, task: str, size: int) -> bool:
        return task in self.tasks and self.min_size <= size <= (self.max_size or size)


@dataclass(frozen=True)
class Variant:
    """One way to compute in one field. Equal `source` text is compiled once for many fields."""

    name: str
    source: str = field(repr=False)  # Defines the fqb_ members, usually by an #include.
    operations: frozenset[str]  # The optional members that it defines, without `fqb_`.
    summary: str = ""
    language: Literal["c", "c++", "rust"] = "c"
    constant_time: frozenset[str] = frozenset()  # The operations that are.
    lanes: int = 1
    bounds: Mapping[str, Bound] = field(default_factory=dict, hash=False)
    wide_terms: int = 0  # How many products an fqb_wide can sum.
    mul_size: int = 10  # Roughly the instructions that an inlined product adds at its call site.
    called: bool = False  # Its arithmetic can only be called, not inlined.
    default: bool = True  # If not, it runs only when it or its adapter is asked for by name.
    focus: frozenset[str] = frozenset()  # If any: it differs from a sibling only in these.
    workload: str | None = None  # The shipped trace that it computes whole, with no operations.
    radix_bits: int = 0  # If elements are held as a·2^radix_bits, as in Montgomery form.
    flags: tuple[str, ...] = ()
    handicaps: tuple[NarrowHandicap, ...] = ()  # Those of its library that hold in this field.
    routines: tuple[Routine, ...] = ()  # The first that takes a task and its size does it.
    in_place: bool = False  # Its workload's rounds feed each other, through `step`.
    power: int = 1  # Of the reduced pairing, in what its workload returns.
    order: tuple[int, ...] = ()  # The power of w at each Fp2 coefficient, if not the trace's.
    flat: bool = False  # Its field is a tower, which it gets as one extension. The roster sets it.
    representation: Representation = Representation()
    fused: str = ""  # The digest of the trace that its fqb_fused computes. The roster sets it.

    @property
    def arrays_only(self) -> bool:
        return bool(self.routines) and not self.operations and not self.workload


@dataclass(frozen=True)
class Toolchain:
    cc: str
    cxx: str
    flags: tuple[str, ...]
    description: str  # The first line of --version.
    label: str = ""  # Tells it from the others, when a run has several.


@dataclass(frozen=True)
class Library:
    """An adapter, resolved against one installed build of what it wraps."""

    adapter: str
    title: str  # As reports print it: "NTL".
    folder: Path
    build: str = ""  # The label of `--lib NAME@LABEL=DIR`.
    version: str = ""
    handicaps: tuple[str, ...] = ()
    compile_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()  # Compiled and linked into each unit.
    files: tuple[Path, ...] = ()  # The binaries that it links; their content keys the cache.
    narrow_handicaps: tuple[NarrowHandicap, ...] = ()
    summary: str = ""
    own: bool = False  # The user's adapter, not a shipped one.

    @property
    def narrow_handicaps_told(self) -> list[str]:
        """Each once, with the work that it slows."""
        work: dict[str, dict[str, None]] = {}
        everywhere = {(x.text, x.variant) for x in self.narrow_handicaps if not x.ranges}
        for each in self.narrow_handicaps:
            fields = " in some fields" * ((each.text, each.variant) not in everywhere)
            work.setdefault(each.text, {})[each.variant + fields] = None
        return [f"{text} (slows only {', '.join(names)})" for text, names in work.items()]


@dataclass(frozen=True)
class Contestant:
    library: Library
    variant: Variant
    toolchain: Toolchain

    @property
    def impl(self) -> str:
        return f"{self.library.adapter}/{self.variant.name}"

    @property
    def build(self) -> str:
        return ",".join(filter(None, (self.library.build, self.toolchain.label)))

    @property
    def name(self) -> str:
        """`ntl/ZZ_p`, or `ntl@pr/ZZ_p` for a labelled build."""
        return self.impl.replace("/", f"@{self.build}/", 1) if self.build else self.impl
