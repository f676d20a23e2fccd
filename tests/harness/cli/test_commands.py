"""bench, eval, gen, leak and doctor, as a user runs them."""

import shutil
import subprocess

import pytest

from fqbench.measure.leak import welch_t
from fqreport.results import load
from support.running import ADAPTERS, fqbench

COLUMNS = "field,trace,mode,impl,status,cycles,cycles_lo,cycles_hi,ticks,ns,constant_time"


def bench(tmp_path, *words):
    out = ("--out", tmp_path / "r.jsonl", "--overwrite")
    return fqbench("bench", *words, *out, "--budget", 0, "--format", "csv")


def test_a_users_prime_and_trace_work_like_ours(tmp_path):
    trace = tmp_path / "mine.op3"
    trace.write_text("A = X1^2\nB = 3*A\nX3 = B*Y1\nY3 = X3-a\n")
    done = bench(
        *(tmp_path, "--field", "2**89 - 1", "--trace", trace, "--impl", "gmp/mpz"),
        *("--impl", "fq/montgomery", "--mode", "latency", "--mode", "throughput"),
    )
    assert done.code == 0 and "inferred inputs X1, Y1, a; outputs X3, Y3" in done.err
    assert set(COLUMNS.split(",")) <= set(done.rows[0])
    assert len({(row["impl"], row["mode"]) for row in done.rows}) == 4
    for row in done.rows:
        assert float(row["cycles_lo"]) <= float(row["cycles"]) <= float(row["cycles_hi"])
    assert (tmp_path / "r.html").stat().st_size > 1000


@pytest.mark.parametrize("timer", ["rusage", "gbench"])
def test_the_other_clocks_time_the_same_trace(tmp_path, timer):
    if timer == "gbench" and subprocess.run(["pkg-config", "benchmark"]).returncode:
        pytest.skip("needs Google Benchmark")
    done = bench(
        tmp_path, "--field", "p2w", "--trace", "mul", "--impl", "gmp/mpz", "--timer", timer
    )
    (found,) = load(tmp_path / "r.jsonl").measurements
    assert (done.code, found.status, found.cell.timer) == (0, "ok", timer)
    assert found.figure.cycles > 1 and found.figure.extras["clock_over_ticks"] > 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--field", "2^255-21"), "not prime"),
        (("--trace", "mull"), "did you mean mul"),
        (("--impl", "gpm"), "did you mean gmp"),
        (("quik",), "did you mean quick"),
        (("--trace", "sqrt", "--field", "p256"), "sqrt on"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(tmp_path, words, message):
    done = bench(tmp_path, *words)
    assert (done.code, done.out) == (2, "")
    assert message in done.err and len(done.err.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_editing_a_header_rebuilds_its_units(tmp_path):
    folder = shutil.copytree(ADAPTERS / "faulty", tmp_path / "faulty")
    (tmp_path / "in.csv").write_text("x,y\n3,5\n")
    words = ("eval", "add", "--field", "2^61-1", "--inputs", tmp_path / "in.csv")
    words += ("--adapters", folder, "--impl", "faulty/sound")
    assert fqbench(*words).out == "impl,row,z\nfaulty/sound,1,0x8\n"
    header = folder / "word.h"
    header.write_text(header.read_text().replace("__int128)*a + *b", "__int128)*a - *b"))
    assert fqbench(*words).code == 1


def test_cflags_may_follow_after_a_space(tmp_path):
    bench(tmp_path, "--field", "p1w", "--trace", "add", "--impl", "gmp/mpz", "--cflags", "-O1")
    assert "-O1" in load(tmp_path / "r.jsonl").header.compilers[0].flags


def test_eval_names_the_row_that_divides_by_zero(tmp_path):
    (tmp_path / "in.csv").write_text("x\n2\n0\n")
    done = fqbench("eval", "inv", "--field", "p1w", "--inputs", tmp_path / "in.csv")
    assert (done.code, done.out) == (2, "") and "row 2" in done.err


def test_gen_tunes_among_the_constant_time_variants(tmp_path):
    header = tmp_path / "f.h"
    done = fqbench("gen", "2^61-1", "--tag", "f", "--tune", "mul", "-o", header)
    text = header.read_text()
    chosen = next(line for line in text.splitlines() if "(chosen)" in line).split()[1]
    assert done.code == 0 and f"Variant {chosen}:" in text and "NOT constant-time" not in text
    assert "fqbench gen '2^61-1' --tag f --tune mul" in text
    subprocess.run(["gcc", "-std=c99", "-Werror", "-fsyntax-only", "-xc", header], check=True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("p256", "--tag", "a-b"), "the tag"),
        (("p256", "--tag", "a", "--variant", "montgomry"), "did you mean montgomery"),
        (("GF(2^2)[t]/(t^2+t+x)", "--tag", "a"), "no kernel"),
    ],
)
def test_gen_refuses_what_it_cannot_write(words, message):
    done = fqbench("gen", *words)
    assert (done.code, done.out) == (2, "") and message in done.err


@pytest.mark.parametrize("target", ["avr", "arm7", "thumb", "mips32", "mips32-oef"])
def test_gen_writes_for_a_small_target(target):
    done = fqbench("gen", "2^127-1", "--tag", "a", "--target", target)
    assert done.code == 0 and "fq_a_mul" in done.out and "mulx" not in done.out


def test_welchs_t_tells_a_shift_from_noise():
    noise = [100 + n * 7919 % 31 for n in range(4000)]
    fixed = [n * 104729 % 97 < 48 for n in range(4000)]
    assert abs(welch_t(noise, fixed)) < 4.5
    assert welch_t([time + 5 * x for time, x in zip(noise, fixed, strict=True)], fixed) > 10
    assert welch_t([100 + 900 * x for x in fixed], fixed) > 10


def test_leak_flags_a_variable_time_inversion_and_records_it(tmp_path):
    words = ("--field", "p2w", "--trace", "inv", "--impl", "gmp/mpz")
    bench(tmp_path, *words)
    done = fqbench("leak", *words, "--samples", 4000, "--add-to", tmp_path / "r.jsonl")
    assert done.code == 1 and "LEAKS" in done.out
    assert [(x.impl, x.leaks) for x in load(tmp_path / "r.jsonl").leaks] == [("gmp/mpz", True)]


@pytest.mark.sweep
def test_leak_passes_a_constant_time_inversion():
    done = fqbench("leak", "--field", "p4w", "--trace", "inv", "--impl", "fq/montgomery")
    assert done.code == 0 and "pass" in done.out


def test_doctor_describes_the_machine_and_times_the_known_chains():
    text = fqbench("doctor").out
    for words in ("ticks per cycle", "serialising", "resolution", "governor", "SMT", "GMP"):
        assert words in text
    assert "xor-100, a trace in slices" in text and " for 1,000,000, " in text
