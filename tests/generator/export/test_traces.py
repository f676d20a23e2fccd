"""Exported traces, in C and in Rust: their answers, and that they take constant time."""

import random
import subprocess
from dataclasses import replace

import pytest

from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace
from generator.constant_time.traced import tracer
from generator.export.programs import Export
from generator.export.steps import steps
from generator.export.test_rust_users import lint
from support import random_traces
from support.kernels.builds import HOST_FEATURES, run
from support.known_answers import answers

X25519 = answers("curve25519")
LADDER = Export(X25519.trace, X25519.field, "--arch all")
# RFC 7748, section 5.2.
AFTER_1000 = bytes.fromhex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51")
UNITS = {
    "plain": (),
    "adx": ("adx", "bmi2"),
    "avx2": ("adx", "bmi2", "avx2"),
    "ifma": ("adx", "bmi2", "avx2", "avx512f", "avx512vl", "avx512dq", "avx512ifma"),
}
BEST = [name for name, features in UNITS.items() if set(features) <= HOST_FEATURES][-1]
ON_ARM = ("aarch64", "oldest-rustc -O --target=aarch64-unknown-linux-gnu")
sweep = pytest.mark.sweep


def build_for(compiler, unit):
    if not set(UNITS[unit]) <= HOST_FEATURES:
        pytest.skip(f"this processor lacks {unit}")
    name, *flags = compiler.split()
    option = "-Ctarget-feature=+" if "rustc" in name else "-m"
    return " ".join([name, *(option + each for each in UNITS[unit]), *flags])


def ladder_on(unit):
    """By default, AVX2 is used only if a model of a core finds it quicker."""
    return replace(LADDER, options="--arch all --variant fused-avx2") if unit == "avx2" else LADDER


def ask(program, export, rows, outputs, *before):
    """It must give those outputs. Each lane meets each row."""
    groups = [[(i + lane) % len(rows) for lane in range(export.lanes)] for i in range(len(rows))]
    requests = b"".join(export.request(*(rows[i] for i in group)) for group in groups)
    done = run(*before, *program, input=requests)
    assert done.stdout == b"".join(export.reply(*(outputs[i] for i in group)) for group in groups)
    return done.stderr


def check_rfc_7748(program):
    ask(program, LADDER, X25519.rows, X25519.outputs)
    k = u = (9).to_bytes(32, "little")
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(1000):
            process.stdin.write(u[:31] + bytes([u[31] & 127]) + k)
            process.stdin.flush()
            k, u = process.stdout.read(32), k
    assert k == AFTER_1000


def test_x25519_in_rust(tmp_path):
    check_rfc_7748(LADDER.program(build_for("rustc", BEST), tmp_path))
    lint(tmp_path / "f.rs", "-Ctarget-cpu=native")


def test_x25519_in_c_that_is_linked_to(tmp_path):
    check_rfc_7748(LADDER.program(build_for("gcc -O0 extern", BEST), tmp_path))


@sweep
@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("compiler", ["gcc -O2", "clang -O2 extern", "rustc -O"])
def test_x25519_on_each_unit(compiler, unit, tmp_path):
    check_rfc_7748(ladder_on(unit).program(build_for(compiler, unit), tmp_path))


@sweep
@pytest.mark.parametrize(
    "build", [*ON_ARM, "rustc -O --cfg=fq_portable", "oldest-rustc -O -Ctarget-cpu=native"]
)
def test_x25519_elsewhere(build, tmp_path):
    check_rfc_7748(LADDER.program(build, tmp_path))


def extremes():
    """Operands whose bits differ as far as they can, with the oracle's outputs."""
    rows = [Operands((0,), (0,)), Operands((2**255 - 20,), (2**256 - 1,)), X25519.rows[0]]
    return rows, list(map(Oracle(X25519.trace, X25519.field).outputs, rows))


@sweep
@pytest.mark.parametrize("unit", ["plain", "adx", "avx2"])
@pytest.mark.parametrize("compiler", ["gcc -O2", "clang -O2", "rustc -O", "rustc"])
def test_x25519_under_valgrind(compiler, unit, tmp_path):
    program = ladder_on(unit).program(build_for(compiler, unit), tmp_path, "-DWATCHED")
    assert not ask(program, LADDER, *extremes(), "valgrind", "--quiet")


