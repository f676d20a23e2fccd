"""Compiles many kernels into one program, runs a script on each, and compares with Python.

    check([case(2**255 - 19), *variants([Binary(0x11B)])], "unoptimised", tmp_path)

A new function is a row of `functions.FUNCTIONS`. A new kind of field is a class in
`reference.KINDS`, and a new compiler is a row of `builds.BUILDS`.

The rig knows only what the docs promise of the generator and its headers.
"""

import re
import shutil
import struct
from functools import lru_cache
from pathlib import Path

import pytest

from fqgen import header
from support.kernels.builds import compile_program, run, tool
from support.kernels.exercises import script_for
from support.kernels.functions import FUNCTIONS
from support.kernels.script import REGISTERS, WIDE_REGISTERS, code_of

_DRIVER = Path(__file__).with_name("driver.c")
# A signature's letter -> the C for the argument at position {}.
_ARGUMENTS = {
    **dict.fromkeys("raxRA", "(e + command.numbers[{}])"),
    **dict.fromkeys("Ww", "(w + command.numbers[{}])"),
    **dict.fromkeys("km", "secrets[{}]"),
    "n": "command.numbers[{}]",
    "i": "secret_input()",
    "K": "secret_word()",
    "p": "input",
    "o": "output",
}


def check(cases, build, folder, rounds=4, library=None):
    """Every function of each case. `rounds` says how many seeded operands join the edges.

    With a `library`, such as rust.Library, the kernels are compiled apart and linked.
    """
    check_scripts([script_for(case, rounds) for case in cases], build, folder, library=library)


def check_scripts(scripts, build, folder, before="", library=None):
    """Scripts of the test's own. `before` is C that precedes the kernels."""
    source, numbers = source_for(scripts, library)
    linked = library.compile() if library else ()
    errors = _play(scripts, numbers, compile_program(before + source, build, folder, linked=linked))
    assert not errors, errors[:4000]


def leaks(cases, build, folder, library=None):
    """For each case, the functions in which valgrind saw a secret steer a branch or an address.

    Every result must be right too. The details are in valgrind.log.
    """
    include = Path(tool("valgrind")).resolve().parents[1] / "include"
    if not (include / "valgrind/memcheck.h").exists():
        pytest.skip("valgrind's headers are not installed")
    shutil.copytree(include / "valgrind", folder / "valgrind", dirs_exist_ok=True)
    scripts = [script_for(case, rounds=1, most=2) for case in cases]
    source, numbers = source_for(scripts, library)
    linked = library.compile() if library else ()
    program = compile_program(source, build, folder, "-DWATCHED", "-isystem", ".", linked=linked)
    watch = ["valgrind", "--quiet", "--error-limit=no", f"--log-file={folder / 'valgrind.log'}"]
    found = [set() for _ in cases]
    for line in _play(scripts, numbers, [*watch, *program]).splitlines():
        script, code = map(int, line.split())
        found[script].add(FUNCTIONS[code].name)
    return found


def source_for(scripts, library=None):
    """The program, and the number in it of each script's kernel. Scripts whose kernels are the same
    text, as for a run-time modulus, share one copy."""
    numbers, known, kernels, callers = [], {}, [], []
    for index, script in enumerate(scripts):
        case = script.case
        key = (_text(case, "t"), *sorted(script.called)) if case.kernel.run_time_modulus else index
        if key not in known:
            known[key] = len(known)
            kernels.append((library.declarations if library else _text)(case, f"t{known[key]}"))
            callers.append(_caller(script, f"t{known[key]}"))
        numbers.append(known[key])
    table = ", ".join(f"call_t{number}" for number in known.values())
    dispatch = (
        "static void call(uint32_t kernel) {\n"
        f"  static void (*const callers[])(void) = {{{table}}};\n"
        "  callers[kernel]();\n}\n"
    )
    parts = [header.prelude(), *kernels, f'#include "{_DRIVER}"', *callers, dispatch]
    return "\n".join(parts), numbers


@lru_cache(64)
def _text(case, tag):
    if case.exported:
        return header.wrap(case.kernel, case.field, tag)
    return case.kernel.emit(tag)


def _caller(script, tag):
    """C that makes the call that `command` asks for. It compiles only if the macros are right."""
    case, kernel = script.case, script.case.kernel
    rows = [row for name, row in script.rows.items() if name in script.called]
    lines = [f"static @elt e[{REGISTERS}];", "SECRET(e, sizeof e);"]
    if any("W" in row.signature for row in rows):
        lines += [f"static @wide w[{WIDE_REGISTERS}];", "SECRET(w, sizeof w);"]
    lines += ["static @ctx ctx;"] * kernel.run_time_modulus
    for name, value in case.macros.items():
        lines.append(f"(void)sizeof(char[FQ_{tag.upper()}_{name} == {value} ? 1 : -1]);")
    lines.append("switch (command.function) {")
    for row in rows:
        lines.append(f"case {code_of(row)}: {_statement(row, kernel.run_time_modulus)} break;")
    lines += ["default: abort();", "}"]
    body = "".join(f"  {line}\n" for line in lines).replace("@", f"fq_{tag}_")
    return f"static void call_{tag}(void) {{\n{body}}}\n"


def _statement(row, with_context):
    letters = row.signature.lstrip("=")
    arguments = [_ARGUMENTS[letter].format(i) for i, letter in enumerate(letters)]
    if row.body:
        return re.sub(r"\$(\d)", lambda match: arguments[int(match[1])], row.body)
    context = ["&ctx"] if with_context and row.name != "opaque" else []
    call = f"@{row.name}({', '.join(context + arguments)})"
    return f"answer((int32_t){call});" if row.signature[0] == "=" else f"{call};"


def _play(scripts, numbers, program):
    """What the program wrote to standard error."""
    assert scripts, "there is no case"
    commands = b"".join(
        struct.pack("<2I", number, len(script.commands)) + b"".join(script.commands)
        for number, script in zip(numbers, scripts, strict=True)
    )
    done, position = run(*program, input=commands), 0
    for script in scripts:
        position = script.compare(done.stdout, position)
    assert position == len(done.stdout), "the program printed too much or too little"
    return done.stderr.decode()
