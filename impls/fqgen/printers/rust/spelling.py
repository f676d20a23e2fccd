"""Rust's names, types, constants and comments."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import count
from textwrap import fill

from fqgen.ir.functions import Definition
from fqgen.ir.places import Storage
from fqgen.ir.types import DOUBLE, SIZE, Array, Record, Type, Word

# An `int` is held as its bits. The public function that returns one restores its sign.
_KINDS = {"double": "f64", "size": "usize"}
_KEYWORDS = """abstract as async await become box break const continue crate do dyn else enum extern
false final fn for gen if impl in let loop macro match mod move mut override priv pub raw ref return
safe self static struct super trait true try type typeof union unsafe unsized use virtual where
while yield"""
KEYWORDS = frozenset(_KEYWORDS.split())
INLINE = "#[cfg_attr(not(debug_assertions), inline(always))]"


def fresh(wanted: str, taken: Collection[str]) -> str:
    choices = (f"{wanted}_{n}" if n > 1 else wanted for n in count(1))
    return next(name for name in choices if name not in taken and name not in KEYWORDS)


def variable(wanted: str, taken: Collection[str]) -> str:
    """In lower case, so that it is never read as a pattern that names a constant."""
    name = re.sub("[^a-z0-9]+", "_", wanted.lower()).strip("_")
    return fresh(name if name[:1].isalpha() else f"v{name}", taken)


def short(word: Word) -> str:
    scalar = _KINDS.get(word.kind, f"u{word.bits}")
    return f"{scalar}x{word.lanes}" if word.lanes > 1 else scalar


class Names:
    """Those of the items in the private module."""

    def __init__(self, exports: Mapping[str, Definition]) -> None:
        self._given: dict[Hashable, str] = {}
        for name, each in exports.items():
            self._styled(each, name)

    def _styled(self, definition: Definition, name: str) -> str:
        if isinstance(definition, Record):
            name = name.title().replace("_", "")
        return self.unique(definition, name.upper() if isinstance(definition, Storage) else name)

    def __call__(self, definition: Definition) -> str:
        return self._styled(definition, definition.name)

    def unique(self, key: Hashable, wanted: str) -> str:
        if key not in self._given:
            self._given[key] = fresh(wanted, set(self._given.values()))
        return self._given[key]

    def type(self, kind: Type) -> str:
        if isinstance(kind, Array):
            return f"[{self.type(kind.item)}; {kind.count}]"
        if isinstance(kind, Record):
            return self(kind)
        return short(kind).capitalize() if kind.lanes > 1 else short(kind)

    def parameter(self, each: Storage) -> str:
        """An array is passed as a pointer to its first item."""
        if each.role == "value":
            return self.type(each.type)
        kind = each.type.item if isinstance(each.type, Array) else each.type
        return f"*{'const' if each.role == 'in' else 'mut'} {self.type(kind)}"


def number(value: int, word: Word) -> str:
    """With no type."""
    if word == DOUBLE:
        return f"{value}.0"
    return str(value) if value < 10 or word == SIZE else f"{value:#x}"


def literal(value: int, word: Word) -> str:
    return f"{number(value, word)}_{short(word.scalar)}"


def array(values: Iterable[int], word: Word) -> str:
    text = ", ".join(number(value, word) for value in values)
    if len(text) <= 48:
        return f"[{text}]"
    return "[\n" + fill(text, 96, initial_indent=" " * 4, subsequent_indent=" " * 4) + ",\n]"


def tuple_of(parts: Collection[str]) -> str:
    return "".join(parts) if len(parts) == 1 else f"({', '.join(parts)})"


def comment(text: str, mark: str = "//") -> str:
    """Markdown's signs are escaped in a doc comment."""
    if mark != "//":
        text = re.sub(r"[\[\]*<>]", r"\\\g<0>", text)
    lines = fill(text, 96, initial_indent=f"{mark} ", subsequent_indent=f"{mark} ")
    # A line that began so would open a list.
    return re.sub(r"(?m)^(//[/!] )([-+] )", r"\1\\\2", lines) + "\n" if text else ""
