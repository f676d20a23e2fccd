"""What the signs and names in a report mean. Each format prints those that it has used."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from fqcore.operations import OPERATIONS
from fqcore.records import FAILED, Cell
from fqcore.tasks import TASKS
from fqreport.analysis.conclusions import OURS
from fqreport.analysis.standings import Standings
from fqreport.document.model import MARKS, Bars, Entry, Item, Plot, Section, Table

Part = Section | Table | Plot | Bars | Item | str

GENERATED = "the code that fqbench itself generates for each field"
WORD_SIZE = re.compile(r"p(\d+)([wb])")
MODES = {
    "latency": "each run waits for the result of the one before",
    "throughput": "independent runs overlap, and the time is per run",
}
SMALL_PRINT = "small print"
_BOUND, _FAILURE = "≤ ≥", "wrong, crashed, timeout, build-failed"
_WORD = r"(?<![\w/-]){}(?![\w/-])"
# Term, meaning, and the pattern that finds it if the term itself does not.
_SIGNS = (
    ("*", "the fastest there", r"(?m)^\*$"),
    ("=, tie", "the difference is within the noise, or under 1%", r"(?m)^=$|\btie[sd]?\b"),
    (_BOUND, "only a bound, since a cell was disturbed or not measured", "[≤≥]"),
    ("open", "such a cell leaves the contest undecided", ""),
    ("disturbed", "timed while something else kept the core busy", ""),
    ("cell", "one implementation on one computation in one field", r"\bcells?\b|[≤≥]"),
    ("contest", "all implementations on one computation in one field", r"\bcontests?\b"),
    ("trace", "a computation, written as field operations", r"\b(?:the|a) trace\b"),
    ("harness", "fqbench's own code around a library", ""),
    ("unlike", f"no margin, since {OURS} has only variable-time code against constant time", ""),
    ("unopposed", "no other library took part", ""),
    ("–", "unsupported; \"Machine and builds\" says why", r"(?m)^–$"),
    (_FAILURE, 'no figure; "Problems" says why', rf"(?m)^(?:{'|'.join(FAILED)})$"),
    ("†", "a handicapped build: the library can be built to run faster here", "†"),
    ("ct", "constant time, by its adapter's claim; all other code counts as variable time", ""),
    ("lanes", "a kernel for that many elements at once, charged per element", ""),
    ("called", "each operation is a function call, not inlined", r"(?m)(?:^|, )called\b"),
    ("loop", "the library has no routine for this, so fqbench loops over its operations", ""),
    ("own routine", "the library's code for the whole workload, with formulas of its own", ""),
    ("fused", "the whole computation compiled as one routine, not operation by operation", ""),
    ("× fastest", "how many times as long as the fastest it takes", ""),
    ("op/s", "runs per second", ""),
    ("I, M, S, C, A", "inversions, products, squarings, products by a constant, and sums in a run",
     r"\d[IMSCA] \+ \d|\(\d+[IMSCA]\)"),
    ("N", "the length of a vector or polynomial, or the rows of a square matrix", ""),
    ("operands fit", "the first level of cache that holds the operands and the result", ""),
    ("mix-M:A", "M products and A sums in one run; a third number counts squarings", r"\bmix-\w+:"),
    ("[A], [B]", "the results files, in the order given", r"\[A\]|\[B\]"),
    (SMALL_PRINT, "the variant: its library's fastest representation or routine there", ""),
)  # fmt: skip
_PATTERNS = [(term, text, re.compile(found or _WORD.format(term))) for term, text, found in _SIGNS]


def _entry_texts(entry: Entry) -> Iterator[str]:
    yield from (entry.text, entry.label, MARKS[entry.mark])
    if (reading := entry.reading) and not entry.text:
        yield _BOUND * reading.bounded
        yield SMALL_PRINT * entry.label.startswith(reading.variant)


def _texts(part: Part) -> Iterator[str]:
    """All that a part prints. A section's tables and pictures are parts of their own."""
    if isinstance(part, Table):
        yield from (part.title, part.note, *part.columns)
        for block in part.blocks:
            yield from (block.title, *block.notes, *(row.head for row in block.rows))
        yield from (text for entry in part.entries for text in _entry_texts(entry))
    elif isinstance(part, Bars):
        yield part.title
        yield from (text for bar in part.bars for text in (bar.head, *_entry_texts(bar.entry)))
    elif isinstance(part, Plot):
        yield from (part.title, part.x_label, *(line.name for line in part.series))
    elif isinstance(part, Section):
        yield from (part.text, *part.notes, *(text for item in part.items for text in _texts(item)))
    else:
        yield from (part.head, part.text) if isinstance(part, Item) else (part,)


