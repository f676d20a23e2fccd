"""Compares each library adapter with a loop written directly on that library's API.

The loops of loops/ enter one run as whole workloads, so the same clock times both and the oracle
checks both. Arguments name adapters or variants; any others are passed to `fqbench bench`.
Exits with 1 if an adapter is over 5% slower.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from fqbench.adapters.discovery import find_adapters
from fqbench.fields.reader import parse_field
from fqbench.system.locations import cache_folder

LOOPS = Path(__file__).resolve().parent / "loops"
TOLERANCE = 1.05
# Passes of two operations: enough to hide a call's ends, and for sums to defeat branch prediction.
OPERATIONS = {"add": ("+", 2048), "mul": ("*", 512)}
EXTENSION, SMALL_BINARY = "GF((2^32-5)^5)", "GF(2^15)"
FIELDS = {
    "gmp": {"mpz": "p4w", "mpn": "p4w", "mpn_redc": "p4w", "mpn_bdiv": "p4w"},
    "ntl": {
        "zz_p": "p50b", "ZZ_p": "p4w", "GF2E": "GF(2^251)", "zz_pE": EXTENSION, "ZZ_pE": EXTENSION
    },
    "flint": {
        "nmod": "p50b", "nmod_redc": "p50b", "mpn_mod": "p4w", "fmpz_mod": "p4w",
        "fq_nmod": EXTENSION, "fq": EXTENSION, "fq_zech": SMALL_BINARY,
    },
    "givaro": {
        "mont32": "40499", "uint32": "2^32-5", "extended": "p50b", "uint64": "p50b",
        "RecInt": "p2w", "Integer": "p4w", "GFqDom": SMALL_BINARY, "Extension": EXTENSION,
    },
    "openssl": {"BN": "p4w", "BN_GF2m": "GF(2^251)"},
}  # fmt: skip


def table(values: dict[str, object]) -> str:
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


def write_traces(folder: Path) -> None:
    """A scalar makes the harness start each run afresh, as a whole workload does."""
    for operation, (sign, passes) in OPERATIONS.items():
        lines = ["scalar k bits 1", "input x, y", "output y", "cswap x with y if k[0]"]
        lines += [f"repeat {passes}", f"x = x {sign} y", f"y = y {sign} x", "end", ""]
        (folder / f"{operation}-loop.trace").write_text("\n".join(lines))


def write_adapter(folder: Path, library: str) -> None:
    original = find_adapters()[library]
    keys = ("pkg_config", "libraries", "flags", "link_flags")
    text = table(
        {"language": "c++", "opt_in": True, **{key: getattr(original, key) for key in keys}}
    )
    for variant, field in FIELDS[library].items():
        for operation, (_, passes) in OPERATIONS.items():
            text += "[[variant]]\n" + table(
                {
                    "name": f"{variant}.{operation}",
                    "header": str(LOOPS / f"on_{library}.hpp"),
                    "fields": [field],
                    "workload": str(folder / f"{operation}-loop.trace"),
                    f"defines.VARIANT_{variant}": 1,
                    "defines.OPERATION": operation,
                    "defines.PASSES": passes,
                }
            )
    (folder / f"{library}-by-hand").mkdir(exist_ok=True)
    (folder / f"{library}-by-hand" / "adapter.toml").write_text(text)


def write_suite(folder: Path, chosen: list[tuple[str, str]]) -> Path:
    text = ""
    for library, variant in chosen:
        field = FIELDS[library][variant]
        group: dict[str, object] = {
            "fields": [field],
            "traces": [*OPERATIONS],
            "modes": ["latency"],
            "impls": [f"{library}/{variant}"],
        }
        loops = [f"{operation}-loop.trace" for operation in OPERATIONS]
        by_hand = [f"{library}-by-hand/{variant}.{operation}" for operation in OPERATIONS]
        text += f"[[group]]\n{table(group)}"
        text += f"[[group]]\n{table(group | {'traces': loops, 'impls': by_hand})}"
    (folder / "by-hand.toml").write_text(text)
    return folder / "by-hand.toml"


def measure(chosen: list[tuple[str, str]], options: list[str]) -> dict[tuple[str, str, str], float]:
    """Cycles by implementation, field and trace."""
    folder = cache_folder() / "by-hand"  # A fixed place, so that the builds are kept.
    folder.mkdir(parents=True, exist_ok=True)
    write_traces(folder)
    for library in FIELDS:
        write_adapter(folder, library)
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "fqbench", "bench", str(write_suite(folder, chosen))]
        command += ["--adapters", str(folder), "--format", "csv", "--out", f"{scratch}/run.jsonl"]
        done = subprocess.run([*command, *options], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}\nthe run failed")
    return {
        (row["impl"], parse_field(row["field"]).canonical, row["trace"]): float(row["cycles"])
        for row in csv.DictReader(done.stdout.splitlines())
        if row["cycles"]
    }


def main(words: list[str]) -> int:
    every = [(library, variant) for library in FIELDS for variant in FIELDS[library]]
    chosen = [each for each in every if each[0] in words or "/".join(each) in words] or every
    names = {*FIELDS, *map("/".join, every)}
    cycles = measure(chosen, [word for word in words if word not in names])
    print(f"{'':18}{'field':16}{'':4}{'adapter':>9}{'by hand':>9}{'ratio':>7}")
    slow = False
    for library, variant in chosen:
        spelling = FIELDS[library][variant]
        field = parse_field(spelling).canonical
        for operation, (_, passes) in OPERATIONS.items():
            ours = cycles[f"{library}/{variant}", field, operation]
            loop = cycles[f"{library}-by-hand/{variant}.{operation}", field, f"{operation}-loop"]
            by_hand = loop / (2 * passes)
            mark = "  slow" * (ours > TOLERANCE * by_hand)
            slow |= bool(mark)
            name = f"{library + '/' + variant:18}{spelling:16}{operation:4}"
            print(f"{name}{ours:9.1f}{by_hand:9.1f}{ours / by_hand:7.2f}{mark}")
    return int(slow)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
