"""Compiles generated C into a library that a test can call, and finds primes to test with."""

import ctypes
import shutil
import subprocess

import pytest

PRELUDE = "#include <stddef.h>\n#include <stdint.h>\n"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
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


def is_probable_prime(n):
    bases = (2, 3, 5, 7, 11, 13, 17)
    if any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    powers = (pow(base, (n - 1) >> twos, n) for base in bases)
    return all(x == 1 or any(pow(x, 1 << i, n) == n - 1 for i in range(twos)) for x in powers)


def prime_below(limit):
    return next(n for n in range(limit - 1, 2, -1) if is_probable_prime(n))


def random_prime(bits, rng):
    while True:
        n = rng.getrandbits(bits) | 1 << (bits - 1) | 1
        if is_probable_prime(n):
            return n
