"""What an adapter.toml says. docs/reference/adapters.md describes each key."""

import dataclasses
import platform
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from fqbench.adapters.representation import Declared
from fqbench.contract.flat_towers import flat_tower
from fqbench.contract.model import Routine, Variant
from fqbench.contract.rust_members import manifest_source
from fqbench.fields.model import Field
from fqcore.machine import Machine
from fqcore.operations import FIELD_KINDS

FILE_NAME = "adapter.toml"
SPECIALIZATIONS = ("words", "degree", "field")


def _terms(field: Field) -> int:
    return 1 + max((sum(map(bool, level)) for level in field.levels), default=0)


# What `min_X` and `max_X` limit: X -> (its value in a field, how a message words a limit).
MEASURES: dict[str, tuple[Callable[[Field], int], str]] = {
    "bits": (attrgetter("coefficient_bits"), "{} bits"),
    "degree": (attrgetter("degree"), "degree {}"),
    "prime": (attrgetter("characteristic"), "characteristic {}"),
    "order": (attrgetter("order"), "{} elements"),
    "terms": (_terms, "{} terms in the field's polynomial"),
}


def runs_on(architectures: tuple[str, ...], machine: Machine) -> bool:
    return "any" in architectures or machine.arch in (architectures or (platform.machine(),))


@dataclass(frozen=True)
class Entry:
    """One [[variant]] table. `template` is the Variant, still without its source."""

    template: Variant
    header: str
    kinds: frozenset[str]
    fields: tuple[Field, ...] = ()
    minimum: Mapping[str, int] = dataclasses.field(default_factory=dict, hash=False)
    maximum: Mapping[str, int] = dataclasses.field(default_factory=dict, hash=False)
    arch: tuple[str, ...] = ("any",)
    cpu: frozenset[str] = frozenset()
    requires: frozenset[str] = frozenset()
    specialize: frozenset[str] = frozenset()
    defines: tuple[tuple[str, str], ...] = ()
    radix_by_words: bool = False
    # Each [[variant.routine]], still without its source, and an entry for its header and limits.
    routines: tuple[tuple[Routine, "Entry"], ...] = ()
    representation: Declared = dataclasses.field(default_factory=Declared)

    def is_for(self, field: Field) -> bool:
        return field.kind in self.kinds or field in self.fields

    def refusal(self, field: Field, machine: Machine) -> str | None:
        """Why it cannot compute in that field on that machine, if it cannot."""
        if not self.is_for(field):
            taken = [f"{kind} fields" for kind in FIELD_KINDS if kind in self.kinds]
            return f"it takes only {', '.join(taken + [each.name for each in self.fields])}"
        for measure, (value_in, wording) in MEASURES.items():
            if measure in self.minimum and value_in(field) < self.minimum[measure]:
                return f"it takes at least {wording.format(self.minimum[measure])}"
            if measure in self.maximum and value_in(field) > self.maximum[measure]:
                return f"it takes at most {wording.format(self.maximum[measure])}"
        if not runs_on(self.arch, machine):
            return f"it runs only on {', '.join(self.arch)}"
        if lacking := self.cpu - machine.features:
            return f"it needs a CPU with {', '.join(sorted(lacking))}"
        return None

    def source(self, field: Field) -> str:
        if not self.header:
            return ""
        if self.template.language == "rust":
            return manifest_source(self.header, self.defines, field, self.specialize)
        macros = [*self.defines, *_field_macros(field, self.specialize).items()]
        lines = [f"#define {name} {value}\n" for name, value in macros]
        return "".join([*lines, f'#include "{self.header}"\n'])

    def variant(
        self, field: Field, takes: Callable[["Entry"], bool] = lambda routine: True
    ) -> Variant:
        """With the routines whose limits `takes` accepts."""
        routines = tuple(
            dataclasses.replace(routine, source=entry.source(field))
            for routine, entry in self.routines
            if takes(entry)
        )
        by_words = 64 * field.coefficient_words
        return dataclasses.replace(
            self.template,
            source=self.source(field),
            routines=routines,
            representation=self.representation.for_field(field),
            radix_bits=by_words if self.radix_by_words else self.template.radix_bits,
        )


def _field_macros(field: Field, specialize: frozenset[str]) -> dict[str, object]:
    def initializer(data: bytes) -> str:
        words = (int.from_bytes(data[i : i + 8], "little") for i in range(0, len(data), 8))
        return "{" + ", ".join(f"UINT64_C({word:#x})" for word in words) + "}"

    macros: dict[str, object] = {}
    if specialize & {"words", "field"}:
        macros["FQB_WORDS"] = field.coefficient_words
    if specialize & {"degree", "field"}:
        macros["FQB_DEGREE"] = field.degree
    if "field" in specialize:
        macros["FQB_BITS"] = field.coefficient_bits
        prime = field.characteristic.to_bytes(8 * field.coefficient_words, "little")
        macros["FQB_PRIME_WORDS"] = initializer(prime)
        if field.levels:
            macros["FQB_MODULUS_WORDS"] = initializer(field.modulus_bytes)
    return macros


@dataclass(frozen=True)
class Tuning:
    """How to build the library for this CPU."""

    script: Path
    debian_source: str = ""
    tools: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


@dataclass(frozen=True)
class Manifest:
    """An adapter is named after its folder."""

    name: str
    folder: Path
    title: str
    summary: str = ""
    version: str = ""
    install: str = ""
    opt_in: bool = False
    flat_towers: bool = False
    needs_cargo: bool = False
    arch: tuple[str, ...] = ()  # Empty: the host, whichever that is.
    pkg_config: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    prefix: Path | None = None
    sources: tuple[Path, ...] = ()
    include: tuple[Path, ...] = ()
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    products: tuple[str, ...] = ()
    watch: tuple[Path, ...] = ()
    probe: Path | None = None
    hook: Path | None = None
    tuning: Tuning | None = None
    entries: tuple[Entry, ...] = ()

    @property
    def path(self) -> Path:
        return self.folder / FILE_NAME

    def seen(self, field: Field) -> Field:
        """The field that its variants compute in, when that one is asked for."""
        return flat_tower(field).field if self.flat_towers and field.kind == "tower" else field

    @property
    def variant_names(self) -> list[str]:
        """Those of the [[variant]] tables. A hook's depend on the field."""
        return list(dict.fromkeys(entry.template.name for entry in self.entries))
