"""The bytes that go to the runner, and its JSON replies. runner/protocol.c is the other end."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from fqbench.fields.model import Field
from fqbench.targets.base import Job, Outcome
from fqcore.operations import FIELD_KINDS
from fqcore.program import Program
from fqcore.records import Round


def field_parts(field: Field) -> tuple[tuple[int, ...], bytes, bytes, bytes]:
    """Of fqb_field: its five numbers, then the words of `prime`, `modulus`, `levels`."""
    size = 8 * field.coefficient_words
    coefficients = field.words // field.coefficient_words
    numbers = (
        FIELD_KINDS.index("extension" if field.kind == "tower" else field.kind),
        field.degree,
        coefficients,
        field.coefficient_bits,
        size // 8,
    )
    levels = _words(*map(len, field.levels), 0)
    return numbers, field.characteristic.to_bytes(size, "little"), field.modulus_bytes, levels


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def _blob(data: bytes) -> bytes:
    return len(data).to_bytes(8, "little") + data + bytes(-len(data) % 8)


def _encode_job(job: Job, program: int) -> bytes:
    numbers, prime, modulus, levels = field_parts(job.field)
    # Only a restart that lies on the one dependent chain can be timed apart and subtracted, and
    # only if it is rare: a round or two that the core predicts would hide behind it.
    restart_is_overhead = job.program.link is not None and job.period >= 4
    parts = [
        _blob(job.kind.encode() + b"\0"),
        _blob(_words(*numbers) + levels + prime + modulus),
        _words(program, job.result_bytes, len(job.starts), job.period, job.first),
        _words(restart_is_overhead),
        _blob(_words(*job.rounds)),
        _blob(job.constants),
    ]
    parts += [_blob(start.inputs) + _blob(start.tape) for start in job.starts]
    return b"".join(parts)


def encode_jobs(jobs: Sequence[Job], programs: Mapping[Program, int]) -> bytes:
    return _blob(b"".join(_encode_job(job, programs[job.program]) for job in jobs))


def decode_reply(reply: Mapping[str, Any], elements_per_run: int) -> Outcome:
    """`elements_per_run` is chains times lanes: a figure is for one of them."""
    results = [bytes.fromhex(text) for text in reply.get("results", ())]
    waited = reply.get("waited", 0.0)
    if "ticks" not in reply:
        return Outcome(results, waited=waited)
    runs = reply.get("runs", 1) * elements_per_run
    extras = {}
    if reply.get("counted"):
        extras["counter_cycles"] = round(reply["counted"] / runs, 4)
    if reply.get("loop_ticks"):
        extras["clock_over_ticks"] = round(reply["ticks"][0] / reply["loop_ticks"], 4)
    if reply.get("shared_code"):
        extras["shared_code"] = 1
    sampled = Round(
        runs,
        tuple(reply["ticks"]),
        reply.get("slices", 1),
        reply.get("overhead", 0),
        tuple(reply.get("clock", ())),
        tuple(reply.get("canary", ())),
        extras,
        reply.get("traffic", 0),
    )
    return Outcome(results, None, sampled, reply["rounds"], waited)