def field_size(cell: Cell) -> str:
    """`256-bit prime`"""
    if not cell.bits:
        return ""
    if cell.field_kind == "prime":
        return f"{cell.bits}-bit prime"
    return f"{cell.bits}-bit {cell.field_kind} field"


class Glossary:
    """For one report. A results file says what its names stand for; an old one says less."""

    def __init__(self, standings: Standings) -> None:
        self._standings = standings
        terms = (term for each in standings.results for term in each.header.terms)
        self._told = {(term.kind, term.name): term.text for term in terms}

    def trace(self, name: str) -> str:
        """Its title, if it has one."""
        known = OPERATIONS.get(name) or TASKS.get(name.partition(":")[0])
        return self._told.get(("trace", name), known.title if known else "")

    def adapter(self, name: str) -> str:
        return GENERATED if name == OURS else self._told.get(("adapter", name), "")

    @cached_property
    def fields(self) -> dict[str, Cell]:
        """A cell of each field that goes by a name, not by a formula."""
        cells = {contest.field: contest.cell for contest in self._standings.contests}
        return {name: c for name, c in cells.items() if re.fullmatch(r"[A-Za-z][\w-]*", name)}

    @cached_property
    def _names(self) -> dict[str, str]:
        found = {OURS: GENERATED}
        for name in dict.fromkeys(c.trace.partition(":")[0] for c in self._standings.contests):
            title = self.trace(name)
            title = title.replace("NTT", "number-theoretic transform")
            found[name] = title.lower() if title[1:].islower() else title
        for name, cell in self.fields.items():
            about = self._told.get(("field", name), "")
            found[name] = field_size(cell) + f" ({about})" * bool(about)
        return {name: text for name, text in found.items() if text}

    def explain(self, *parts: Part, known: Iterable[str] = ()) -> dict[str, str]:
        """The terms that those parts use, less the known ones."""
        text = "\n".join({each for part in parts for each in _texts(part)})
        words = set(re.findall(r"[\w-]+", text))
        general = [name for name in self.fields if name in words and WORD_SIZE.fullmatch(name)]
        found = {n: said for n, said in self._names.items() if n in words and n not in general}
        for unit, meaning in (("w", "filling N words of 64 bits"), ("b", "with N bits")):
            if names := sorted(name for name in general if name.endswith(unit)):
                number = names[0][1:-1] if len(names) == 1 else "so many"
                said = f"a prime of no special form, {meaning.replace('N', number)}"
                found[", ".join(names)] = said.replace(" 1 words", " 1 word")
        found |= {term: said for term, said, pattern in _PATTERNS if pattern.search(text)}
        old = set(known)
        return {term: said for term, said in found.items() if term not in old}

    def key(self, sections: Iterable[Section], bold: bool = False) -> str:
        """One paragraph for those sections and their tables. `bold` stands in for the star."""
        sections = list(sections)
        found = self.explain(*sections, *(table for each in sections for table in each.tables))
        modes = {each.mode: MODES[each.mode] for each in sections if each.mode in MODES}
        return as_paragraph(modes | found, bold)


def as_paragraph(terms: dict[str, str], bold: bool = False) -> str:
    names = {SMALL_PRINT: "beside a figure"} | ({"*": "bold"} if bold else {})
    return " ".join(f"{names.get(term, term)}: {text}." for term, text in terms.items())
