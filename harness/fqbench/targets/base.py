"""What the harness needs of a processor: build a unit, and run jobs on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fqbench.build.units import Unit
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqcore.machine import Machine
from fqcore.program import Program
from fqcore.records import Failure, Round


@dataclass(frozen=True)
class Start:
    """What fqb_unit_load takes."""

    inputs: bytes
    tape: bytes


@dataclass(frozen=True)
class Job:
    """`evaluate` runs each start for its own `rounds` and returns all their results.

    A counting target gives the cycles of each beside them. The other kinds are the host's: a timer
    samples the stream of starts, and `each` times one round of every start.
    """

    kind: str  # evaluate, each, tsc, rusage or gbench
    field: Field
    program: Program
    constants: bytes
    starts: Sequence[Start]
    result_bytes: int
    rounds: Sequence[int] = ()
    period: int = 0  # Rounds between restarts of a timed stream; 0 for none.
    first: int = 0  # The start of the first sample.
    time_limits: float = 1  # How many of them one step may take.

    @property
    def volume(self) -> int:
        """The bytes that go to a unit and come back."""
        return sum(len(x.inputs) + len(x.tape) + self.result_bytes for x in self.starts)


@dataclass(frozen=True)
class Outcome:
    """After a failure, `results` holds those of the starts before the fatal one."""

    results: Sequence[bytes] = ()
    failure: Failure | None = None
    sampled: Round | None = None
    rounds: int = 0  # A timer's `results` are those of this many rounds on start 0.
    waited: float = 0.0  # Seconds, for a quiet core.


class Target(ABC):
    name: str
    machine: Machine
    timer: str  # The default one: tsc, simulated or modelled.
    notes: tuple[str, ...] = ()  # What a reader must know of every count on it.
    inline = True  # Whether operations may be inlined into traces.
    one_program_per_unit = False
    oracle_operations = 2000  # About how many operations the rows that verify a cell add up to.

    def adapt(self, contestant: Contestant) -> Contestant | None:
        """The contestant with this target's toolchain, or None if it cannot be built here."""
        return contestant

    @abstractmethod
    def build(self, unit: Unit) -> Path:
        """Raises BuildFailure. Called from several threads."""

    @abstractmethod
    def run(self, unit: Unit, binary: Path, jobs: Sequence[Job]) -> Iterator[Outcome]:
        """One outcome for each job, whatever the unit does. Called from several threads."""
