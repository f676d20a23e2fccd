"""The stable imports of docs/reference/python.md: their signatures, members and behaviour."""

import dataclasses
import importlib
import inspect
import pkgutil
from fractions import Fraction

import pytest

import fqbench
from compat.user import ADAPTERS, python

TOP = (
    "record Recording eval bench load public_key shared_secret InputError ResultsError "
    "ImplementationError"
)
# A callable may gain parameters that have defaults, after those that can be given by position.
SIGNATURES = {
    "fqbench:record": lambda function, *, lengths=None, outputs=None, feed=None, field=None,
        name=None: 0,
    "fqbench:Recording": lambda name, text: 0,
    "fqbench:Recording.save": lambda self, path: 0,
    "fqbench:eval": lambda trace, inputs, *, field=None, impls=(), adapters=(): 0,
    "fqbench:bench": lambda suite=None, *, fields=(), traces=(), impls=(), modes=(), adapters=(),
        timer="tsc", seed=0, budget=None, out=None, progress=False: 0,
    "fqbench:load": lambda *paths: 0,
    "fqbench:public_key": lambda system, secret, *, impl=None: 0,
    "fqbench:shared_secret": lambda system, secret, public, *, impl=None: 0,
    "fqbench.cli:main": lambda argv=None: 0,
    "fqbench.generate:field_spec": lambda field: 0,
    "fqbench.adapters.rust_members:module_source": lambda file, items=(): 0,
    "fqbench.adapters.model:Bound": lambda accepts, gives=(1,): 0,
    "fqbench.adapters.model:Variant": lambda name, source, operations, summary="", language="c",
        constant_time=frozenset(), lanes=1, bounds=..., wide_terms=0, mul_size=10, called=False,
        default=True, focus=frozenset(), workload=None, radix_bits=0, flags=(): 0,
    "fqbench.fields.model:PrimeField": lambda p, *, label="": 0,
    "fqbench.fields.model:BinaryField": lambda polynomial, *, label="": 0,
    "fqbench.fields.model:ExtensionField": lambda base, modulus, *, label="": 0,
    "fqgen.request:Prime": lambda p: 0,
    "fqgen.request:Binary": lambda polynomial: 0,
    "fqgen.request:Extension": lambda p, degree, w: 0,
    "fqgen.request:Machine": lambda arch, word_bits=64, features=frozenset(): 0,
    "fqgen.header:generate": lambda field, tag, variant=None, machine=..., command="": 0,
    "fqgen.header:prelude": lambda: 0,
    "fqgen.catalog:candidates": lambda field, machine: 0,
    "fqgen.catalog:find": lambda field, machine, variant: 0,
    "fqreport.results:read": lambda path: 0,
    "fqreport.results:load": lambda path: 0,
}  # fmt: skip
# The members of each record, in the order of its constructor, which takes the first so many alone.
RECORDS = {
    "fqgen.kernel:Kernel": (3, "name summary emit extras variable_time lanes bounds wide_terms "
        "mul_size radix_bits default focus run_time_modulus"),
    "fqreport.schema:MachineInfo": (1, "cpu arch features system ticks_per_second image warnings"),
    "fqreport.schema:CompilerInfo": (1, "description flags label"),
    "fqreport.schema:LibraryInfo": (2, "adapter title build version handicaps files"),
    "fqreport.schema:Published": (7, "source machine library field trace value unit target"),
    "fqreport.schema:Header": (1, "machine suite started seed fqbench commit command compilers "
        "libraries published shard floor_limit known_floor"),
    "fqreport.schema:Cell": (6, "field field_key trace trace_key mode impl build target timer "
        "field_kind bits degree category counts constant_time lanes form notes repeat"),
    "fqreport.schema:Failure": (2, "status message reproduce"),
    "fqreport.schema:Round": (2, "runs ticks slices overhead clock canary extras traffic"),
    "fqreport.schema:Leak": (7, "field trace impl build t samples leaks field_key"),
    "fqreport.schema:Recording": (1, "header cells rounds failures leaks warnings"),
    "fqreport.schema:Figure": (7, "cycles cycles_lo cycles_hi ticks ns processes samples extras"),
    "fqreport.schema:Measurement": (2, "cell status figure message reproduce"),
    "fqreport.schema:Results": (2, "header measurements unmeasured floor warnings path leaks"),
}  # fmt: skip


def imported(name):
    module, _, path = name.partition(":")
    value = importlib.import_module(module)
    for part in path.split("."):
        value = getattr(value, part)
    return value


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature(name):
    """A default of `...` stands for any."""
    ours = dict(inspect.signature(imported(name)).parameters)
    places = list(ours)
    for place, old in enumerate(inspect.signature(SIGNATURES[name]).parameters.values()):
        new = ours.pop(old.name)
        if old.kind != old.KEYWORD_ONLY:
            assert (places[place], new.kind) == (old.name, old.kind)
        if old.default is not old.empty:
            assert (
                new.default is not new.empty if old.default is ... else new.default == old.default
            )
    assert all(new.default is not new.empty for new in ours.values())


