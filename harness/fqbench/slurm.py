"""Sends the shards of a run to Slurm through submitit, as exclusive jobs, and waits for them."""

import getpass
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import submitit

from fqbench.errors import InputError

ATTEMPTS = 3
_POLL_SECONDS = 3.0
_GRACE_SECONDS = 10.0  # For a shared file system to show a finished job's result.
_MINUTES = "120"


def run_shard(words: Sequence[str]) -> tuple[int, str]:
    """What a job does. Returns the exit code and the last message."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "fqbench", *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    return done.returncode, done.stderr.strip().rpartition("\n")[2]


def _queued() -> set[str] | None:
    """Asked of squeue, since submitit's own check needs accounting, which not all clusters keep."""
    command = ["squeue", "--noheader", "--format=%i", "--user", getpass.getuser()]
    done = subprocess.run(command, capture_output=True, text=True)
    return None if done.returncode else set(done.stdout.split())


def _finished(job: "submitit.Job[tuple[int, str]]") -> bool:
    """Of a job that has left the queue. A shard with a wrong answer is finished, not lost."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while not job.paths.result_pickle.exists() and time.monotonic() < deadline:
        time.sleep(1)
    if not job.paths.result_pickle.exists() or job.exception():
        return False
    code, message = job.result()
    if code == 2:
        raise InputError(f"job {job.job_id}: {message.removeprefix('fqbench: ')}")
    return code in (0, 1)


def run_on_slurm(
    words: Sequence[str],
    count: int,
    folder: Path,
    options: Mapping[str, str],
    say: Callable[[str], None],
) -> list[Path]:
    """Runs `fqbench WORDS` in `count` shards, and returns the parts that were written.

    `folder` must be shared with the nodes. `options` are sbatch's, without their dashes.
    """
    if not shutil.which("sbatch"):
        raise InputError("--slurm needs sbatch: run it on the cluster's login node")
    executor = submitit.SlurmExecutor(folder / "jobs", max_num_timeout=0)
    parameters = {"time": _MINUTES, **options}
    executor.update_parameters(
        job_name="fqbench",
        exclusive=True,
        time=parameters.pop("time"),
        srun_args=["--cpu-bind=none"],
        additional_parameters=parameters,
    )
    parts = {
        number: folder.resolve() / f"{number}-of-{count}.jsonl" for number in range(1, count + 1)
    }
    attempts = dict.fromkeys(parts, 0)
    jobs: dict[int, submitit.Job[tuple[int, str]]] = {}

    def submit(number: int) -> None:
        # From the start, not resumed: contestants that are compared must run on one node.
        own = ["--shard", f"{number}/{count}", "--out", str(parts[number]), "--overwrite"]
        try:
            jobs[number] = executor.submit(run_shard, [*words, *own])
        except submitit.core.utils.FailedJobError as error:
            raise InputError(f"sbatch refused the job: {str(error).strip()}") from None
        attempts[number] += 1
        say(f"shard {number}/{count}: job {jobs[number].job_id}")

    try:
        for number in parts:
            submit(number)
        while jobs:
            time.sleep(_POLL_SECONDS)
            queued = _queued()
            for number, job in list(jobs.items()):
                if queued is None or job.job_id in queued:
                    continue
                finished = _finished(jobs.pop(number))
                say(f"shard {number}/{count}: {'done' if finished else 'lost'}")
                if not finished and attempts[number] < ATTEMPTS:
                    submit(number)
    finally:
        for job in jobs.values():
            job.cancel(check=False)
    return [path for path in parts.values() if path.exists() and path.stat().st_size]
