"""Compiles generated C into a library that a test can call."""

import ctypes
import shutil
import subprocess

import pytest

from fqgen.header import prelude

PRELUDE = prelude()
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wno-overlength-strings", "-Werror"]
BUILDS = {
    "native": ["gcc", "-std=c99", "-O2", "-march=native"],
    "portable": ["gcc", "-std=c99", "-O1", "-DFQ_PORTABLE", "-DFQ_VERIFY"],
    "no-int128": ["gcc", "-std=c99", "-O1", "-DFQ_PORTABLE", "-U__SIZEOF_INT128__"],
    "unoptimised": ["gcc", "-std=c99", "-O0", "-march=native", "-DFQ_VERIFY"],
    "sanitized": [
        *("gcc", "-std=c99", "-O1", "-DFQ_PORTABLE", "-DFQ_VERIFY"),
        *("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"),
    ],
    "c++": ["g++", "-xc++", "-std=c++17", "-O2", "-march=native", "-fno-omit-frame-pointer"],
    "clang": ["clang", "-std=c99", "-O2", "-march=native"],
    "clang++": ["clang", "-xc++", "-std=c++17", "-O0", "-march=native"],
}


def compile_quietly(source, folder, build, flags=("-shared", "-fPIC")):
    compiler, *options = BUILDS[build]
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    number = len(list(folder.glob("*.c")))
    path, output = folder / f"unit{number}.c", folder / f"unit{number}.out"
    path.write_text(source)
    command = [compiler, *options, *WARNINGS, *flags, path, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:4000]
    return output


def load(source, folder, build):
    return ctypes.CDLL(compile_quietly(source, folder, build))


def exports(*names):
    """C that lets `function` find these static functions."""
    return "".join(f"void (*export_{name})(void) = (void (*)(void)){name};\n" for name in names)


def function(library, name):
    return ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.c_void_p.in_dll(library, f"export_{name}").value)


def memory(size):
    """Zeroed, and aligned for any vector."""
    block = ctypes.create_string_buffer(size + 64)
    return (ctypes.c_char * size).from_buffer(block, -ctypes.addressof(block) % 64)
