"""However a run ends, it leaves a readable file and no process, and --resume finishes it."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest

from fqbench.system.cores import reserve_core, siblings
from fqcore.records import Floors
from fqreport.results import load, read
from support.running import ADAPTERS, file_limit, fqbench, shell, start

RUN = ("bench", "--trace", "add", "--impl", "gmp/mpz", "--budget", 0, "--format", "csv")
MANY = (*RUN, *(f"--field=p{n}w" for n in range(1, 10)))
OUT_OF_REACH = Floors(1.0, 1e6)


def processes_naming(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(text).encode() in path.read_bytes():
                found.append(path.read_bytes())
        except OSError:
            continue
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_resumes(out):
    before = read(out)
    assert fqbench("bench", "--resume", out, "--budget", 0, "--format", "csv").code == 0
    after = read(out)
    assert len(after.cells) == 9 and not after.warnings
    assert [len(after.rounds[n]) for n in range(9)] == [5] * 9
    assert all(after.rounds[n][: len(kept)] == kept for n, kept in before.rounds.items())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_runner_and_no_compiler(tmp_path, number):
    """One contestant loops for ever, and the compiler of the other waits for ever on a pipe."""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores, to build and to run at once")
    folder = shutil.copytree(ADAPTERS / "faulty", tmp_path / "faulty")
    header = folder / "word.h"
    header.write_text(f'#ifdef SOUND\n#include "{tmp_path}/pipe"\n#endif\n{header.read_text()}')
    os.mkfifo(tmp_path / "pipe")
    out = tmp_path / "r.jsonl"
    limit = 70 + os.getpid() % 1000 / 1000 + number  # It marks the runner's command line.
    run = start(
        *("bench", "--field", "2^61-1", "--trace", "add", "--adapters", folder, "--out", out),
        *("--impl", "faulty/loops", "--impl", "faulty/sound", "--time-limit", limit),
    )
    runner = "\0".join([".so", "1", "", str(limit)])
    try:
        wait_until(lambda: processes_naming(runner))
        run.send_signal(number)
        _, errors = run.communicate(timeout=30)
    finally:
        run.kill()
    wait_until(lambda: not processes_naming(runner) and not processes_naming(folder), 10)
    assert "Traceback" not in errors
    assert number == signal.SIGKILL or (run.returncode == 130 and "--resume" in errors)
    assert len(load(out).unmeasured) == 2


def test_a_cut_off_run_resumes_with_only_what_is_missing(tmp_path):
    out = tmp_path / "r.jsonl"
    assert fqbench(*MANY, "--out", out).code == 0
    data = out.read_bytes()
    out.write_bytes(data[: len(data) * 6 // 10])
    assert_resumes(out)
    finished = out.read_bytes()
    calm = all(each.status != "disturbed" for each in load(out).measurements)
    assert fqbench(*MANY, "--out", out, "--resume").code == 0
    assert out.read_bytes().startswith(finished)
    # It may find the machine quieter than it knew it, and it measures a disturbed cell again.
    added = {json.loads(line)["type"] for line in out.read_bytes()[len(finished) :].splitlines()}
    assert added <= ({"floors"} if calm else {"floors", "round", "end"})
    refused = fqbench(*MANY, "--out", out, "--resume", "--seed", 5)
    assert refused.code == 2 and "another seed" in refused.err


def test_a_full_disk_leaves_a_file_that_resumes(tmp_path):
    fqbench(*MANY, "--out", tmp_path / "warm.jsonl")  # So that only the results file grows.
    out, size = tmp_path / "r.jsonl", (tmp_path / "warm.jsonl").stat().st_size // 2
    run = start(*MANY, "--out", out, preexec_fn=file_limit(size))
    _, errors = run.communicate()
    assert run.returncode == 2 and str(out) in errors and "Traceback" not in errors
    assert_resumes(out)


def test_an_existing_file_is_never_overwritten_unasked(tmp_path):
    out = tmp_path / "r.jsonl"
    out.write_text("precious")
    for extra in ((), ("--resume",)):
        assert fqbench(*RUN, "--field", "p1w", "--out", out, *extra).code == 2
        assert out.read_text() == "precious"
    assert fqbench(*RUN, "--field", "p1w", "--out", out, "--overwrite").code == 0


def test_two_runs_at_once_share_an_empty_cache_and_a_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FQBENCH_CACHE", str(tmp_path / "cache"))
    runs = [start(*RUN, "--field", "p2w", cwd=tmp_path) for _ in range(2)]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    files = list(tmp_path.glob("results/*.jsonl"))
    assert len(files) == 2 and all(load(path).measurements[0].figure for path in files)


def test_two_runs_do_not_claim_one_core():
    with reserve_core() as first, reserve_core() as second:
        if first.alone and second.alone:
            assert siblings(second.home) not in map(siblings, first.usable())
        assert first.usable()[0] == first.home


def test_a_disturbed_run_prints_a_command_that_measures_it_again(tmp_path, monkeypatch):
    monkeypatch.setattr("fqbench.measure.workers.known_floors", lambda cpu: OUT_OF_REACH)
    monkeypatch.setattr("fqbench.measure.workers.remember_floors", lambda *_: None)
    out = tmp_path / "a b.jsonl"
    done = fqbench(*RUN, "--field", "p1w", "--cflags=-O1", "--out", out)
    assert [row["status"] for row in done.rows] == ["disturbed"]
    assert "Disturbed: 1 of 1 cells" in done.err
    again = shell(done.err.rpartition("again: ")[2].strip() + " --budget 1")
    assert again.returncode == 0, again.stderr
    assert f"Results: {out}" in again.stdout
