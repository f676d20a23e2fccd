"""A kernel under test, and which of its functions are tried."""

import re
from dataclasses import dataclass, replace

from fqgen import catalog
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine, Prime
from support.kernels.builds import X86
from support.kernels.functions import FUNCTIONS
from support.kernels.reference import reference

_ALWAYS = frozenset({"add", "sub", "neg", "mul", "sqr", "inv", "select", "cswap", "opaque"})
SMALL_API = frozenset(
    {"zero", "one", "set_u64", "is_zero", "equal", "is_odd", "cneg", "wipe", "self_test"}
    | {"from_bytes_checked", "from_bytes_be", "to_bytes_be"}
)
_INVERSIONS = ("inv", "inv_blinded")
_SATURATED = re.compile(
    r"(montgomery(?:-redundant|-prescaled)?|barrett|pseudo-mersenne(?:-lazy)?|solinas)(?:-|$)"
)


@dataclass(frozen=True)
class Case:
    field: FieldSpec
    kernel: Kernel
    machine: Machine
    functions: frozenset[str]  # Besides those that load and store.
    shipped: bool = False  # It is as `gen` writes it, whichever functions are tried.

    def __str__(self):
        return f"{self.kernel.name} on {self.machine.word_bits}-bit words in {self.field}"

    def only(self, *names):
        return replace(self, functions=self.functions & set(names))

    def without(self, *names):
        return replace(self, functions=self.functions - set(names))

    def as_shipped(self):
        return replace(self, shipped=True)

    def own(self):
        """Without the derived functions, which are the same over any kernel."""
        return self.without(*self.derived)

    def arithmetic(self):
        """Nor the inversions, which take the longest to compile."""
        return self.own().without(*_INVERSIONS)

    def focused(self):
        """Only what sets it apart from a sibling, if it has one."""
        focus = self.kernel.focus
        return self.only(*focus, *(_INVERSIONS if "inv" in focus else ())) if focus else self

    @property
    def reference(self):
        return reference(self.field)

    @property
    def derived(self):
        if self.kernel.run_time_modulus:
            return frozenset()
        if self.kernel.lanes > 1:
            return SMALL_API
        return SMALL_API | {"pow", "batch_inv", *(("sqrt", "legendre") * (self.reference.p > 2))}

    @property
    def exported(self):
        """Whether it is tried as a header, and not as the harness has it."""
        return self.shipped or bool(self.functions & self.derived)

    @property
    def rows(self):
        """Name -> its row of the table, for all that a script may call."""
        names = {*self.functions, "from_bytes", "to_bytes", "assign"}
        names -= {"opaque_wide"} if self.exported else set()
        names |= {"setup", "bytes"} if self.kernel.run_time_modulus else set()
        names |= {"hold", "held"} if self.representation else set()
        return {f.name: f for f in FUNCTIONS if f.name in names and f.when(self.reference)}

    @property
    def size(self):
        """The bytes of one lane."""
        size = self.reference.size
        return (size + 7) // 8 * 8 if self.kernel.run_time_modulus else size

    @property
    def macros(self):
        macros = {} if self.kernel.run_time_modulus else {"BYTES": self.size}
        if self.kernel.lanes > 1:
            macros["LANES"] = self.kernel.lanes
        if "to_coefficients" in self.functions:
            macros["COEFFICIENT_BYTES"] = self.reference.degree * self.reference.coefficient_size
        return macros

    @property
    def representation(self):
        """Its name, if the kernel holds a prime field's element as saturated words."""
        match = isinstance(self.field, Prime) and _SATURATED.match(self.kernel.name)
        return match[1] if match else None

    @property
    def words(self):
        return -(-self.field.p.bit_length() // self.machine.word_bits)

    @property
    def held_size(self):
        return self.words * self.machine.word_bits // 8

    @property
    def limit(self):
        """The most that the words of a valid element hold, by docs/reference/generator.md."""
        p, bits = self.field.p, self.field.p.bit_length()
        unrolled, spare = bits <= 576 and self.words <= 32, bits % self.machine.word_bits
        return {
            "montgomery-redundant": 2 * p - 1,
            "pseudo-mersenne": 2 * p - 1 if unrolled and spare else p - 1,
            "pseudo-mersenne-lazy": 2**bits + 2**bits // 16,
        }.get(self.representation, p - 1)


def _whole(field, kernel, machine):
    bare = Case(field, kernel, machine, frozenset())
    names = _ALWAYS | kernel.extras - {"wide"} | bare.derived
    names |= {"inv_blinded"} if kernel.name.endswith("-blinded") else set()
    # Compiled traces inline a prime field's calls, and here that would double the compiler's work.
    names |= set() if isinstance(field, Prime) else {"chain"}
    return replace(bare, functions=names)


def _field(field):
    return Prime(field) if isinstance(field, int) else field


def case(field, variant=None, machine=X86):
    """A variant, or the default, with every function that it has. A number is a prime field."""
    return _whole(_field(field), catalog.choose(_field(field), machine, variant), machine)


def variants(fields, machine=X86):
    """Every listed variant of each field, the default first, with every function."""
    return [
        _whole(field, kernel, machine)
        for field in map(_field, fields)
        for kernel in catalog.candidates(field, machine)
    ]


def saturated(primes, machine=X86):
    """The variants on saturated words. They share their inversions' code, so one inverts only if it
    is the default or differs from a sibling in that."""
    chosen = []
    for p in primes:
        first, *others = (each for each in variants([p], machine) if each.representation)
        chosen += [
            first.own(),
            *(c.focused() if c.kernel.focus else c.arithmetic() for c in others),
        ]
    return chosen


def named(primes, prefixes, machine=X86):
    """The variants whose names begin so, without the derived functions."""
    return [c.own() for c in variants(primes, machine) if c.kernel.name.startswith(prefixes)]