@pytest.mark.parametrize("name", RECORDS)
def test_a_record(name):
    required, members = RECORDS[name][0], RECORDS[name][1].split()
    record = imported(name)
    assert [each.name for each in dataclasses.fields(record)][: len(members)] == members
    inspect.signature(record).bind(*members[:required])
    inspect.signature(record).bind(*members)


def test_constants():
    assert imported("fqreport.schema:FORMAT") == "fqbench-results"
    assert imported("fqreport.schema:VERSION") >= 1
    failed = {"wrong", "crashed", "timeout", "build-failed"}
    assert set(imported("fqreport.schema:FAILED")) >= failed
    assert imported("fqreport.schema:Status")
    assert imported("fqreport.schema:CLOCK_CYCLES") == 24_000  # Stored readings are in these units.
    assert imported("fqreport.schema:CANARY_TURNS") == 2_000
    assert imported("fqbench.version:VERSION")[0].isdigit()


def test_no_submodule_shadows_a_name():
    """Importing fqbench.NAME would put the module in the function's place."""
    assert not {each.name for each in pkgutil.iter_modules(fqbench.__path__)} & set(TOP.split())
    done = python(
        "-c", f"from fqbench import *; print(all(map(callable, [{TOP.replace(' ', ',')}])))"
    )
    assert done.stdout == "True\n", done.stderr


def test_what_a_hook_can_ask_of_a_field():
    model = importlib.import_module("fqbench.fields.model")
    base = model.PrimeField(2**89 - 1, label="m89")
    binary, extension = model.BinaryField(0x11B), model.ExtensionField(base, (1, 0))
    members = "kind characteristic degree order bits coefficient_bits coefficient_words words name"
    square = "GF(0x1ffffffffffffffffffffff)[t]/(t^2+1)"
    for field, values in {
        base: ["prime", base.p, 1, base.p, 89, 89, 2, 2, "m89"],
        binary: ["binary", 2, 8, 256, 8, 8, 1, 1, "GF(2)[x]/(x^8+x^4+x^3+x+1)"],
        extension: ["extension", base.p, 2, base.p**2, 178, 89, 2, 4, square],
    }.items():
        assert isinstance(field, model.Field)
        assert [getattr(field, name) for name in members.split()] == values
        assert field.decode(field.encode(200)) == 200
    assert (base.canonical, base) == ("GF(0x1ffffffffffffffffffffff)", model.PrimeField(2**89 - 1))
    assert (binary.polynomial, extension.base, extension.modulus) == (0x11B, base, (1, 0))
    assert extension.binomial == base.p - 1
    assert extension.encode(3 + 5 * base.p) == (3 + (5 << 128)).to_bytes(32, "little")
    request, spec = (
        importlib.import_module("fqgen.request"),
        imported("fqbench.generate:field_spec"),
    )
    assert (spec(base), spec(binary)) == (request.Prime(base.p), request.Binary(0x11B))
    assert spec(extension) == request.Extension(base.p, 2, base.p - 1)


def test_a_recording_is_evaluated(tmp_path):
    def mixed(v, y):
        return [Fraction(1, 2) * v[0] - y**3 / v[1], (-y).inv0() + 4]

    p = 2**61 - 1
    recording = fqbench.record(mixed, lengths={"v": 2}, outputs=["a", "b"], field="2^61-1")
    assert recording.name == "mixed"
    assert recording.save(tmp_path / "mixed.trace").read_text() == recording.text
    (tmp_path / "in.csv").write_text("v[0],v[1],y\n10,4,2\n")
    row = {"v[0]": 10, "v[1]": 4, "y": 2}
    for trace, inputs in (recording, row), (tmp_path / "mixed.trace", tmp_path / "in.csv"):
        answers = fqbench.eval(trace, inputs, impls="gmp/mpz")
        assert list(answers.columns) == ["impl", "row", "a", "b"]
        assert answers.values.tolist() == [["gmp/mpz", 1, 3, (4 - pow(2, -1, p)) % p]]


def test_keys_are_exchanged():
    """The first public key and the shared secret of RFC 7748, section 6.1."""
    alice = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    bob = bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb")
    public = fqbench.public_key("curve25519", alice)
    assert public.hex().startswith("8520f0098930a754")
    assert fqbench.shared_secret("curve25519", bob, public).hex().startswith("4a5d9d5ba4ce2de1")


def test_each_error_is_raised_for_its_cause(tmp_path):
    with pytest.raises(fqbench.InputError):
        fqbench.eval("mul", {"x": 1, "y": 2}, field="91")
    (tmp_path / "no.jsonl").write_text("{}\n")
    with pytest.raises(fqbench.ResultsError):
        fqbench.load(tmp_path / "no.jsonl")
    with pytest.raises(fqbench.ImplementationError):
        fqbench.eval("add", {"x": 1, "y": 2}, field=65519, impls="idle", adapters=ADAPTERS / "idle")
