"""A new operation needs a row in the table, a meaning in the oracle, and an adapter that has it."""

import csv
import io
import os
import subprocess
import sys

import pytest

from fqbench.fields.reader import parse_field
from fqbench.oracle.meaning import arithmetic_of
from fqcore.operations import FIELD_KINDS, MEMBERS, OPERATIONS
from support.running import ENVIRONMENT

P = 65521
# The row comes before anything reads the table, as it would if it stood in the file.
ADDING = """
from fqcore.operations import MEMBERS, OPERATIONS, Operation, StandIn
OPERATIONS["dbl"] = MEMBERS["dbl"] = Operation(
    "dbl", "Doubling", ("element",), "sum", fields=("prime",), letter="A",
    stand_in=StandIn("a sum", "add", ("a", "a")),
)
from fqbench.oracle.arithmetic import Arithmetic
Arithmetic.dbl = lambda self, a: self.add(a, a)
"""
VARIANT = """
[[variant]]
name = "{}"
header = "members.h"
fields = ["{}"]
operations = {}
defines = {{ FLAW = {} }}
"""
HEADER = f"""
#include <string.h>
typedef uint64_t fqb_elt;
typedef char fqb_ctx;
FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {{}}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {{ memcpy(r, bytes, 8); }}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {{ memcpy(bytes, a, 8); }}
FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {{
  *r = (*a + *b) % {P};
}}
#if FLAW != 2
FQB_INLINE void fqb_dbl(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {{
  *r = FLAW && *a == {P - 1} ? 0 : 2 * *a % {P};
}}
#endif
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doubling")
    variants = [("own", ["dbl"], 0), ("sums", ["add"], 2), ("wrong", ["dbl"], 1)]
    variants.append(("forgot", ["dbl"], 2))
    (folder / "mine").mkdir()
    (folder / "mine/members.h").write_text(HEADER)
    manifest = "".join(VARIANT.format(name, P, *rest) for name, *rest in variants)
    (folder / "mine/adapter.toml").write_text(manifest)
    (folder / "quadruple.trace").write_text("x = dbl(dbl(x))\n")
    return folder


def python(folder, code, *words):
    command = [sys.executable, "-P", "-c", ADDING + code, *map(str, words)]
    environment = os.environ | ENVIRONMENT
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def fqbench(folder, *words, field=P):
    code = "import sys; from fqbench.cli import main; sys.exit(main())"
    return python(folder, code, *words, "--adapters", "mine", "--field", field)


def test_it_is_read_compiled_verified_counted_and_reported(folder):
    chosen = ("--trace", "quadruple.trace", "--impl", "mine/own,mine/sums", "--budget", 0)
    done = fqbench(folder, "bench", *chosen, "--format", "csv", "--out", "run.jsonl")
    assert done.returncode == 0, done.stderr
    own, sums = sorted(csv.DictReader(io.StringIO(done.stdout)), key=lambda row: row["impl"])
    assert float(own["cycles"]) > 0 and float(sums["cycles"]) > 0
    assert "supplies dbl" not in own["notes"] and "supplies dbl as a sum" in sums["notes"]
    assert '"A":2' in (folder / "run.jsonl").read_text()


def test_check_tries_it(folder):
    assert fqbench(folder, "check", "--impl", "mine/own").returncode == 0
    done = fqbench(folder, "check", "--impl", "mine/wrong")
    assert done.returncode == 1 and f"a = {P - 1:#x}; r = dbl(a)" in done.stdout


def test_the_contract_declares_it_in_c_and_in_rust(folder):
    done = fqbench(folder, "check", "--impl", "mine/forgot")
    assert "define void fqb_dbl(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a)" in done.stdout
    code = """
from fqbench.adapters.model import Variant
from fqbench.contract.rust_members import functions
print(functions(Variant("v", "", frozenset({"dbl"})))["dbl"].declaration("dbl"))
"""
    assert python(folder, code).stdout == "pub fn dbl(&self, a: &Elt) -> Elt\n"


def test_it_is_recorded_from_python(folder):
    code = f"""
import fqbench
trace = fqbench.record(lambda x: x.dbl(), name="twice", outputs=["y"])
print(fqbench.eval(trace, {{"x": -1}}, field={P}, impls="mine/own", adapters="mine")["y"][0])
"""
    done = python(folder, code)
    assert done.stdout == f"{P - 2}\n", done.stderr


def test_it_is_refused_in_a_field_that_its_row_leaves_out(folder):
    done = fqbench(folder, "bench", "--trace", "quadruple.trace", field="GF(2^8)")
    assert done.returncode == 2 and "dbl() on line 1 needs a prime field" in done.stderr


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_a_row_is_whole(operation):
    examples = dict(zip(FIELD_KINDS, ("251", "GF(2^8)", "babybear4", "qm31"), strict=True))
    assert len(operation.operands) in (1, 2) and operation.member in MEMBERS
    assert operation.reduced in ("", *MEMBERS)
    if operation.stand_in and (other := operation.stand_in.operation):
        assert len(operation.stand_in.operands) == len(MEMBERS[other].operands)
    # The oracle sees a product by a constant and a swap, where an adapter gets these numbers.
    if operation.number not in ("factor", "bit"):
        for kind in operation.fields:
            assert callable(getattr(arithmetic_of(parse_field(examples[kind])), operation.name))
