"""The table of vector units."""

from dataclasses import dataclass

from fqcore.machine import Machine
from fqgen.ir.types import Word


@dataclass(frozen=True)
class Unit:
    """The prelude defines FQ_NAME where a build has it. `ifma` is a multiplier of 52 bits."""

    name: str
    title: str
    bits: int = 0
    registers: int = 16
    features: frozenset[str] = frozenset()
    ifma: bool = False

    def word(self, bits: int) -> Word:
        return Word(bits, self.bits // bits or 1)


SCALAR = Unit("portable", "scalar code")
# The best first.
UNITS = (
    Unit("avx512", "AVX-512 with IFMA", 512, 32, frozenset({"avx512ifma", "fma"}), ifma=True),
    Unit("avx2", "AVX2", 256, 16, frozenset({"avx2", "fma"})),
    Unit("neon", "NEON", 128, 32, frozenset({"asimd"})),
    SCALAR,
)


def units_of(machine: Machine) -> list[Unit]:
    return [unit for unit in UNITS if unit.features <= machine.features]


def registers_for(word: Word) -> int:
    """How many vectors like it a core holds. None, for a scalar."""
    return next((unit.registers for unit in UNITS if unit.bits == word.bits * word.lanes), 0)
