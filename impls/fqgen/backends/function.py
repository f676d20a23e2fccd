"""A C function whose body is written once, at word level, and emitted by each back end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fqgen.backends.aarch64 import AArch64
from fqgen.backends.listing import Listing
from fqgen.backends.portable import Portable
from fqgen.backends.x86_64 import X86, X86Adx
from fqgen.c_templates import render
from fqgen.request import Machine
from fqgen.words.routine import Routine

_ASSEMBLY: Mapping[str, list[type[Listing]]] = {"x86_64": [X86Adx, X86], "aarch64": [AArch64]}


def back_ends(machine: Machine) -> list[type[Listing]]:
    """The best first. Each one's condition implies that of the next, and the last is portable C."""
    return [*(_ASSEMBLY.get(machine.arch, []) if machine.word_bits == 64 else []), Portable]


def word_functions(tag: str, word_bits: int) -> str:
    """What the emitted functions call. It goes before them, once for each tag."""
    return render("backends/words.c.j2", fq=f"fq_{tag}", word_bits=word_bits)


@dataclass(frozen=True)
class Function:
    """`places` gives each parameter's words as C, with {} for the index: {"a": "a->v[{}]"}."""

    comment: str
    signature: str
    places: Mapping[str, str]
    program: Callable[[Routine], None]
    requires: Sequence[str] = ()
    ensures: Sequence[str] = ()

    def emit(self, tag: str, machine: Machine, body: str | None = None) -> str:
        """`body` stands in for the back ends' statements."""
        lines = [f"/* {self.comment} */", f"{self.signature} {{"]
        lines += [f"  FQ_ASSERT({condition});" for condition in self.requires]
        lines.append(self._body(tag, machine) if body is None else body)
        lines += [f"  FQ_ASSERT({condition});" for condition in self.ensures]
        return "\n".join([*lines, "}\n"])

    def _body(self, tag: str, machine: Machine) -> str:
        conditions = {}  # Equal bodies are written once, under the weaker condition.
        for back_end in back_ends(machine):
            code = back_end(machine.word_bits, tag, self.places)
            self.program(code)
            conditions[code.body()] = back_end.condition
        if len(conditions) == 1:
            return next(iter(conditions))
        lines: list[str] = []
        for body, condition in conditions.items():
            directive = "#elif" if lines else "#if"
            lines += [f"{directive} defined({condition})" if condition else "#else", body]
        return "\n".join([*lines, "#endif"])
