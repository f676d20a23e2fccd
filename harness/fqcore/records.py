"""The records of a results file, and the figures they give. See docs/reference/results.md."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

FORMAT = "fqbench-results"
VERSION = 1

Status: TypeAlias = Literal[
    "ok", "disturbed", "unsupported", "wrong", "crashed", "timeout", "build-failed"
]
FAILED = ("wrong", "crashed", "timeout", "build-failed")
ONLY_CALLED = "its operations can only be called, not inlined"  # A cell's note.
SUPPLIED = "the harness supplies"  # How one begins if the variant lacks an operation.


@dataclass(frozen=True)
class MachineInfo:
    cpu: str  # With family and model: figures of different `cpu` are never pooled.
    arch: str = ""
    features: tuple[str, ...] = ()
    system: str = ""
    ticks_per_second: float = 0.0
    image: str = ""  # The container image, if any.
    warnings: tuple[str, ...] = ()  # What may spoil timing here.
    core: str = ""  # The kind of core, on a processor that has several.
    caches: tuple[int, ...] = ()  # The bytes of each level of data cache, from the first.


@dataclass(frozen=True)
class CompilerInfo:
    description: str
    flags: tuple[str, ...] = ()
    label: str = ""


@dataclass(frozen=True)
class LibraryInfo:
    adapter: str
    title: str
    build: str = ""
    version: str = ""
    handicaps: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # File name and content hash of each binary.
    own: bool = False  # The user's adapter, not one that fqbench ships.


@dataclass(frozen=True)
class Term:
    """What a name stands for, so that a report can say it without the adapters and data sets."""

    kind: str  # field, trace or adapter
    name: str
    text: str


@dataclass(frozen=True)
class Published:
    """Somebody else's figure, from another machine."""

    source: str
    machine: str
    library: str
    field: str
    trace: str
    value: float
    unit: str
    target: str = "host"


@dataclass(frozen=True)
class Header:
    machine: MachineInfo
    suite: str = ""
    started: str = ""  # ISO 8601, UTC.
    seed: int = 0
    fqbench: str = ""
    commit: str = ""
    command: tuple[str, ...] = ()
    compilers: tuple[CompilerInfo, ...] = ()
    libraries: tuple[LibraryInfo, ...] = ()
    published: tuple[Published, ...] = ()
    shard: tuple[int, ...] = ()  # (I, N) for one part of a suite.
    floor_limit: float = 0.0  # A canary floor above this is known to be false on this CPU.
    known_floor: float = 0.0  # The floor that earlier runs found on this CPU model.
    known_traffic: float = 0.0  # Likewise, the traffic loop's cycles on a core at full speed.
    plan: str = ""  # A hash of what the whole run is to measure, the same in all its shards.
    traffic_tolerance: float = 0.15  # How far over its floor the traffic loop may read.
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Floors:
    """In cycles, on a quiet core at full speed; 0 if unknown."""

    canary: float = 0.0  # A turn.
    traffic: float = 0.0


@dataclass(frozen=True)
class Cell:
    """One figure's identity and description."""

    field: str  # As the user spelt it.
    field_key: str  # Canonical.
    trace: str
    trace_key: str  # The hash of its computation.
    mode: Literal["latency", "throughput"]
    impl: str  # adapter/variant
    build: str = ""
    target: str = "host"
    timer: str = "tsc"  # tsc, rusage or gbench; on a small target, simulated or modelled.
    field_kind: str = "prime"
    bits: int = 0  # Of the field's order.
    degree: int = 1
    category: str = "operation"  # operation, workload, mix, formula or array.
    # The I, M, S, C and A of one run.
    counts: Mapping[str, float] = dataclasses.field(default_factory=dict, hash=False)
    constant_time: bool = False
    lanes: int = 1
    form: str = ""  # inline, called or whole; for an array task, routine or loop.
    notes: tuple[str, ...] = ()  # What a reader must know: stand-ins, restarts, untimed recoding.
    repeat: str = ""  # The command that measures it again.
    size: int = 0  # The N of an array task, whose `trace` is like dot:1024.
    routine: str = ""  # What the library's own routine for an array task is called.
    footprint: int = 0  # The bytes of an array task's operands and result.

    @property
    def adapter(self) -> str:
        return self.impl.partition("/")[0]

    @property
    def contestant(self) -> str:
        """`ntl/ZZ_p`, or `ntl@pr/ZZ_p` for a labelled build."""
        return self.impl.replace("/", f"@{self.build}/", 1) if self.build else self.impl

    @property
    def key(self) -> tuple[str, ...]:
        what = (self.target, self.field_key, self.trace_key, self.mode)
        return (*what, self.impl, self.build, self.timer)


