"""An adapter for 2^61 − 1 with a statement of the test's choice in its `add`."""

import json
import shutil
from pathlib import Path

from support.proving.compilers import driver
from support.running import fqbench

HEADER = Path(__file__).with_name("planted.h")
BELOW_P = 'representation = { value_below = "p" }'


def write(folder, plant="", keys=BELOW_P):
    (adapter := folder / "planted").mkdir(exist_ok=True)
    shutil.copy(HEADER, adapter)
    (adapter / "adapter.toml").write_text(
        f"""arch = ["x86_64", "aarch64"]
[[variant]]
name = "word"
header = "planted.h"
fields = ["2^61-1"]
operations = ["add", "mul"]
defines = {{ PLANT = {json.dumps(plant)} }}
{keys}
"""
    )
    return "--adapters", adapter, "--impl", "planted"


def prove(folder, plant="", *options, keys=BELOW_P, compiler="gcc"):
    chosen = write(folder, plant, keys)
    done = fqbench("prove", *chosen, "--format", "csv", "--cxx", driver(compiler), *options)
    done.by_operation = {row["operation"]: row for row in done.rows}
    return done
