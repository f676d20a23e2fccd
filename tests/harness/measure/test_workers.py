"""Real workers on this machine, whatever its noise."""

import os
import signal
import subprocess
import time

from fqbench.measure.floors import remember_floors
from fqcore.records import Floors
from fqreport.results import load
from support.running import fqbench, start

RUN = ("bench", "--field", "p2w", "--trace", "add", "--impl", "gmp")


def test_code_pages_that_cannot_be_copied_are_owned_up_to(tmp_path, monkeypatch):
    source, library = tmp_path / "strict.c", tmp_path / "strict.so"
    source.write_text(
        "#include <sys/syscall.h>\n#include <unistd.h>\n"
        "int mprotect(void *at, size_t size, int how) {\n"
        "  return how == 7 ? -1 : (int)syscall(SYS_mprotect, at, size, how);\n}\n"
    )
    subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", library], check=True)
    usual = fqbench(*RUN, "--budget", 0, "--format", "csv", "--out", tmp_path / "a.jsonl")
    monkeypatch.setenv("LD_PRELOAD", str(library))
    strict = fqbench(*RUN, "--budget", 0, "--out", tmp_path / "b.jsonl")
    assert "could not be copied" in " ".join(strict.out.split())
    assert usual.code == 0 and "could not be copied" not in usual.out


def test_ctrl_c_reports_what_there_is(tmp_path, monkeypatch):
    """No core reaches a remembered floor of 2 cycles, so the run waits until it is stopped."""
    monkeypatch.setenv("FQBENCH_CACHE", str(tmp_path / "cache"))
    for cpu in os.sched_getaffinity(0):
        remember_floors(cpu, Floors(2, 1e6))
    out = tmp_path / "r.jsonl"
    run = start(*RUN[:-1], "gmp/mpz", "--out", out, "--format", "csv")
    while run.poll() is None and not (out.exists() and b'"round"' in out.read_bytes()):
        time.sleep(0.02)
    run.send_signal(signal.SIGINT)
    table, errors = run.communicate(timeout=60)
    assert run.returncode == 130 and "--resume" in errors
    assert ",disturbed," in table and out.with_suffix(".html").is_file()
    assert load(out).measurements[0].figure.cycles_lo == 0


def test_with_no_quiet_a_run_says_so_and_names_no_winner(tmp_path, monkeypatch):
    monkeypatch.setattr("fqbench.measure.workers.known_floors", lambda cpu: Floors(2, 1e6))
    monkeypatch.setattr("fqbench.measure.workers.remember_floors", lambda *_: None)
    monkeypatch.setattr("fqbench.measure.patience.STALL_SECONDS", 0.3)
    done = fqbench(*RUN, "--all-variants", "--out", tmp_path / "r.jsonl")
    assert done.code == 0 and "no core was quiet" in done.err
    table = done.out.partition("Operations, in core cycles")[2].strip().partition("\n\n")[0]
    rows = [line for line in table.splitlines() if line.lstrip().startswith(("fq/", "gmp/"))]
    assert rows and all("≤" in row and "*" not in row for row in rows)
