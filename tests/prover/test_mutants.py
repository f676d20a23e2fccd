"""Of kernels with one instruction changed, none that misbehaves is proved.

The prover argues with nothing run, so that only its reasoning stands between a mutant and `proved`.
"""

import random
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from elftools.elf.elffile import ELFFile

from fqbench.api.proofs import claim_of
from fqprove.element import infer_layout
from fqprove.lifting import Lifter
from fqprove.machine import aarch64, aarch64_vectors, x86, x86_masks, x86_vectors
from fqprove.machine.decoding import decode
from fqprove.machine.paths import Walker
from fqprove.process import Crashed
from fqprove.prover import Prover
from fqprove.stopping import Deadline
from fqprove.traces.lifting import TraceLifter
from fqprove.trials import Miss
from support.proving import traces
from support.proving.compilers import contestant, require_x86

NOPS = {"EM_X86_64": b"\x90", "EM_AARCH64": b"\x1f\x20\x03\xd5"}
# Mutants are run, so they keep to arithmetic: no jump, and no call to the system.
ARITHMETIC = {
    name
    for module in (x86, x86_masks, x86_vectors, aarch64, aarch64_vectors)
    for bare in module.INSTRUCTIONS
    for name in (bare, f"v{bare}")
    if not bare.startswith(("j", "call", "re", "b.", "bl", "br", "cb", "tb")) and bare != "b"
}
SWEEP = [
    ("fq/montgomery", "p2w", "gcc", 250),
    ("fq/montgomery", "p256", "clang", 200),
    ("fq/montgomery-redundant", "p50b", "gcc", 100),
    ("fq/pseudo-mersenne", "2^255-19", "gcc", 250),
    ("fq/pseudo-mersenne-lazy", "2^127-1", "clang", 150),
    ("fq/unsaturated", "2^130-5", "gcc", 200),
    ("fq/unsaturated", "p1w", "clang", 100),
    ("fq/barrett", "p2w", "gcc", 150),
    ("fq/solinas", "goldilocks", "gcc", 100),
    ("fq/scanning", "GF(babybear)[t]/(t^2-11)", "gcc", 100),
    ("fq/pclmul", "GF(2^113)", "gcc", 150),
    ("fq/packed-x8", "babybear", "gcc", 50),
    ("fq/montgomery", "p2w", "aarch64", 200),
]


def changes(process, code):
    """Each instruction left out, or with one bit changed such that it is another."""
    for address, (size, *text) in code.items():
        if text[0] not in ARITHMETIC:
            continue
        old, nop = process.read(address, size), NOPS[process.processor]
        found = [(nop * (size // len(nop)), "nop")] * 4
        for bit in range(8 * size):
            new = (int.from_bytes(old, "little") ^ 1 << bit).to_bytes(size, "little")
            length, *other = decode(process.processor, new, address) or (0, "")
            if length == size and other[0] in ARITHMETIC and other != text:
                found += [(new, " ".join(other))] * (4 if other[0] != text[0] else 1)
        yield from (
            (process.owner(address)[1], new, f"{' '.join(text)} -> {x}") for new, x in found
        )


def mutants(claim, count):
    with closing(Prover(claim)) as prover:
        subject, found = prover.subject, []
        layout, _ = infer_layout(subject)
        for function in claim.functions:
            assert prover.argue(function, layout, claim.bound).verdict == "proved"
            walker = Walker(subject.process, Deadline(60))
            lifting = TraceLifter if function.circuits else Lifter
            lifting(walker, function, layout, claim.field.degree, subject.context).goals(bool)
            found += [(function, *each) for each in changes(subject.process, walker.code)]
    random.Random(1).shuffle(found)
    return layout, list(dict.fromkeys(found))[:count]


def trial(claim, count, folder, seconds=1):
    layout, chosen = mutants(claim, count)
    tally, mutant = Counter(), replace(claim, object=folder / "mutant.so")
    for function, address, new, story in chosen:
        with claim.object.open("rb") as file:
            (at,) = ELFFile(file).address_offsets(address)
        data = claim.object.read_bytes()
        mutant.object.write_bytes(data[:at] + new + data[at + len(new) :])
        with closing(Prover(mutant, seconds)) as prover:
            proved = prover.argue(function, layout, claim.bound, confirm=False).verdict == "proved"
            try:
                miss = prover.trials(function, layout, claim.bound).miss(2000 if proved else 300)
            except Crashed as crash:  # An illegal instruction, or no return.
                miss = Miss(str(crash))
        assert not (proved and miss), f"{function.meaning}: {story}, {new.hex()}: {miss.text}"
        tally["proved" if proved else "misbehaves" if miss else "unknown"] += 1
    print(dict(tally))
    assert tally.total() == count
    assert tally["misbehaves"] > count // 2


def test_a_few_mutants(tmp_path):
    trial(claim_of(*contestant("fq/montgomery", "p2w")), 20, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize(("impl", "field", "compiler", "count"), SWEEP)
def test_two_thousand_mutants(impl, field, compiler, count, tmp_path):
    trial(claim_of(*contestant(impl, field, compiler)), count, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize(("impl", "field"), [("fq/ifma-x8", "p2w"), ("fq/packed-x16", "babybear")])
def test_mutants_of_avx512_kernels(impl, field, tmp_path):
    require_x86("avx512ifma")
    trial(claim_of(*contestant(impl, field)), 50, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize(("unit", "feature"), [("scalar", "adx"), ("ifma", "avx512ifma")])
def test_mutants_of_a_ladders_step(unit, feature, tmp_path):
    require_x86(feature)
    trial(traces.claim(traces.ladder(tmp_path), f"fused-{unit}"), 50, tmp_path, seconds=5)
