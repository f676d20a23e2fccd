import pytest

from fqbench.adapters.discovery import find_adapters
from fqbench.cli import main
from fqbench.fields.reader import named_fields, parse_field
from fqbench.oracle import misfit
from fqbench.plan.suites import load_suite, shipped_suites
from fqbench.syntax.errors import InputError


def cells(suite):
    return [
        (field, trace.name, mode, group.impls, group.target)
        for group in suite.groups
        for trace in group.traces
        for field in group.fields or [parse_field(trace.field)]
        for mode in group.modes
    ]


def test_all_holds_each_cell_of_the_host_suites_once():
    everything = cells(load_suite("all"))
    others = set(shipped_suites()) - {"all", "embedded", "specialists", "workloads", "mpfq-paper"}
    others.remove("fused")
    assert len(everything) == len(set(everything))
    assert set(everything) == {cell for name in others for cell in cells(load_suite(name))}


def test_every_shipped_trace_fits_the_fields_of_its_group():
    for group in (group for name in shipped_suites() for group in load_suite(name).groups):
        assert not any(misfit(trace, field) for trace in group.traces for field in group.fields)


def test_the_arrays_suite_names_variants_that_exist():
    manifests = find_adapters(())
    for impl in {impl for group in load_suite("arrays").groups for impl in group.without}:
        adapter, _, variant = impl.partition("/")
        assert manifests[adapter].hook or variant in ("", *manifests[adapter].variant_names)


def test_the_suites_cover_what_their_titles_say():
    def fields(name):
        return {cell[0] for cell in cells(load_suite(name))}

    assert fields("prime") == {each for each in named_fields().values() if each.kind == "prime"}
    assert {field.degree for field in fields("binary")} == {*range(2, 257), 283, 409, 571}
    assert fields("curves") <= fields("mixes")
    assert len(cells(load_suite("quick"))) == 7 * 5 + 1


def test_a_users_suite_with_defaults_includes_and_its_own_files(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "f.op3").write_text("X3 = X1^2")
    (tmp_path / "sub" / "inner.toml").write_text('fields = [7, "GF(7)"]\ntraces = "f.op3"')
    text = """include = "sub/inner.toml"\nmodes = ["Throughput", "latency"]
    [[group]]\nfields = ["GF(2^3..4)", "7"]\ntraces = ["sub"]
    [[group]]\nfields = ["7"]\ntraces = ["sub/"]"""
    (tmp_path / "s.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    found = [(cell[0].order, *cell[1:3]) for cell in cells(load_suite(tmp_path / "s.toml"))]
    subtractions = [(order, "sub", m) for order in (8, 16, 7) for m in ("latency", "throughput")]
    assert found == [(7, "f", "latency"), *subtractions, (7, "f", "throughput")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "needs traces"),
        ('title = "a"\nfields = [p256]', 2, "not valid TOML"),
        ('[[group]]\nfeilds = ["7"]', 2, "did you mean fields"),
        ('traces = ["mul"]\nfields = [\n"7",\n"15"]', 4, "divisible by 3"),
        ('fields = ["7"]\ntraces = ["mull"]', 2, "did you mean mul"),
        ('traces = ["mul"]', 1, "needs fields"),
        ('fields = [1.5]\ntraces = ["mul"]', 1, "list of strings"),
        ('fields = 7\ntraces = "mul"\nmodes = ["fast"]', 3, "not latency or throughput"),
        ('include = ["s.toml"]', 1, "includes itself"),
        ('include = ["quik"]', 1, "did you mean quick"),
        ("group = 3", 1, r"\[\[group\]\]"),
        pytest.param("fields = " + "[" * 5000, None, "nested", id="deep"),
    ],
)
def test_bad_suites_are_refused_with_line_and_cause(tmp_path, text, line, cause):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        load_suite(tmp_path / "s.toml")
    assert (refusal.value.file.name, refusal.value.line) == ("s.toml", line)


@pytest.mark.parametrize(
    ("words", "present", "absent"),
    [
        (["fields"], "bls12-381-fp2", "x^163"),
        (["fields", "--field", "GF(2^163)"], "x^163+x^7+x^6+x^3+1", "p256"),
        (["traces"], "1I + 1276M + 1020S + 255C + 2040A", "montgomery"),
        (["traces", "--field", "GF(2^251)"], "curve2_251", "curve25519"),
        (["suites"], "quick", ".toml"),
        (["impls", "--impl", "fq", "--field", "p4w"], "fq/montgomery", "pclmul"),
    ],
)
def test_list(capsys, words, present, absent):
    assert main(["list", *words]) == 0
    printed = capsys.readouterr().out
    assert present in printed and absent not in printed
