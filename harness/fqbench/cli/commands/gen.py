"""fqbench gen"""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fqbench.api.generator import kernels_for
from fqbench.cli.commands import EXACT_FLAGS
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import host_machine
from fqbench.targets.registry import TARGETS, small_machine
from fqcore.files import write_whole
from fqcore.machine import Machine
from fqgen import catalog, header, rust
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec

if TYPE_CHECKING:
    from fqbench.cli.exported_traces import Exported

EXAMPLES = """examples:
  fqbench gen 2^255-19 --tag c25519 -o c25519.h
  fqbench gen bls12-381-scalar --lang rust --traits ff --arch all -o fr.rs
  fqbench gen --trace curve25519 -o x25519.h
  fqbench gen p256 --extern -o p256.c
  fqbench gen p256 --prove --cxx clang++ --cflags=-O3 -o p256.h
  fqbench gen bls12-381-base --list
  fqbench gen bls12-381-base --tag fp --variant barrett -o fp.h
  fqbench gen 2^255-19 --tag c25519 --tune curve25519 -o c25519.h
  fqbench gen babybear --arrays --tune -o bb.h"""

# What a header for another processor may use. It tests the compiler's macros before it does.
_FEATURES: dict[str, tuple[str, ...]] = {
    "x86_64": ("bmi2", "adx", "pclmulqdq", "fma", "avx2", "avx512f", "avx512ifma"),
    "aarch64": ("asimd", "pmull"),
    "portable": (),
}
_FEATURES["all"] = (*_FEATURES["x86_64"], *_FEATURES["aarch64"])
_SUFFIXES = {"c": ".h", "rust": ".rs"}
_C_SUFFIXES = frozenset({".h", ".hh", ".hpp", ".hxx", ".c", ".cc", ".cpp", ".cxx"})
# Other languages and formats. Any other suffix will do, as builds write to x.h.tmp.
_FOREIGN_SUFFIXES = frozenset(
    {".go", ".py", ".sage", ".zig", ".nim", ".java", ".kt", ".cs", ".swift", ".js", ".ts"}
    | {".ml", ".hs", ".jl", ".rb", ".sol", ".jazz", ".s", ".asm", ".ll", ".v", ".sv", ".vhd"}
    | {".o", ".a", ".so", ".wasm", ".json", ".jsonl", ".toml", ".csv", ".html", ".pdf", ".gz"}
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("field", nargs="?", help="a name or a formula (default: the one that --trace is for)")
    add("--trace", action="append", default=[], help="add this whole trace as one function")
    add("--tag", help="C's names begin with fq_TAG_ (default: the output file's name)")
    add("-o", "--out", type=Path, metavar="FILE", help="default, or -: standard output")
    add("--lang", type=str.lower, choices=_SUFFIXES, help="default: rust for FILE.rs, else c")
    add("--traits", choices=rust.TRAITS, help="in Rust, implement ff::PrimeField")
    add("--extern", action="store_true", help="in C, write functions that can be linked to")
    choice = parser.add_mutually_exclusive_group().add_argument
    choice("--variant", help="default: the best guess among the constant-time ones")
    choice(
        "--tune",
        metavar="TRACE",
        nargs="?",
        const="",
        help="measure the variants on this trace and write the winner; "
        "with --trace, measure the ways to compile that; "
        "with --arrays, measure the thresholds of polymul and matmul",
    )
    choice("--list", action="store_true", help="list the field's variants")
    add("--arrays", action="store_true", help="add vectors, NTTs, polynomials and matrices")
    add("--prove", action="store_true", help="write it only if its compiled arithmetic is proved")
    add("--cxx", action="append", default=[], metavar="COMPILER", help="what --prove builds with")
    add("--cflags", action="append", default=[], metavar="FLAGS", help=EXACT_FLAGS)
    add("--variable-time", action="store_true", help="let --tune pick variable-time code")
    add("--mode", choices=("latency", "throughput"), default="latency", help="what --tune measures")
    add("--arch", choices=_FEATURES, help="whose assembly to include (default: this machine's)")
    add("--target", choices=list(TARGETS)[1:], help="write for this small processor instead")
    add("--word-bits", type=int, choices=(8, 32, 64), default=64, help="below 64: no assembly")


def _machine(arguments: argparse.Namespace) -> Machine:
    if arguments.target:
        return small_machine(arguments.target)
    if arguments.word_bits != 64:
        if arguments.arch not in (None, "portable"):
            raise InputError(f"--arch {arguments.arch} has 64-bit words")
        return Machine("portable", arguments.word_bits)
    if arguments.arch:
        return Machine(arguments.arch, 64, frozenset(_FEATURES[arguments.arch]))
    return host_machine()


def _language(arguments: argparse.Namespace) -> str:
    """It refuses the options of the other one."""
    named_so = arguments.out and arguments.out.suffix.lower() == ".rs"
    language: str = arguments.lang or ("rust" if named_so else "c")
    if language == "c" and arguments.traits:
        raise InputError("--traits is for Rust; add --lang rust")
    for option in ("extern", "arrays", "target", "prove") if language == "rust" else ():
        if getattr(arguments, option):
            advice = {
                "extern": "a Rust module's functions are already public",
                "target": "--word-bits 32 writes portable Rust for a small processor",
            }.get(option, "write C with --extern, and link to it from Rust")
            raise InputError(f"--{option} is only for C; {advice}")
    return language


def _destination(out: Path | None, language: str) -> Path | None:
    """None stands for standard output."""
    if out is None or str(out) == "-":
        return None
    suffix, advice = out.suffix.lower(), f"give -o {out.with_suffix(_SUFFIXES[language])}"
    if suffix in _FOREIGN_SUFFIXES:
        raise InputError(
            f"gen writes only C and Rust, and {out.suffix} names another kind of file; {advice}"
        )
    if suffix in (_C_SUFFIXES if language == "rust" else {".rs"}):
        raise InputError(f"{out.suffix} is no name for --lang {language}; {advice}")
    return out


def _describe(kernel: Kernel) -> str:
    leaky = ", ".join(sorted(kernel.variable_time))
    return f"{kernel.summary.rstrip('.')}; {f'variable-time {leaky}' if leaky else 'constant-time'}"


def _with_arrays(spec: FieldSpec, machine: Machine, variant: str | None) -> list[Kernel]:
    kernels = catalog.with_arrays(spec, machine)
    if not kernels:
        raise InputError("--arrays needs 64-bit words; --arch portable writes it for any compiler")
    if variant and variant not in (names := [each.name for each in kernels]):
        raise InputError(
            f"--arrays holds elements in its own way, so --variant is one of {', '.join(names)}"
        )
    return kernels


def _tuned(
    arguments: argparse.Namespace,
    field: Field,
    spec: FieldSpec,
    kernels: list[Kernel],
    whole: "Exported | None",
) -> tuple[Kernel | None, Sequence[str]]:
    """The winner, and what was measured as lines of text."""
    from fqbench.api import fusing, ranking, thresholds  # Plain `gen` needs no harness.
    from fqbench.traces.reader import load_trace

    if _machine(arguments) != host_machine():
        raise InputError("--tune measures on this machine, so it cannot write for another")
    if arguments.arrays:
        largest = thresholds.largest_sizes(arguments.tune, field)
        tuned = thresholds.tune(field, kernels[0].modules(spec)[0].settings, largest, progress=True)
        winner: Kernel | None = catalog.with_arrays(spec, host_machine(), tuned.thresholds)[0]
        lines, failures = tuned.lines, tuned.failures
    elif thresholds.names_tasks(arguments.tune):
        raise InputError(f"--tune {arguments.tune} is for array functions; add --arrays")
    elif whole:
        if len(whole.traces) > 1 or arguments.tune not in ("", *arguments.trace):
            raise InputError("with --trace, --tune measures that one trace, and takes no other")
        ways = fusing.trials(fusing.usual_kernel(kernels), host_machine())
        tried = [whole.kernel(way) for way in ways]
        ranked = ranking.rank(tried, field, whole.traces[0], arguments.mode, progress=True)
        winner, lines, failures = ranked.winner, ranked.lines(), ranked.failures
    elif not arguments.tune:
        raise InputError("--tune needs a trace, as in --tune mul")
    else:
        trace, leaky = load_trace(arguments.tune), arguments.variable_time
        ranked = ranking.rank(kernels, field, trace, arguments.mode, leaky, progress=True)
        winner, lines, failures = ranked.winner, ranked.lines(), ranked.failures
    print(*lines, sep="\n", file=sys.stderr)
    for failed in failures:
        print(f"{failed.cell.impl}: {failed.status}: {failed.message}", file=sys.stderr)
    return None if failures else winner, lines


def _proved(
    arguments: argparse.Namespace,
    text: str,
    tag: str,
    kernel: Kernel,
    field: Field,
    whole: "Exported | None",
) -> bool:
    from fqbench.api.header_proofs import header_proofs
    from fqbench.api.proofs import usable
    from fqbench.build.toolchain import host_toolchains
    from fqbench.cli.proof_tables import table_lines

    toolchains = map(usable, host_toolchains(arguments.cxx, arguments.cflags, exact=True))
    traces = whole.traces if whole else ()
    found = [
        x for each in toolchains for x in header_proofs(text, tag, kernel, field, each, traces)
    ]
    print(*table_lines(found), sep="\n", file=sys.stderr)
    if not (passes := all(proof.passes for proof in found)):
        print("fqbench: the header is not written", file=sys.stderr)
    return passes


def _exported(arguments: argparse.Namespace) -> "Exported | None":
    if not arguments.trace:
        if not arguments.field:
            raise InputError("name a field, as in fqbench gen p256, or a trace with --trace")
        return None
    if arguments.arrays:
        raise InputError("--arrays holds elements in its own way; give --trace a file of its own")
    from fqbench.cli.exported_traces import exported

    whole = exported(arguments.trace, arguments.field)
    if arguments.prove:
        from fqbench.api.header_proofs import trace_claim

        for trace in whole.traces:  # A refusal comes before the long work.
            trace_claim(trace, whole.field)
    return whole


def run(arguments: argparse.Namespace) -> int:
    if (arguments.cxx or arguments.cflags) and not arguments.prove:
        raise InputError(
            "--cxx and --cflags are for --prove; a header is the same for any compiler"
        )
    if arguments.prove and (arguments.target or arguments.arrays):
        raise InputError(f"--prove does not cover --{'arrays' if arguments.arrays else 'target'}")
    language = _language(arguments)
    whole = _exported(arguments)
    field, machine = whole.field if whole else parse_field(arguments.field), _machine(arguments)
    spec, kernels = kernels_for(field, machine)
    variant = (arguments.variant or "").removeprefix("fq/") or None
    if arguments.arrays:
        kernels = _with_arrays(spec, machine, variant)
        variant = variant or kernels[0].name
    if language == "rust" and (arguments.list or arguments.tune is not None):
        kernels = [each for each in kernels if rust.can_print(each, spec)]
    if arguments.list:
        width = max(len(each.name) for each in kernels)
        print(*(f"{each.name:{width}}  {_describe(each)}" for each in kernels), sep="\n")
        return 0
    out = _destination(arguments.out, language)
    tag = arguments.tag or (out.stem if out else "")
    if language == "c" and not tag:
        raise InputError("give --tag, which the header's names begin with")
    command = shlex.join(["fqbench", *arguments.words])

    def written(kernel: Kernel) -> str:
        if language == "rust":
            return rust.wrap(kernel, spec, command, arguments.traits)
        return header.wrap(kernel, spec, tag, command, arguments.extern)

    try:
        if whole:
            kernel = whole.kernel(whole.way(variant, spec, kernels, machine))
        else:
            kernel = catalog.choose(spec, machine, variant)
        text = written(kernel)
    except ValueError as error:
        raise InputError(str(error)) from None
    if arguments.tune is not None:
        winner, lines = _tuned(arguments, field, spec, kernels, whole)
        if not winner:
            return 1
        lines = [*["Measured as C."] * (language == "rust"), *lines]
        comment = "".join(f" * {line.replace('*', '')}\n" for line in lines)
        text = f"{written(winner)}\n/*\n{comment} */\n"
        kernel = winner
    if arguments.prove and not _proved(arguments, text, tag, kernel, field, whole):
        return 1
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, text)
    else:
        sys.stdout.write(text)
    return 0
