"""Each instruction's model gives what the processor does, or qemu, on edge and random operands."""

import random
import struct
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from fqbench.api.proofs import host_command
from fqbench.build.cache import compile_cached
from fqprove.graph import SECRET, Graph, cone, evaluate
from fqprove.machine import aarch64, aarch64_vectors, x86, x86_masks, x86_vectors
from fqprove.machine.memory import Memory, Region
from fqprove.machine.paths import Walker
from fqprove.process import Process
from fqprove.stopping import Deadline
from support.proving import snippets
from support.proving.compilers import require_x86, toolchain

FLAGS, MEMORY, WORDS = 6, 32, 48  # Places in the state, in words.


@dataclass
class Rig:
    arch: str
    registers: dict
    flags: dict
    pointer: str
    snippets: list
    features: tuple = ()  # That an x86-64 processor needs to run them.


def _places(names, words):
    vectors = {f"v{n}.{i}": 8 + words * n + i for n in range(4) for i in range(words)}
    return {name: i for i, name in enumerate(names.split())} | vectors


X86 = ("x86_64", _places("rax rcx rdx r8 r9 r10", 4), {"CF": 0, "ZF": 6, "SF": 7, "OF": 11}, "rsi")
ARM = ("aarch64", _places("x0 x1 x2 x3 x4 x5", 2), {"V": 28, "C": 29, "Z": 30, "N": 31}, "x7")
RIGS = {
    "x86-64": Rig(*X86, snippets.x86_scalars(), ("avx2", "bmi2", "adx")),
    "avx2": Rig(*X86, snippets.x86_vectors(), ("avx2", "pclmulqdq")),
    "avx512": Rig(*X86, snippets.x86_avx512(), ("avx512ifma", "avx512_vbmi2", "vpclmulqdq")),
    "aarch64": Rig(*ARM, snippets.aarch64_scalars()),
    "neon": Rig(*ARM, snippets.aarch64_vectors()),
}


def opened(rig):
    if rig.arch == "x86_64":
        require_x86()
    chain = toolchain("gcc" if rig.arch == "x86_64" else "aarch64")
    text = Path(__file__).with_name(f"{rig.arch}.S").read_text()
    text += "".join(f".globl s{i}\ns{i}: {each}; ret\n" for i, each in enumerate(rig.snippets))
    made = compile_cached([chain.cc, "-shared"], ("snippets.S", text), ".so")
    return closing(Process(host_command(chain), made))


def state(rig, draw):
    def word():
        half = [0, 1, 2**31 - 1, 2**31, 2**32 - 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000]
        edges = [0, 1, 2**63 - 1, 2**63, 2**64 - 1, draw.choice(half) << 32 | draw.choice(half)]
        return draw.choice([*edges, edges[-1], *(draw.getrandbits(64) for _ in range(4))])

    few = [word() for _ in range(draw.choice((2, 4, 64)))]
    words = [draw.choice(few) for _ in range(WORDS)]
    words[FLAGS] = sum(draw.getrandbits(1) << at for at in rig.flags.values())
    return words


def modelled(rig, walker, entry, word):
    """For each path, its conditions and what it leaves. `word` gives the node for each place."""
    graph = word(0).graph
    memory = Memory(graph, walker.process.constants, -walker.model.return_bytes % 16)
    memory.regions["m"] = Region(8 * (WORDS - MEMORY), 64, True)
    for i in range(MEMORY, WORDS):
        memory.put("m", 8 * (i - MEMORY), 8, word(i))
    cpu = walker.model(memory)
    cpu.registers |= {name: word(i) for name, i in rig.registers.items()}
    cpu.registers[rig.pointer] = graph.address("m")
    cpu.flags = {name: lambda at=at: word(FLAGS).bits(at, 1) for name, at in rig.flags.items()}
    found = []
    for path in walker.paths(cpu, entry, lambda _: True):
        left = {name: path.end.register(name) for name in rig.registers}
        left |= {name: flag() for name, flag in path.end.flags.items()}
        left |= {i: path.end.memory.get("m", 8 * (i - MEMORY), 8) for i in range(MEMORY, WORDS)}
        found.append((path.conditions, left, cone([*left.values(), *dict(path.conditions)])))
    return found


def outcome(paths, words):
    for conditions, left, nodes in paths:
        values = evaluate(nodes, lambda name: words[int(name)])
        assert all(node.lo <= value <= node.hi for node, value in values.items())
        if all(values[node] == value for node, value in conditions):
            return {name: values[node] for name, node in left.items()}
    raise AssertionError("no path is taken")


@pytest.mark.parametrize("tries", [2, pytest.param(300, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("name", RIGS)
def test_models_agree_with_the_processor(name, tries):
    rig, draw, wrong = RIGS[name], random.Random(1), []
    if rig.features:
        require_x86(*rig.features)
    with opened(rig) as process:
        walker, buffer = Walker(process, Deadline(1e9)), process.allocate(8 * WORDS)
        run = process.symbol("run")
        for i, snippet in enumerate(rig.snippets):
            entry, graph = process.symbol(f"s{i}"), Graph()
            unknown = [graph.input(str(j), 2**64 - 1, SECRET) for j in range(WORDS)]
            general = modelled(rig, walker, entry, unknown.__getitem__)
            for attempt in range(tries):
                words, paths = state(rig, draw), general
                if attempt % 3 == 0:  # Constants take other ways through the graph.
                    mixed = [
                        draw.choice((x, graph.const(n)))
                        for x, n in zip(unknown, words, strict=True)
                    ]
                    paths = modelled(rig, walker, entry, mixed.__getitem__)
                (left,) = process.run(
                    {buffer: struct.pack(f"<{WORDS}Q", *words)}, run, buffer, entry
                )
                after = struct.unpack(f"<{WORDS}Q", left)
                real = dict(enumerate(after)) | {x: after[at] for x, at in rig.registers.items()}
                real |= {name: after[FLAGS] >> at & 1 for name, at in rig.flags.items()}
                if names := [x for x, value in outcome(paths, words).items() if value != real[x]]:
                    wrong.append((snippet, names))
                    break
    assert wrong == []


@pytest.mark.parametrize(
    ("arch", "modules"),
    [("x86_64", (x86, x86_masks, x86_vectors)), ("aarch64", (aarch64, aarch64_vectors))],
)
def test_every_model_has_a_snippet(arch, modules):
    seen, graph = set(), Graph()
    unknown = [graph.input(str(j), 2**64 - 1, SECRET) for j in range(WORDS)]
    for rig in (each for each in RIGS.values() if each.arch == arch):
        with opened(rig) as process:
            walker = Walker(process, Deadline(1e9))
            for i in range(len(rig.snippets)):
                modelled(rig, walker, process.symbol(f"s{i}"), unknown.__getitem__)
        seen |= {x for _, name, _ in walker.code.values() for x in (name, name.removeprefix("v"))}
    assert {name for module in modules for name in module.INSTRUCTIONS} - seen == set()
