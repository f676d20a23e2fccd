"""One table or one picture of a report, chosen by its name."""

from collections.abc import Sequence

from fqcore.records import Results
from fqreport.analysis.standings import Standings
from fqreport.document import naming
from fqreport.document.layout import View
from fqreport.document.model import Bars, Plot, Section, Table
from fqreport.document.units import CYCLES, Unit
from fqreport.errors import ResultsError
from fqreport.formats import latex, markdown, terminal
from fqreport.formats.escaping import printable
from fqreport.sections.bars import chart
from fqreport.sections.compose import compose
from fqreport.sections.opening import opening
from fqreport.sections.problems import no_quiet

TABLE_FORMATS = ("table", "md", "latex")
FIGURE_FORMATS = ("svg", "pdf")
ANY_CONTEST = "--figure 'TRACE FIELD' also gives the bars of any other trace in one field."


class Excerpts:
    def __init__(self, results: Sequence[Results], all_variants: bool, unit: Unit) -> None:
        self._view, self._unit = View(Standings.of(results), all_variants), unit
        self._sections = (*compose(self._view.standings, all_variants), *opening(self._view))
        self.tables: dict[str, tuple[Section, Table]] = naming.tables(self._sections)

    def listing(self) -> str:
        rows: list[tuple[str, Section, Table | Plot | Bars]]
        rows = [(f"--table {name}", *pair) for name, pair in self.tables.items()]
        rows += [
            (f"--figure {name}", *pair) for name, pair in naming.figures(self._sections).items()
        ]
        width = max((len(option) for option, _, _ in rows), default=0)
        lines = (
            f"{option:{width}}  {section.title}. {part.title}" for option, section, part in rows
        )
        return "".join(f"{printable(line)}\n" for line in (*lines, ANY_CONTEST))

    def table(self, text: str, format: str, fragment: bool = False) -> str:
        if format not in TABLE_FORMATS:
            raise ResultsError(f"--table goes with the formats table, md and latex, not {format}")
        try:
            name = naming.choose("--table", text, self.tables)
        except ResultsError as error:
            if not no_quiet(self._view.standings):
                raise
            cause = "the machine was never quiet, so there are no margins or winners"
            raise ResultsError(f"{error}; {cause} until bench --resume measures again") from None
        section, table = self.tables[name]
        if format == "latex":
            other_unit = table.follows_unit and self._unit.name != CYCLES.name
            label = f"{name}-{self._unit.name}" if other_unit else name
            made = latex.fragment(self._view, section, table, self._unit, label)
            return made if fragment else latex.document(made)
        module = markdown if format == "md" else terminal
        content: str = module.render_table(self._view, section, table, self._unit)
        return content

    def fragments(self) -> str:
        """Every table that the LaTeX document has."""
        wanted = (n for n, (s, t) in self.tables.items() if s.kind != "answer" and not t.folded)
        return "\n".join(self.table(name, "latex", fragment=True) for name in wanted)

    def figure(self, text: str, format: str) -> bytes:
        from fqreport.formats.figures import render_one  # Matplotlib is slow to import.

        if format not in FIGURE_FORMATS:
            raise ResultsError("--figure needs -o FILE.pdf, -o FILE.svg or --format svg")
        timed = (contest for contest in self._view.standings.contests if contest.ranked)
        others = (
            Section("results", "", mode=each.scope.mode, bars=(chart(self._view, each),))
            for each in timed
        )
        figures = naming.figures([*self._sections, *others])
        section, picture = figures[naming.choose("--figure", text, figures)]
        return render_one(self._view, section, picture, self._unit, format)