@dataclass(frozen=True)
class Code:
    """Hashes of what was compiled into a cell."""

    digest: str  # Of everything. Samples are pooled only if this is equal.
    kernel: str  # Of the variant's own text, which a field's cells share.
    sources: tuple[str, ...] = ()  # Name and hash of each file or setting that the unit took.


@dataclass(frozen=True)
class Failure:
    """Why a cell has no figure. It outweighs any samples."""

    status: Status
    message: str
    reproduce: str = ""  # For a wrong answer, a command that shows it.


@dataclass(frozen=True)
class Round:
    """What one process measured of one cell. Times are in ticks; on a small target, in cycles.

    A sample is `runs` runs of the trace, timed in `slices` consecutive entries of `ticks`.
    `clock` and `canary` are read before the first entry and after each, so they are one longer.
    """

    runs: int
    ticks: tuple[float, ...]
    slices: int = 1
    overhead: float = 0.0  # Of one sample that runs nothing, all its slices together.
    clock: tuple[float, ...] = ()  # Each for CLOCK_CYCLES core cycles.
    canary: tuple[float, ...] = ()  # Each for CANARY_TURNS turns.
    # docs/reference/results.md lists them.
    extras: Mapping[str, float] = field(default_factory=dict, hash=False)
    traffic: float = 0.0  # Cycles of a loop of loads and stores: the median beside quiet canaries.


CLOCK_CYCLES = 24_000
CANARY_TURNS = 2_000


@dataclass(frozen=True)
class Leak:
    """The outcome of a fixed-against-random timing test."""

    field: str
    trace: str
    impl: str
    build: str
    t: float  # Welch's statistic, the largest in size of those tried.
    samples: int
    leaks: bool
    field_key: str = ""


@dataclass(frozen=True)
class Proof:
    """The verdict on one operation's machine code, in one object file."""

    impl: str
    build: str
    field: str
    field_key: str
    operation: str = ""
    verdict: Literal["proved", "refuted", "unknown"] = "unknown"
    constant_time: Literal["true", "false", "unknown"] = "unknown"
    claims_constant_time: bool = False
    seconds: float = 0.0
    bound: str = ""
    reason: str = ""  # What stopped the proof, or the operands that refute it.
    leak: str = ""  # The instruction whose branch or address depends on an operand.
    compiler: str = ""
    flags: str = ""
    sha256: str = ""
    libraries: str = ""  # NAME:SHA256 of each other object whose code it runs.
    file: str = ""  # The object, in the cache.

    @property
    def contestant(self) -> str:
        return self.impl.replace("/", f"@{self.build}/", 1) if self.build else self.impl

    @property
    def breaks_claim(self) -> bool:
        return self.claims_constant_time and self.constant_time == "false"

    @property
    def passes(self) -> bool:
        return self.verdict == "proved" and not self.breaks_claim


@dataclass
class Recording:
    """A results file as written. `rounds`, `failures` and `codes` go by position in `cells`."""

    header: Header
    cells: list[Cell] = field(default_factory=list)
    rounds: dict[int, list[Round]] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)
    leaks: list[Leak] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    codes: dict[int, Code] = field(default_factory=dict)
    finished: bool = False  # The run that `header.plan` stands for came to its end.
    proofs: list[Proof] = field(default_factory=list)


@dataclass(frozen=True)
class Figure:
    """For one run of the trace on one element.

    A disturbed cell's figure is only an upper bound: `cycles_hi` is `cycles`, `cycles_lo` is 0.
    """

    cycles: float
    cycles_lo: float  # A 95% interval across processes; on a small target, the range over the data.
    cycles_hi: float
    ticks: float | None
    ns: float | None
    processes: tuple[float, ...]  # Each process's own figure, in cycles.
    samples: int
    extras: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Measurement:
    cell: Cell
    status: Status
    figure: Figure | None = None  # For ok and disturbed only.
    message: str = ""
    reproduce: str = ""


@dataclass(frozen=True)
class Results:
    """A results file with its figures derived."""

    header: Header
    measurements: tuple[Measurement, ...]
    unmeasured: tuple[Cell, ...] = ()  # Planned, but the run ended before them.
    floor: float | None = None  # The canary's, in cycles a turn; None if it showed none.
    warnings: tuple[str, ...] = ()  # A cut-off last line, for one.
    path: str = ""
    leaks: tuple[Leak, ...] = ()
    traffic: float = 0.0  # The traffic loop's floor, in cycles; 0 if it showed none.
    proofs: tuple[Proof, ...] = ()
    subject: str = ""  # Whom its reports are to be about, if the reader has chosen.
