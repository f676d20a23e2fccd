"""Which sections a report has, and in what order. Each appears only where the results hold it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from fqreport.analysis.sizes import is_array
from fqreport.analysis.standings import Contest, Standings, grouped, machine_name
from fqreport.document.layout import View
from fqreport.document.model import Section
from fqreport.sections.answer import answer_section
from fqreport.sections.array_answer import array_answer_section
from fqreport.sections.arrays import array_sections
from fqreport.sections.bars import charts
from fqreport.sections.binary import binary_section
from fqreport.sections.context import context_section
from fqreport.sections.leaks import leak_section
from fqreport.sections.mixes import mix_section
from fqreport.sections.operations import extension_section, prime_sections
from fqreport.sections.problems import problem_sections
from fqreport.sections.proofs import proof_section
from fqreport.sections.published import published_sections
from fqreport.sections.setup import setup_section
from fqreport.sections.targets import target_section
from fqreport.sections.workloads import apart_section, formula_section, workload_section

LADDER = "curve25519"  # It stands under the paper's table.


def _pictured(view: View, section: Section, contests: Sequence[Contest]) -> Section:
    """With bars for its workloads, and for its other contests if it has no plot of them."""
    if section.plots:
        contests = [contest for contest in contests if contest.cell.category == "workload"]
    return replace(section, bars=charts(view, contests))


def _host_sections(view: View, contests: Sequence[Contest]) -> list[Section]:
    categories = grouped(contests, lambda contest: contest.cell.category)
    kinds = grouped(categories.pop("operation", ()), lambda contest: contest.cell.field_kind)
    mixes, workloads = categories.pop("mix", []), categories.pop("workload", [])
    formulas = [contest for own in categories.values() for contest in own]
    sections = []
    if primes := kinds.pop("prime", None):
        ladders = [contest for contest in workloads if contest.trace == LADDER]
        sections += prime_sections(view, primes, ladders)
        if len(ladders) == len(workloads):
            primes, workloads = primes + ladders, []
        sections[0] = _pictured(view, sections[0], primes)
    parts = (
        (binary_section, kinds.pop("binary", [])),
        (extension_section, [contest for own in kinds.values() for contest in own]),
        (mix_section, mixes),
        (workload_section, workloads),
        (formula_section, formulas),
    )
    sections += [_pictured(view, build(view, own), own) for build, own in parts if own]
    sections.append(context_section(view, contests))
    if contests[0].scope.mode == "latency":
        sections += published_sections(view, contests)
    return sections


def _by_scope(contests: Iterable[Contest]) -> list[list[Contest]]:
    scopes = grouped(contests, lambda contest: contest.scope)
    order = sorted(scopes, key=lambda s: (s.target != "host", s.timer != "tsc", s.mode))
    return [scopes[scope] for scope in order]


@lru_cache(maxsize=1)  # The page opens with the sections that the terminal has just printed.
def compose(standings: Standings, all_variants: bool = False) -> tuple[Section, ...]:
    view = View(standings, all_variants)
    usual = [contest for contest in standings.contests if not contest.scope.apart]
    traces = _by_scope(contest for contest in usual if not is_array(contest.cell))
    arrays = _by_scope(contest for contest in usual if is_array(contest.cell))
    sections = problem_sections(standings)
    sections += [answer_section(view, contests) for contests in traces]
    sections += [array_answer_section(view, contests) for contests in arrays]
    for contests in traces:
        if contests[0].scope.target == "host":
            sections += _host_sections(view, contests)
        else:
            sections.append(_pictured(view, target_section(view, contests), contests))
    for contests in _by_scope(contest for contest in standings.contests if contest.scope.apart):
        sections.append(_pictured(view, apart_section(view, contests), contests))
    for contests in arrays:
        sections += array_sections(view, contests)
    sections += [leak_section(view), proof_section(view), setup_section(view)]
    return tuple(section for section in sections if section.tables or section.items)


def title(standings: Standings) -> str:
    headers = [results.header for results in standings.results]
    suites = ", ".join(dict.fromkeys(header.suite for header in headers if header.suite))
    return f"fqbench: {suites}" if suites else "fqbench"


def machines(standings: Standings) -> list[str]:
    """One line per run."""
    headers = (results.header for results in standings.results)
    return [
        standings.prefix(run)
        + ", ".join(filter(None, (machine_name(header.machine), header.started[:10])))
        for run, header in enumerate(headers)
    ]
