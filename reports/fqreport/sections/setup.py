"""The machines, compilers and libraries behind the figures."""

import shlex
from dataclasses import replace

from fqcore.records import Results
from fqreport.analysis.conclusions import library_name
from fqreport.analysis.standings import describe_compiler, machine_name
from fqreport.document.layout import View
from fqreport.document.model import Item, Section
from fqreport.sections.problems import unsupported

METHOD = (
    "Every implementation was checked against an independent big-integer oracle before it was "
    "timed, and the state left by the timed code was checked again. Latency is the time of one "
    "run of a trace in a dependent chain; throughput is the time per run over independent chains. "
    "Counter ticks are turned into core cycles by timing a chain of known latency beside the "
    "samples, and a sample counts only if a canary loop shows that the core was undisturbed; "
    "the timers rusage and gbench have no such check. Each figure comes from several processes, "
    "and its 95% interval covers the spread between them. Two figures differ only if the "
    "difference is significant and over 1%. A disturbed figure is only an upper bound, and decides "
    "nothing that its true value could overturn. Against a constant-time rival, fq enters only its "
    "constant-time code."
)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _items(view: View, results: Results) -> list[Item]:
    header, targets = results.header, {m.cell.target for m in results.measurements}
    machine = header.machine
    if targets and "host" not in targets:  # The host's state does not change a count.
        machine = replace(machine, features=(), warnings=(), ticks_per_second=0)
    counter = machine.ticks_per_second / 1e9
    lines = [
        "Machine: "
        + _joined(
            machine_name(machine),
            machine.arch,
            machine.system,
            f"counter at {counter:.3g} GHz" if counter else "",
            machine.image and f"image {machine.image}",
        ),
        *(["Features: " + " ".join(machine.features)] if machine.features else []),
        *(f"Warning: {warning}" for warning in machine.warnings),
        *(f"Compiler: {describe_compiler(compiler)}" for compiler in header.compilers),
    ]
    for library in header.libraries:
        name = library_name(library.adapter, library.build)
        handicaps = "".join(f" † {handicap}" for handicap in library.handicaps)
        about = view.glossary.adapter(library.adapter)
        title = f"{library.title} {library.version}".rstrip() + f" ({about})" * bool(about)
        lines.append(f"{name}: {title}{handicaps}")
    run = _joined(
        header.suite and f"suite {header.suite}",
        "shard {}/{}".format(*header.shard) if len(header.shard) == 2 else "",
        header.started,
        header.fqbench and f"fqbench {header.fqbench}",
        header.commit and f"commit {header.commit[:12]}",
        f"seed {header.seed}",
    )
    return [*map(Item, lines), Item(f"Run: {run}", shlex.join(header.command))]


def setup_section(view: View) -> Section:
    standings = view.standings
    items = tuple(
        Item(standings.prefix(run) + item.text, item.command)
        for run, results in enumerate(standings.results)
        for item in _items(view, results)
    )
    return Section("setup", "Machine and builds", items=items, notes=tuple(unsupported(standings)))
