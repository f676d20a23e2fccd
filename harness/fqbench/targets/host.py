"""This machine: units are shared objects, run by a child process."""

import itertools
import json
import os
import re
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fqbench.build.host_unit import build_unit
from fqbench.build.runner import build_gbench, build_runner
from fqbench.build.toolchain import host_toolchains
from fqbench.build.tools import run_child
from fqbench.build.units import Unit
from fqbench.contract.model import Toolchain
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import host_machine
from fqbench.targets.base import Job, Outcome, Target
from fqbench.targets.protocol import decode_reply, encode_jobs
from fqbench.targets.refusal import refusal
from fqcore.records import Failure

TIME_LIMIT = 5.0  # CPU seconds for one step: a set-up, a row of operands, or a cell's samples.
_MOST_VOLUME = 1 << 27  # Bytes.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Sampling:
    """How a process is to measure. runner/runner.h has the same settings."""

    cpus: tuple[int, ...] = ()  # Those that it may measure on, the first for choice.
    product_cycles: int = 3
    floor: float = 0.0
    traffic: float = 0.0  # The most that the traffic loop may take.
    patience: float = 0.0  # Seconds that it may wait for a quiet core.
    only_quiet: bool = False
    baton: str = ""  # The file by whose lock several processes take turns.


_UNTIMED = Sampling()


class Host(Target):
    name = "host"
    timer = "tsc"

    def __init__(self, time_limit: float = TIME_LIMIT, inline: bool = True) -> None:
        self.machine = host_machine()
        self.time_limit, self.inline = time_limit, inline
        self._timed_out: set[str] = set()
        self._runners: dict[Toolchain, Path] = {}
        self._lock = threading.Lock()
        self._large = threading.Lock()  # So that memory need hold only one large job.

    @cached_property
    def _toolchain(self) -> Toolchain:
        return host_toolchains()[0]

    @cached_property
    def ticks_per_second(self) -> float:
        return float(self._describe(_UNTIMED, 0)["ticks_per_second"])

    @cached_property
    def gbench(self) -> Path:
        return build_gbench(self._toolchain)

    def _runner(self, toolchain: Toolchain) -> Path:
        if not any(flag.startswith("-fsanitize") for flag in toolchain.flags):
            toolchain = self._toolchain
        with self._lock:
            if toolchain not in self._runners:
                self._runners[toolchain] = build_runner(toolchain)
            return self._runners[toolchain]

    def _settings(self, how: Sampling, limit: float, rate: float, gbench: object = "") -> list[str]:
        words = (
            *(",".join(map(str, how.cpus)), limit, rate, how.product_cycles, how.floor),
            *(how.traffic, how.patience, int(how.only_quiet), how.baton, gbench),
        )
        return [str(word) for word in words]

    def describe_clocks(self, cpus: Sequence[int], seconds: float) -> dict[str, Any]:
        """What runner/describe.c finds, watching those CPUs in turn for that long."""
        return self._describe(Sampling(tuple(cpus), patience=seconds), self.ticks_per_second)

    def _describe(self, how: Sampling, rate: float) -> dict[str, Any]:
        runner = self._runner(self._toolchain)
        done = run_child([runner, "", "0", *self._settings(how, self.time_limit, rate)])
        if done.returncode:
            cause = done.stderr.decode(errors="replace") or done.returncode
            raise InputError(f"the runner does not work here: {cause}")
        return dict(json.loads(done.stdout))

    def build(self, unit: Unit) -> Path:
        return build_unit(unit)

    def run(
        self, unit: Unit, binary: Path, jobs: Sequence[Job], how: Sampling = _UNTIMED
    ) -> Iterator[Outcome]:
        done = 0
        while done < len(jobs):  # A failure ends a process; another takes the jobs after it.
            for outcome in self._process(unit, binary, _batch(jobs[done:]), how):
                done += 1
                yield outcome

    def command(
        self, unit: Unit, binary: Path, jobs: Sequence[Job], limit: float, how: Sampling = _UNTIMED
    ) -> list[str]:
        """The runner's command line. The encoded jobs go to its standard input."""
        rate = 0 if jobs[0].kind == "evaluate" else self.ticks_per_second
        settings = self._settings(how, limit, rate, self.gbench if jobs[0].kind == "gbench" else "")
        return [
            str(self._runner(unit.contestant.toolchain)),
            str(binary),
            str(len(jobs)),
            *settings,
        ]

    def _process(
        self, unit: Unit, binary: Path, jobs: Sequence[Job], how: Sampling
    ) -> Iterator[Outcome]:
        contestant = unit.contestant
        # An endless loop is usually in every cell, and need not cost the full limit in each.
        limit = self.time_limit / (5 if contestant.impl in self._timed_out else 1)
        limit *= max(job.time_limits for job in jobs)
        command = self.command(unit, binary, jobs, limit, how)
        with self._large if jobs[0].volume > _MOST_VOLUME else nullcontext():
            done = run_child(
                command, encode_jobs(jobs, unit.programs), env=os.environ | _ONE_THREAD
            )
        *lines, unfinished = done.stdout.decode(errors="replace").split("\n")
        replies = [json.loads(line) for line in lines]
        for job, reply in zip(jobs, replies, strict=False):
            yield decode_reply(reply, job.program.chains * contestant.variant.lanes)
        if len(lines) < len(jobs):
            failure = refusal(contestant.library, done.stderr)
            failure = failure or _failure(done.returncode, done.stderr, limit)
            if failure.status == "timeout":
                self._timed_out.add(contestant.impl)
            finished = re.findall(r'"([0-9a-f]*)"', unfinished.partition('"results":')[2])
            yield Outcome([bytes.fromhex(text) for text in finished], failure)


def _batch(jobs: Sequence[Job]) -> Sequence[Job]:
    """The first, as many as one process should hold: a unit frees nothing."""
    volumes = itertools.accumulate(job.volume for job in jobs)
    return jobs[: max(1, sum(volume <= _MOST_VOLUME for volume in volumes))]


def _failure(code: int, stderr: bytes, limit: float) -> Failure:
    if -code in (signal.SIGPROF, signal.SIGALRM):
        return Failure("timeout", f"no answer within {limit:g} s (--time-limit)")
    cause = f"killed: {signal.strsignal(-code)}" if code < 0 else f"exited with status {code}"
    lines = [
        line for line in stderr[-20_000:].decode(errors="replace").splitlines() if line.strip()
    ]
    telling = [line for line in lines if re.search("SUMMARY|runtime error", line)] or lines[-3:]
    return Failure("crashed", "; ".join([cause, *(line.strip()[:300] for line in telling[:3])]))


def target(name: str) -> Host:
    return Host()