def stepped(program):
    """The steps of each call."""
    rows, outputs = extremes()
    found = list(steps(ask(program, LADDER, rows, outputs)))
    starts = [at for at, step in enumerate(found) if step[1] == found[0][1]]
    assert len(starts) == len(rows)
    return [found[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


@sweep
@pytest.mark.parametrize(("unit", "product"), [("avx2", "vpmuludq"), ("ifma", "vpmadd52luq")])
@pytest.mark.parametrize("compiler", ["gcc -O2", "rustc -O"])
def test_x25519_takes_the_same_steps_on_the_processor(compiler, unit, product, tmp_path):
    first, *others = stepped(
        ladder_on(unit).program(build_for(compiler, unit), tmp_path, "-DSTEPPED")
    )
    assert sum(step[0] == product for step in first) > 255
    assert all(each == first for each in others)


@sweep
@pytest.mark.parametrize("leak", ["if (in[32]) sink[0] = 1;", "sink[in[32]] = 1;"])
def test_a_planted_leak_shows_in_the_steps_and_under_valgrind(leak, tmp_path):
    planted = tmp_path / "planted.c"
    planted.write_text(
        "void __real_compute(unsigned char *, const unsigned char *);\n"
        "void __wrap_compute(unsigned char *out, const unsigned char *in) {\n"
        f"  static volatile char sink[256];\n  {leak}\n  __real_compute(out, in);\n}}\n"
    )
    build, wrapped = build_for("gcc -O1", "adx"), (planted, "-Wl,--wrap=compute")
    first, second, _ = stepped(LADDER.program(build, tmp_path, "-DSTEPPED", *wrapped))
    assert first != second
    program = LADDER.program(build, tmp_path, "-DWATCHED", *wrapped)
    assert b"uninitialised" in ask(program, LADDER, *extremes(), "valgrind", "--quiet")


@sweep
@pytest.mark.parametrize("build", [f"{ON_ARM[0]} -UFQ_VERIFY", ON_ARM[1]])
def test_x25519_takes_the_same_steps_on_aarch64(build, tmp_path):
    qemu, program = LADDER.program(build, tmp_path)
    plugin = tracer("aarch64", tmp_path)
    hashes = ask([qemu, "-plugin", plugin, program], LADDER, *extremes()).split()
    # The last system calls read and write for each of three rows, and find the input's end.
    assert len(set(hashes[-6::2])) == 1 and hashes[-2] != hashes[-1]


def seeded(export):
    rng, field = random.Random(export.trace.name), export.field
    inputs = [field.characteristic if each.base else field.order for each in export.trace.inputs]
    rows = [
        Operands(
            tuple(map(rng.randrange, inputs)),
            tuple(rng.getrandbits(each.bits) for each in export.trace.scalars),
        )
        for _ in range(3)
    ]
    return rows, list(map(Oracle(export.trace, field).outputs, rows))


@sweep
@pytest.mark.parametrize(
    "build", ["native extern", "rustc -O -Ctarget-cpu=native", "rustc --cfg=fq_portable"]
)
@pytest.mark.parametrize(
    ("trace", "field", "variant", "lanes"),
    [
        ("curve25519", "2^255-19", "fused-avx2-x4", 4),
        ("curve25519", "2^255-19", "fused-ifma-x8", 8),
        ("curve25519-keygen", "2^255-19", "unsaturated", 1),
        ("curve448", "", "", 1),
        ("surf127eps", "", "", 1),
        ("curve2_251", "", "", 1),
        ("poseidon2-16", "babybear", "", 1),
        ("poseidon2-16", "babybear", "fused-packed-x8", 8),
        ("jacobian-add", "p256", "", 1),
        ("edwards-dbl", "bls12-381-fp2", "", 1),
        ("ntt16", "goldilocks", "", 1),
        ("matrix3", "bn254-base", "fused-scalar", 1),
        ("dot8-lazy", "qm31", "", 1),
    ],
)
def test_shipped_traces_match_the_oracle(trace, field, variant, lanes, build, tmp_path):
    loaded = load_trace(trace)
    options = "--arch all" + f" --variant {variant}" * bool(variant)
    export = Export(loaded, parse_field(field or loaded.field), options, lanes)
    ask(export.program(build, tmp_path), export, *seeded(export))
    if "rustc" in build:
        lint(tmp_path / "f.rs", build.split()[-1])


@sweep
@pytest.mark.parametrize("build", ["native", "rustc -Ctarget-cpu=native"])
def test_any_names_and_idle_operations(build, tmp_path):
    path = tmp_path / "My trace-2.trace"
    path.write_text(
        "input type, Self, a__b, unread\nscalar loop bits 9\noutput fn, Zero, same\n"
        "fn = type * Self + a__b\nZero = type - type\nsame = type\n"
    )
    export = Export(load_trace(str(path)), parse_field("2^61-1"))
    ask(export.program(build, tmp_path), export, *seeded(export))
    if "rustc" in build:
        lint(tmp_path / "f.rs")


@sweep
@pytest.mark.parametrize("seed", range(len(random_traces.SHAPES)))
@pytest.mark.parametrize("field", ["2^255-19", "p256", "babybear", "GF(2^71)", "qm31"])
def test_seeded_traces_in_rust(field, seed, tmp_path):
    field, path = parse_field(field), tmp_path / "seeded.trace"
    path.write_text(random_traces.text(seed, field))
    export = Export(load_trace(str(path)), field, "--arch all")
    rows = random_traces.rows(export.trace, field)
    outputs = list(map(Oracle(export.trace, field).outputs, rows))
    for build in ("-Ctarget-cpu=native", "--cfg=fq_portable"):
        ask(export.program(f"rustc {build}", tmp_path), export, rows, outputs)
        lint(tmp_path / "f.rs", build)
