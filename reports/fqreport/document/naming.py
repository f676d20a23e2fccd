"""The names by which --table and --figure choose one part of a report."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from fqreport.analysis.selection import unknown
from fqreport.document.model import Bars, Plot, Section, Table
from fqreport.errors import ResultsError

Part = TypeVar("Part", bound=Table | Plot | Bars)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _named(parts: Iterable[tuple[Section, Part]]) -> dict[str, tuple[Section, Part]]:
    """`prime-margins`, and `prime-margins-throughput` in any but the usual mode."""
    found, seen = {}, Counter[str]()
    for section, part in parts:
        subject, _, scope = section.title.partition(": ")
        words = _words(part.name or part.title.split(",")[0])
        if isinstance(part, Bars):  # Wherever it stands.
            scope = part.contest.scope.title
        else:
            words = [*_words(section.name or subject), *words]
        words += [
            word for word in _words(scope) if word not in ("latency", "timer", "cycles", "code")
        ]
        name = "-".join(words)[:80] or "part"
        seen[name] += 1
        found[name if seen[name] == 1 else f"{name}--{seen[name]}"] = section, part
    return found


def tables(sections: Sequence[Section]) -> dict[str, tuple[Section, Table]]:
    return _named((section, table) for section in sections for table in section.tables)


def figures(sections: Sequence[Section]) -> dict[str, tuple[Section, Plot | Bars]]:
    """A contest's bars have one name, though the answer may repeat them."""
    parts: list[tuple[Section, Plot | Bars]] = []
    seen = set()
    for section in sections:
        parts += [(section, plot) for plot in section.plots]
        parts += [(section, bars) for bars in section.bars if bars.contest not in seen]
        seen |= {bars.contest for bars in section.bars}
    return _named(parts)


def choose(option: str, text: str, named: Collection[str]) -> str:
    """The name itself, or the only one that has all the words of the text, modes aside."""
    if text.lower() in named:
        return text.lower()
    wanted = _words(text)
    if "-".join(wanted) in named:
        return "-".join(wanted)
    fitting = [name for name in named if wanted and set(wanted) <= set(name.split("-"))]
    plain = {re.sub("(-throughput|-fused)+$", "", name) for name in fitting}
    if len(fitting) == 1:
        return fitting[0]
    if len(plain) == 1 and plain <= set(fitting):
        return plain.pop()
    if fitting:
        some = ", ".join(fitting[:12]) + ", ..." * (len(fitting) > 12)
        raise ResultsError(f"{option} {text}: it could be {some}")
    raise ResultsError(f"{unknown(option, text, named)} (--list names them all)")
