"""How array tasks are spelt, and what is refused."""

import pytest

from fqbench.syntax.errors import InputError
from fqbench.traces.array_tasks import array_task
from fqbench.traces.reader import load_trace, load_traces


@pytest.mark.parametrize(
    "text",
    ["dot:1024", "dot:2^10", "dot:2**10", " DOT : 1024 ", "dot:0x400", "dot:1,024", "dot:1_024"],
)
def test_spellings_of_one_task(text):
    assert load_trace(text) == array_task("dot", 1024)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [("polymul:4..2^5", [4, 8, 16, 32]), ("vec_add:3..20", [3, 6, 12]), ("matmul:5 ... 5", [5])],
)
def test_a_range_doubles(text, sizes):
    assert [each.size for each in load_traces(text)] == sizes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dot", "needs a size"),
        ("dot:", "needs a size"),
        ("dot:0", "from 1 to 2^22"),
        ("dot:-4", "from 1 to 2^22"),
        ("dot:2^22+1", "from 1 to 2^22"),
        ("dot:4..2^4000", "from 1 to 2^22"),
        ("dot:2^2^2^2^2^2", "write a size"),
        ("matmul:1025", "1,024 rows"),
        ("matmul:4x4", "one whole number"),
        ("dot:1.5", "one whole number"),
        ("dot:4..", "write a size"),
        ("dot:many", "write a size"),
        ("dot:8..4", "smaller size to the larger"),
        ("ntt:12", "power of 2"),
        ("polmul:12", "did you mean polymul"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError) as refusal:
        load_traces(text)
    assert cause in str(refusal.value)


def test_where_one_trace_is_needed_a_range_is_refused():
    with pytest.raises(InputError, match="is a range"):
        load_trace("dot:4..8")


def test_a_mix_is_no_task():
    assert [each.category for each in load_traces("mix-1:4")] == ["mix"]


def test_a_file_of_that_name_is_still_a_trace(tmp_path):
    (tmp_path / "dot").write_text("z = x*y\n")
    assert load_traces("dot", tmp_path)[0].body


def test_the_key_holds_the_kind_and_the_size():
    """Results files store these."""
    assert array_task("dot", 1024).digest == "a6252705d592ff36"
    assert len({array_task(kind, n).digest for kind in ("ntt", "intt") for n in (4, 8)}) == 4
