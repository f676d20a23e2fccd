"""Runs a header under qemu on differing secrets, and compares the instructions and addresses."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fqgen import header
from support.kernels.builds import run

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Target:
    gcc: str  # It also links what clang compiles, with its own run-time library.
    triple: str
    qemu: str
    flags: tuple = ()


def _riscv(extensions):
    flags = (f"-march=rv32{extensions}", "-mabi=ilp32", "-mno-relax")
    return Target("riscv64-unknown-elf-gcc", "riscv32-unknown-elf", "riscv32", flags)


TARGETS = {
    "x86-64": Target("x86_64-linux-gnu-gcc", "x86_64-linux-gnu", "x86_64"),
    "i386": Target("i686-linux-gnu-gcc", "i386-linux-gnu", "i386", ("-march=i386",)),
    "aarch64": Target("aarch64-linux-gnu-gcc", "aarch64-linux-gnu", "aarch64"),
    "cortex-m0": Target(
        "arm-none-eabi-gcc", "arm-none-eabi", "arm", ("-mcpu=cortex-m0", "-mthumb")
    ),
    "cortex-m4": Target(
        "arm-none-eabi-gcc", "arm-none-eabi", "arm", ("-mcpu=cortex-m4", "-mthumb")
    ),
    "riscv32": _riscv("imac"),
    "riscv32-no-multiplier": _riscv("i"),
    "aarch64-big-endian": Target(
        "aarch64-linux-gnu-gcc", "aarch64_be-linux-gnu", "aarch64_be", ("-mbig-endian",)
    ),
    "mips32": Target(
        "mipsel-linux-gnu-gcc", "mipsel-linux-gnu", "mipsel", ("-mno-abicalls", "-G0")
    ),
}


def _calls(f, lanes):
    """Function -> its C, and whether the result r is right for the operands a, b and k."""
    bit = "k & 1" if lanes == 1 else f"(0 - (k & 1)) & {2**lanes - 1}"
    calls = {
        "add": ("F(add, r, a, b)", lambda r, a, b, k: r == f.add(a, b)),
        "sub": ("F(sub, r, a, b)", lambda r, a, b, k: r == f.sub(a, b)),
        "neg": ("F(neg, r, a)", lambda r, a, b, k: r == f.neg(a)),
        "mul": ("F(mul, r, a, b)", lambda r, a, b, k: r == f.mul(a, b)),
        "sqr": ("F(sqr, r, a)", lambda r, a, b, k: r == f.mul(a, a)),
        "inv": ("F(inv, r, a)", lambda r, a, b, k: r == f.inv0(a)),
        "select": (f"F(select, r, a, b, {bit})", lambda r, a, b, k: r == (a, b)[k & 1]),
        "cswap": (f"F(cswap, a, b, {bit}), *r = *b", lambda r, a, b, k: r == (b, a)[k & 1]),
        "mul_small": ("F(mul_small, r, a, k)", lambda r, a, b, k: r == f.mul(a, f.small(k))),
        "mul_base": ("F(mul_base, r, a, b)", lambda r, a, b, k: r == f.mul(a, f.constant_term(b))),
        "frobenius": ("F(frobenius, r, a, 1)", lambda r, a, b, k: r == f.frobenius(a, 1)),
        "mul_wide": (
            "F(mul_wide, w, a, b), F(sqr_wide, w + 1, a), F(add_wide, w, w, w + 1), "
            "F(reduce, r, w)",
            lambda r, a, b, k: r == f.mul(a, f.add(a, b)),
        ),
        "carry": (
            "F(add_lazy, r, a, b), F(sub_lazy, b, a, b), F(carry, r, r), F(carry, b, b), "
            "F(add, r, r, b)",
            lambda r, a, b, k: r == f.add(a, a),
        ),
        "solve": (
            "F(sqr, b, a), F(add, b, b, a), F(solve, r, b), F(trace, b, b), F(add, r, r, b)",
            lambda r, a, b, k: r == a & ~1,
        ),
        "pow": ("F(pow, r, a, request.k, 1)", lambda r, a, b, k: r == f.power(a, k % 256)),
        "batch_inv": ("F(batch_inv, r, a, 2)", lambda r, a, b, k: r == f.inv0(a)),
        "sqrt": ("F(sqrt, r, a)", lambda r, a, b, k: f.mul(r, r) == a),
    }
    if f.p > 2:
        calls["sqrt"] = (
            "reply.answer = (int8_t)(F(sqrt, r, a) + 2 * F(legendre, a))",
            lambda r, a, b, k, answer: (
                (f.mul(r, r), answer) == {0: (0, 1), 1: (a, 3), -1: (0, -2)}[f.legendre(a)]
            ),
        )
    return calls


def _operands(f, size, few):
    """Edges, among them words that are equal or all ones, and then random values."""
    rng, top = random.Random(f.order), 256**size - 1
    edges = [(0, 0, 0), (f.order - 1, f.order - 1, 2**32 - 1)]
    if not few:
        halves = top // (2**64 - 1) * (2**32 - 1) & top
        edges += [(1, f.order - 1, 1), (top, top, 2**31), (0, 1, 2), (halves, top ^ halves, 0xFFFF)]
    count = 2 if few else 8
    return edges + [
        (rng.randint(0, top), rng.randint(0, top), rng.getrandbits(32)) for _ in range(count)
    ]


def tracer(qemu, folder):
    """The plugin."""
    release = int(re.search(rb"\d+", run(f"qemu-{qemu}", "--version").stdout.split()[2])[0])
    if not (plugin := folder / "tracer.so").exists():
        version = f"-DVERSION={1 if release < 9 else 2}"
        run("gcc", "-O2", "-shared", "-fPIC", version, HERE / "tracer.c", "-o", plugin)
    return plugin


@cache
def _support(target, folder):
    """The plugin, and the object that starts a program."""
    plugin, start = tracer(target.qemu, folder), folder / f"start{hash(target)}.o"
    run(target.gcc, *target.flags, *_BARE, "-O2", "-c", HERE / "bare/start.c", "-o", start)
    return plugin, start


_BARE = ("-ffreestanding", "-fno-pic", "-fno-stack-protector", f"-I{HERE / 'bare'}")
_SLOW = {"inv", "batch_inv", "pow", "sqrt", "solve"}


def leaks(case, target, command, folder, text=None, linked=()):
    """The functions whose trace depends on their operands. Every result must be right.

    `command` is gcc or clang, and flags. `text` stands in for the kernel's header, and `linked`
    defines what that only declares.
    """
    f, kernel, target = case.reference, case.kernel, TARGETS[target]
    lanes, size = kernel.lanes, case.size
    calls = {n: call for n, call in _calls(f, lanes).items() if n in case.focused().functions}
    defines = {
        "SIZE": size * lanes,
        "HAS_WIDE": int("mul_wide" in calls),
        "HAS_CONTEXT": int(kernel.run_time_modulus),
        "MODULUS": ", ".join(map(str, f.p.to_bytes(size, "little"))),
        "CALLS": " ".join(
            f"if (request.call == {i}) {c};" for i, (c, _) in enumerate(calls.values())
        ),
    }
    (folder / "calls.h").write_text("".join(f"#define {n} {v}\n" for n, v in defines.items()))
    (folder / "kernel.h").write_text(text or header.wrap(kernel, case.field, "t"), encoding="utf-8")
    plugin, start = _support(target, folder.parent)
    compiler = [target.gcc] if command[0] == "gcc" else ["clang", f"--target={target.triple}"]
    flags = (*target.flags, *_BARE, *command[1:])
    run(*compiler, *flags, "-I.", "-c", HERE / "traced_calls.c", "-o", "calls.o", cwd=folder)
    link = ("-nostdlib", "-static", "-Wl,-e,start", "calls.o", *linked, start, "-lgcc")
    run(target.gcc, *target.flags, *link, cwd=folder)

    asked = [(name, *each) for name in calls for each in _operands(f, size, name in _SLOW)]
    (folder / "requests").write_bytes(
        b"".join(
            bytes([list(calls).index(name)])
            + k.to_bytes(4, "little")
            + b"".join(x.to_bytes(size, "little") * lanes for x in (a, b))
            for name, a, b, k in asked
        )
    )
    with (folder / "requests").open("rb") as requests:
        done = run(f"qemu-{target.qemu}", "-plugin", plugin, "a.out", stdin=requests, cwd=folder)
    hashes, traces, step = done.stderr.split(), defaultdict(set), size * lanes + 1
    assert (len(hashes), len(done.stdout)) == (5 * len(asked) + 1, step * len(asked))
    for i, (name, a, b, k) in enumerate(asked):
        reply = done.stdout[step * i : step * (i + 1)]
        assert reply[:-1] == reply[:size] * lanes, name
        answer = [int.from_bytes(reply[-1:], signed=True)] if name == "sqrt" and f.p > 2 else []
        r = int.from_bytes(reply[:size], "little")
        right = r < f.order and calls[name][1](*map(f.element, (r, a, b)), k, *answer)
        assert right, (name, a, b, k, r)
        for part, trace in zip(("from_bytes", name, "to_bytes"), hashes[5 * i + 2 :], strict=False):
            traces[part, name].add(trace)
    # The library's long product branches on a carry so rare that operands may not show it.
    helpers = re.findall(rb"__aeabi_lmul|__muldi3", (folder / "calls.o").read_bytes())
    varying = {part for (part, _), seen in traces.items() if len(seen) > 1}
    return varying | {name.decode() for name in helpers}
