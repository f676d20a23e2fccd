"""A benchmark run: plan, build, verify, measure, and write a results file as it goes."""

import dataclasses
import itertools
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from fqbench.adapters.discovery import is_shipped
from fqbench.adapters.roster import Roster
from fqbench.arrays.memory import require_memory
from fqbench.build.digests import digest
from fqbench.measure.counting import count
from fqbench.measure.sampler import Sampler
from fqbench.measure.workers import Workers
from fqbench.plan.lineup import Lineup
from fqbench.plan.planner import Comparison, Entry, Planner
from fqbench.plan.shards import select_shard
from fqbench.plan.spec import RunSpec
from fqbench.run.header import make_header
from fqbench.run.identity import Identities, placeless
from fqbench.run.resuming import settled, take_up
from fqbench.run.untuned import tuning_advice
from fqbench.syntax.errors import InputError
from fqbench.system.cores import reserve_core
from fqbench.system.locations import cache_folder
from fqbench.system.progress import Progress
from fqbench.targets.host import Host
from fqbench.targets.registry import find_target
from fqbench.traces.array_tasks import ArrayTask
from fqbench.verify.checks import Ready
from fqbench.verify.prepare import make_plan, verified
from fqcore.records import Code, Failure, Results
from fqreport.results.estimator import estimate
from fqreport.results.writer import ResultsWriter

_SURVEY_SECONDS = 0.05


@dataclass(frozen=True)
class Destination:
    """The results file of a run."""

    path: Path
    overwrite: bool = False
    resume: bool = False


def fresh_results_path(suite: str) -> Path:
    """Creates an empty file under results/, for a run to fill."""
    stem = f"{re.sub(r'[^A-Za-z0-9_-]', '_', suite)}-{datetime.now():%Y%m%d-%H%M%S}"
    Path("results").mkdir(exist_ok=True)
    for number in itertools.count(1):
        path = Path("results", f"{stem}{f'-{number}' * (number > 1)}.jsonl")
        try:
            path.touch(exist_ok=False)  # Another run may have begun in the same second.
            break
        except FileExistsError:
            continue
    return path


def _plan_digest(lineup: Lineup) -> str:
    """Runs that agree in this split into the same shards, with the same contestants."""
    spec, wanted, roster = lineup.spec, lineup.comparisons, lineup.roster
    return digest(
        [(x.target, x.field.canonical, x.trace.digest, x.mode, x.impls) for x in wanted],
        *[(place, x.without) for place, x in enumerate(wanted) if x.without],
        sorted({impl.lower() for impl in spec.impls}),
        sorted(each.name for each in roster.manifests if not is_shipped(each)),
        sorted(lib.partition("=")[0] for lib in spec.builds.libs),
        [placeless(toolchain.flags) for toolchain in roster.toolchains],
        (spec.timer, spec.inline),
    )


def _missing(entries: Sequence[Entry], writer: ResultsWriter) -> dict[Entry, int]:
    """Enters the cells in the file, and returns those that it has no final figure for."""
    known = {cell.key: index for index, cell in enumerate(writer.recording.cells)}
    final, missing = settled(writer.recording), {}
    for entry in entries:
        key = entry.cell.key
        index = known[key] if key in known else writer.add_cell(entry.cell)
        if index in final:
            continue
        if entry.task:
            missing[entry] = index
        else:
            writer.add_failure(index, Failure("unsupported", entry.lack))
    return missing


def _record_code(writer: ResultsWriter, index: int, code: Code) -> None:
    if writer.recording.codes.get(index, code) != code:
        name = writer.recording.cells[index].contestant
        raise InputError(f"cannot resume: the code of {name} changed during the run", writer.path)
    writer.add_code(index, code)


def bench(lineup: Lineup, out: Destination, show_progress: bool = False) -> Results:
    spec, wanted, whole_plan = lineup.spec, lineup.comparisons, _plan_digest(lineup)
    if spec.shard:
        wanted = select_shard(wanted, *spec.shard)
    require_memory((x.trace, x.field) for x in wanted if isinstance(x.trace, ArrayTask))
    host = Host(spec.time_limit, spec.inline)
    names = dict.fromkeys(comparison.target for comparison in wanted)
    targets = {name: host if name == "host" else find_target(name) for name in names}
    if spec.timer == "gbench":
        host.gbench  # noqa: B018  Missing, it should stop the run now.
    planner = Planner(lineup.roster, spec.impls, spec.seed, spec.timer, spec.contestant_words())
    with Progress(show_progress) as progress, reserve_core() as cores:
        plan = make_plan(planner, wanted, targets, progress, whole=not spec.shard)
        for line in tuning_advice(plan, lineup.roster):
            progress.say(line)
        workers = Workers(host, cores, heeds_canary=spec.timer == "tsc")
        if "host" in targets:
            workers.survey(_SURVEY_SECONDS)
        header = dataclasses.replace(
            make_header(host, list(plan), cores, workers.floors),
            suite=lineup.suite if spec.suite or not (spec.fields or spec.traces) else "",
            seed=spec.seed,
            command=spec.command(),
            shard=spec.shard,
            plan=whole_plan,
        )
        identities = Identities(spec.seed)
        resuming = out.resume and out.path.exists() and out.path.stat().st_size
        with (
            ResultsWriter.resume(out.path)
            if resuming
            else ResultsWriter.create(out.path, header, out.overwrite)
        ) as writer:
            if resuming:
                take_up(writer, header, list(plan), targets, progress)
            missing = _missing(list(plan), writer)
            for target in targets.values():
                cells: dict[Ready, int] = {}
                for entry, state in verified(target, {x: plan[x] for x in missing}, progress):
                    if isinstance(state, Ready):
                        code = identities.of(state.task, target, state.binary)
                        _record_code(writer, missing[entry], code)
                        cells[state] = missing[entry]
                    else:
                        writer.add_failure(missing[entry], state)
                if target is host:
                    Sampler(workers, cells, writer, progress, spec.budget).run()
                else:
                    count(cells, writer, progress)
            if writer.recording.header.plan == whole_plan:
                writer.finish()
            return estimate(writer.recording, str(out.path))


def bench_in_passing(
    wanted: Sequence[Comparison],
    roster: Roster,
    timer: str = "tsc",
    budget: float = 10,
    progress: bool = False,
) -> Results:
    """A run that leaves no results file."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        lineup = Lineup(RunSpec(timer=timer, budget=budget), wanted, roster)
        return bench(lineup, Destination(Path(folder, "results.jsonl")), progress)
