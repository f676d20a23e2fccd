"""Says in a sentence why a variant does not compile."""

import difflib
import re
import subprocess
import tempfile
from pathlib import Path

from fqbench.build.toolchain import STANDARD
from fqbench.build.tools import run_guarded
from fqbench.compile.array_source import c_task_macro
from fqbench.contract import members
from fqbench.contract.model import Contestant, Variant
from fqbench.system.locations import cache_folder, data_folder

_TIME_LIMIT = 60
_LONGEST = 300
_MARK = "member of the contract: "
_STRICT_C = [
    f"-Werror={name}"
    for name in ("implicit-function-declaration", "incompatible-pointer-types", "int-conversion")
]
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)", re.MULTILINE | re.IGNORECASE)
_ABSENT = re.compile(r"not declared|undeclared|implicit declaration")


def explain(contestant: Contestant, compiler_output: str) -> str:
    """The first thing to put right, given what the compiler or linker said about a unit."""
    if symbol := re.search(r"undefined (?:reference to|symbol:) [`'‘]?([^'’\n]+)", compiler_output):
        told = (
            f"{symbol[1]} is used but defined nowhere; "
            "name its file under sources, or its library under libraries, in adapter.toml"
        )
        if "(" in symbol[1]:  # The linker spells a C++ name with its parameters.
            told += '. If it is a C function, include its header within extern "C" { }'
        return told
    if "recompile with -fPI" in compiler_output:
        return "an archive that it links is not position-independent; build that with -fPIC"
    if contestant.variant.language != "rust" and (sentence := _ask_compiler(contestant)):
        return sentence
    if error := _ERROR.search(compiler_output):
        return _placed(error)
    lines = [line.strip() for line in compiler_output.splitlines() if line.strip()]
    telling = (line for line in lines if "error" in line.lower())
    return next(telling, lines[-1] if lines else "the compiler failed without a word")[:_LONGEST]


def _placed(error: re.Match[str]) -> str:
    file, line, cause = error.groups()
    if cause.startswith('#error "'):
        return cause.removeprefix('#error "').removesuffix('"')
    return f"{file}:{line}: {cause[:_LONGEST]}" if Path(file).is_file() else cause[:_LONGEST]


def _contract(variant: Variant) -> tuple[list[str], dict[str, str]]:
    """The types that the variant must define, and its functions with their parameters."""
    if variant.workload:
        return ["ctx", "call"], members.IN_PLACE_WORKLOAD if variant.in_place else members.WORKLOAD
    if variant.arrays_only:
        own_root = members.OWN_ROOT if variant.routines[0].own_root else {}
        return ["ctx", "arrays"], members.ARRAYS | own_root
    listed = {name: text for name, text in members.OPTIONAL.items() if name in variant.operations}
    wide = ["wide"] if variant.operations & members.WIDE else []
    if "mul_fixed" in listed:
        return ["ctx", "elt", *wide, "fixed"], members.REQUIRED | members.FIX | listed
    return ["ctx", "elt", *wide], members.REQUIRED | listed


def _uses(variant: Variant) -> str:
    """One use of each member, under a file name that tells which member an error is about."""
    types, functions = _contract(variant)
    lines = []
    for name in types:
        lines += [f'#line 1 "{_MARK}{name}"', f"fqb_{name} fqb_use_{name}[1];"]
    for name, parameters in functions.items():
        arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters)).replace(", k", ", 1u")
        use = f"void fqb_use_{name}(fqb_ctx *ctx, {parameters}) {{ fqb_{name}(ctx, {arguments}); }}"
        lines += [f'#line 1 "{_MARK}{name}"', use]
    return "\n".join([*lines, ""])


def _ask_compiler(contestant: Contestant) -> str | None:
    library, variant, toolchain = contestant.library, contestant.variant, contestant.toolchain
    command = [toolchain.cc, *_STRICT_C] if variant.language == "c" else [toolchain.cxx]
    command += [STANDARD[variant.language], *toolchain.flags, *library.compile_flags]
    command += [*variant.flags, f"-I{library.folder}", f"-I{data_folder('runner')}"]
    try:
        with tempfile.NamedTemporaryFile("w", dir=cache_folder()) as uses:
            uses.write(f"{c_task_macro(variant)}\n" if variant.arrays_only else "")
            uses.write(f'#line 1 "<stdin>"\n{variant.source}\n{_uses(variant)}')
            uses.flush()
            command += ["-include", "fqb.h", "-fsyntax-only", "-x", variant.language, uses.name]
            said = run_guarded(command, _TIME_LIMIT).stderr.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        return None
    error = _ERROR.search(said)
    if error is None:
        return None
    types, _ = _contract(variant)
    if unknown := re.match(
        r"(?:unknown type name )?'fqb_(ctx|elt|wide|fixed|call|arrays)'( (?:has|was|does) not|;|$)",
        error[3],
    ):
        return _missing(contestant, f"the type fqb_{unknown[1]}", unknown[1])
    if not error[1].startswith(_MARK):
        return _placed(error)
    name = error[1].removeprefix(_MARK)
    if name in types:
        return f"fqb_{name} must be a complete type that needs no argument to construct"
    if _ABSENT.search(error[3]):
        return _missing(contestant, f"fqb_{name}", name)
    return f"fqb_{name} has the wrong parameters; it must be {members.declaration(name)}"


def _missing(contestant: Contestant, subject: str, name: str) -> str:
    headers = [path for path in contestant.library.folder.glob("*.h*") if path.is_file()]
    texts = [contestant.variant.source, *(path.read_text(errors="replace") for path in headers)]
    known = {*members.REQUIRED, *members.WORKLOAD, *members.OPTIONAL, *members.FIX}
    known |= {"ctx", "elt", "wide", "fixed", "call", "field", "arrays", "task", "bit_reversed"}
    known |= {*members.ARRAYS, *members.OWN_ROOT}
    strangers = {word for text in texts for word in re.findall(r"\bfqb_(\w+)", text)} - known
    if near := difflib.get_close_matches(name, sorted(strangers), n=1, cutoff=0.5):
        return f"{subject} is not defined; is fqb_{near[0]} meant to be it?"
    if name in members.OPTIONAL:
        advice = f"define {members.declaration(name)}, or take {name} out of operations"
        return f"{subject} is not defined; {advice}"
    if (
        name
        in members.REQUIRED | members.WORKLOAD | members.FIX | members.ARRAYS | members.OWN_ROOT
    ):
        return f"{subject} is not defined; it must be {members.declaration(name)}"
    return f"{subject} is not defined before it is used"
