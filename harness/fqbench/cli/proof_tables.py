"""Prints proofs, for `prove` and `gen --prove`."""

import csv
import itertools
from collections.abc import Iterator, Sequence
from typing import TextIO

from fqcore.records import Proof
from fqreport.formats.table import in_csv

COLUMNS = (
    "impl", "field", "operation", "verdict", "constant_time", "seconds", "claims_constant_time",
    "bound", "reason", "leak", "build", "compiler", "flags", "sha256", "libraries", "file",
)  # fmt: skip


def write_csv(proofs: Sequence[Proof], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for proof in proofs:
        writer.writerow(in_csv(name, getattr(proof, name)) for name in COLUMNS)


def _notes(proof: Proof) -> Iterator[str]:
    if proof.reason:
        yield proof.reason
    if proof.leak:
        claimed = ", but is declared constant-time" * proof.claims_constant_time
        yield f"{proof.leak} depends on an operand{claimed}"


def table_lines(proofs: Sequence[Proof]) -> Iterator[str]:
    """One block for each object."""
    blocks = itertools.groupby(proofs, lambda each: (each.contestant, each.field))
    for (name, field), group in blocks:
        own = list(group)
        yield f"{name} over {field}"
        facts = {
            "bound": own[0].bound,
            "built by": f"{own[0].compiler} {own[0].flags}".strip(),
            "sha256": own[0].sha256,
            "calls": " ".join(sorted({x for each in own for x in each.libraries.split()})),
        }
        yield from (f"  {label:9}  {text}" for label, text in facts.items() if text)
        width = max(len("operation"), *(len(each.operation) for each in own))
        yield f"  {'operation':{width}}  verdict  constant time  seconds"
        for proof in own:
            operation, timing = proof.operation, proof.constant_time
            yield f"  {operation:{width}}  {proof.verdict:7}  {timing:13}  {proof.seconds:7.2f}"
            yield from (f"    {note}" for note in _notes(proof))
        yield ""
    counts = {
        x: sum(each.verdict == x for each in proofs) for x in ("proved", "refuted", "unknown")
    }
    counts["against a claim of constant time"] = sum(each.breaks_claim for each in proofs)
    yield ", ".join(f"{count} {what}" for what, count in counts.items() if count)
