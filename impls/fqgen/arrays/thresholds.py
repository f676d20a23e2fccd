"""The sizes from which each method takes over. They are macros, so a build can change them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from fqgen.arrays.routines import Condition, at_least, greatest, least
from fqgen.ir.builder import Builder
from fqgen.ir.values import Value

NEVER = 1 << 31
AT_SIZE = 0  # In a trial: from the size of the task, so at its top level alone.
_TRIAL = "arrays-from-"


@dataclass(frozen=True)
class Threshold:
    """A method is right from the size `least` on, whatever its macro says."""

    task: str
    method: str
    least: int = 1


# Within a task, the later method is preferred. That is the order in which to tune them.
THRESHOLDS = {
    "karatsuba": Threshold("polymul", "Karatsuba", 2),
    "toom": Threshold("polymul", "Toom-Cook", 5),
    "kronecker": Threshold("polymul", "Kronecker's substitution"),
    "primes": Threshold("polymul", "NTTs modulo several primes"),
    "transform": Threshold("polymul", "the field's own NTT"),
    "winograd": Threshold("matmul", "Winograd's inner products", 2),
    "residues": Threshold("matmul", "products modulo several primes"),
    "flattened": Threshold("matmul", "one product over the prime field"),
    "strassen": Threshold("matmul", "Strassen", 2),
}


def macro(name: str, prefix: str = "") -> str:
    return f"{prefix}{name.upper()}_FROM"


def trial_name(thresholds: Mapping[str, int]) -> str:
    """That of the variant which has these, and uses no other method."""
    sizes = (thresholds.get(name, NEVER) for name in THRESHOLDS)
    return _TRIAL + ".".join("x" if size == NEVER else str(size) for size in sizes)


def trial_thresholds(name: str) -> dict[str, int] | None:
    sizes = name.removeprefix(_TRIAL).split(".") if name.startswith(_TRIAL) else []
    if len(sizes) != len(THRESHOLDS) or not all(re.fullmatch(r"x|[0-9]{1,9}", n) for n in sizes):
        return None
    return {k: NEVER if n == "x" else int(n) for k, n in zip(THRESHOLDS, sizes, strict=True)}


@dataclass(frozen=True)
class Thresholds:
    """`used` collects the macros that the code reads, with their values."""

    values: Mapping[str, int]
    prefix: str = ""
    used: dict[str, int] = field(default_factory=dict)

    def reached(self, name: str) -> Condition:
        """Whether every size has."""
        self.used[macro(name, self.prefix)] = self.values[name]

        def condition(code: Builder, *sizes: Value) -> Value:
            start = greatest(code, code.setting(macro(name, self.prefix)), THRESHOLDS[name].least)
            return at_least(code, least(code, *sizes), start)

        return condition
