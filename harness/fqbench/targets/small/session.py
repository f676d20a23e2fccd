"""Runs one job of a unit in a simulator, through the functions of runner/unit.h."""

import re
import struct
from collections.abc import Sequence

from fqbench.targets.base import Job, Outcome, Start
from fqbench.targets.protocol import field_parts
from fqbench.targets.small.simulator import Count, Simulator, Stopped
from fqcore.program import Call
from fqcore.records import Failure, Round

_AVR_RETURN = 5  # Cycles.


def _product_spans(simulator: Simulator, job: Job) -> list[tuple[str, str]]:
    """The body and the whole of a bare product that has the labels, if a round is one `mul`."""
    members = [step.member if isinstance(step, Call) else "" for step in job.program.round]
    if simulator.processor.name != "avr" or [m for m in members if m and m != "copy"] != ["mul"]:
        return []
    symbols = simulator.image.symbols
    for name in (each for each in symbols if re.search("(^|_)product$", each)):
        spans = [(f"{name}_body", f"{name}_body_end"), (name, f"{name}_return")]
        if all(label in symbols for span in spans for label in span):
            return spans
    return []


def _product_extras(job: Job, counts: Sequence[Count]) -> dict[str, float]:
    if not all(each.spans and each.spans[0].passages for each in counts):
        return {}
    bodies, wholes = ([each.spans[i] for each in counts] for i in (0, 1))
    passages = sum(span.passages for span in bodies)
    extras = {
        "product_bits": -(-job.field.bits // 8) * 8,
        "body_cycles": sum(span.total for span in bodies) / passages,
        "callable_cycles": sum(span.total for span in wholes) / passages + _AVR_RETURN,
    }
    least, most = min(span.least for span in bodies), max(span.most for span in bodies)
    return extras | ({"body_cycles_lo": least, "body_cycles_hi": most} if least < most else {})


class Session:
    """runner/small/driver.h passes on the arguments, as their sizes differ between processors."""

    def __init__(self, simulator: Simulator, job: Job, program: int, cycle_limit: int) -> None:
        self._simulator, self._job, self._program = simulator, job, program
        self._limit = cycle_limit

    def _call(self, name: str, *arguments: int, spans: Sequence[tuple[str, str]] = ()) -> Count:
        return self._simulator.call(name, *arguments, limit=self._limit, spans=spans)

    def _open(self) -> None:
        place, job = self._simulator.place, self._job
        numbers, *arrays = field_parts(job.field)
        pointers = "HHH" if self._simulator.processor.pointer_bytes == 2 else "III"
        field = place(struct.pack(f"<5I{pointers}", *numbers, *map(place, arrays)))
        constants = place(job.constants)
        self._tape = place(bytes(max((len(start.tape) for start in job.starts), default=0)))
        # The inputs have been loaded by the time that the results are stored.
        inputs = max((len(start.inputs) for start in job.starts), default=0)
        self._bytes = place(bytes(max(inputs, job.result_bytes)))
        self._rounds = place(bytes(4))
        self._call("fqb_small_open", field, self._program, constants)
        self._simulator.stack_bytes()

    def _run(self, start: Start, rounds: int) -> tuple[Count, int]:
        """The count, and the depth of the stack."""
        simulator = self._simulator
        simulator.write(self._bytes, start.inputs)
        simulator.write(self._tape, start.tape)
        simulator.write(self._rounds, rounds.to_bytes(4, "little"))
        self._call("fqb_small_load", self._bytes, self._tape)
        simulator.stack_bytes()
        simulator.paint_stack()
        spans = _product_spans(simulator, self._job)
        return self._call("fqb_small_run", self._rounds, spans=spans), simulator.stack_bytes()

    def _store(self) -> bytes:
        self._simulator.write(self._bytes, bytes(self._job.result_bytes))
        self._call("fqb_unit_store", self._bytes)
        self._simulator.stack_bytes()
        return self._simulator.read(self._bytes, self._job.result_bytes)

    def outcome(self, code_bytes: int) -> Outcome:
        """With a count if every start runs the same number of rounds."""
        job = self._job
        results: list[bytes] = []
        runs = []
        try:
            self._open()
            for start, rounds in zip(job.starts, job.rounds, strict=True):
                runs.append(self._run(start, rounds))
                results.append(self._store())
            if len(set(job.rounds)) != 1:
                return Outcome(results)
            idle, _ = self._run(job.starts[0], 0)
        except Stopped as stopped:
            return Outcome(results, self._failure(stopped))
        counts = [count for count, _ in runs]
        extras = {"code_bytes": code_bytes, "stack_bytes": max(depth for _, depth in runs)}
        sampled = Round(
            runs=job.rounds[0] * job.program.chains,
            ticks=tuple(count.cycles for count in counts),
            overhead=idle.cycles,
            extras=extras | _product_extras(job, counts),
        )
        return Outcome(results, sampled=sampled)

    def _failure(self, stopped: Stopped) -> Failure:
        """A stack that has run into the data explains whatever followed."""
        try:
            self._simulator.stack_bytes()
        except Stopped as overflow:
            stopped = overflow if overflow.status == "unsupported" else stopped
        return Failure(stopped.status, str(stopped))
