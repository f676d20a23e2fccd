"""The verdicts of `fqbench prove`."""

from fqcore.records import Proof, Results
from fqreport.document.layout import Grid, View
from fqreport.document.model import Entry, Section

_TIMING = {"true": "ct", "false": "not ct", "unknown": ""}


def _latest(results: Results) -> list[Proof]:
    """A later verdict on an operation replaces an earlier one."""
    return list({(x.contestant, x.field_key, x.operation): x for x in results.proofs}.values())


def failed_proofs(results: Results) -> list[str]:
    found = []
    for proof in _latest(results):
        what = f"{proof.operation} over {proof.field}"
        if proof.verdict == "refuted":
            found.append(f"{proof.contestant}: {what} is refuted: {proof.reason}")
        if proof.breaks_claim:
            found.append(f"{proof.contestant}: declared constant-time, but {what} is not")
    return found


def proof_section(view: View) -> Section:
    grid, objects = Grid(view), Grid(view)
    for run, results in enumerate(view.standings.results):
        for proof in _latest(results):
            name, bad = (
                view.flagged(proof.contestant),
                proof.verdict == "refuted" or proof.breaks_claim,
            )
            entry = Entry(proof.verdict, label=_TIMING[proof.constant_time], bad=bad)
            grid.put(proof.field, name, proof.operation, run, entry)
            facts = {"bound": proof.bound, "built by": f"{proof.compiler} {proof.flags}"}
            for column, fact in facts.items():
                row = f"{name} {proof.sha256[:16]}"
                objects.put(proof.field, row, column, run, Entry(fact))
    text = (
        "Proved: right for every operand within the bound. ct: no branch or address depends on "
        "one. A proof is of the called form, in the object named below. Inlined code is other "
        "machine code, and is not covered."
    )
    tables = grid.tables("Verdicts", summary=True) + objects.tables("Objects, by SHA-256")
    return Section("results", "Proofs", text, tables=tables)
