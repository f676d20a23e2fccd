import os
import shutil
import tempfile


def pytest_configure(config):
    """One build cache for the whole test run, and never the user's own unless they name it."""
    if "FQBENCH_CACHE" not in os.environ:
        folder = os.environ["FQBENCH_CACHE"] = tempfile.mkdtemp(prefix="fqbench-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
