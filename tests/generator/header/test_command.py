"""Where `fqbench gen` writes, and why it refuses."""

import resource

import pytest

from support.running import fqbench


def test_a_dash_is_standard_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = fqbench("gen", "251", "--tag", "f", "-o", "-")
    assert done.code == 0 and "fq_f_mul(" in done.out
    assert "--tag" in fqbench("gen", "251", "-o", "-").err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["field.go", "field.py", "field.S"])
def test_c_is_not_written_under_another_language_s_name(name, tmp_path):
    done = fqbench("gen", "251", "-o", tmp_path / name)
    assert done.code == 2 and "only C" in done.err and "field.h" in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["field.h", "field.hpp", "field.c", "field.tmp", "field"])
def test_a_name_for_c_gives_the_tag(name, tmp_path):
    assert fqbench("gen", "251", "-o", tmp_path / "new" / name).code == 0
    assert "fq_field_mul(" in (tmp_path / "new" / name).read_text(encoding="utf-8")


def test_a_failed_write_leaves_the_old_header(tmp_path):
    old = tmp_path / "f.h"
    old.write_text("the old header")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        done = fqbench("gen", "2^61-1", "-o", old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert done.code != 0 and "f.h" in done.err
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "the old header"


@pytest.mark.parametrize(
    ("field", "steps"),
    [
        ("GF(5)[t]/(t^2+t+1)", "t1^2 = -1 - t1."),
        ("GF(7)[t]/(t^3+2*t^2+1)", "t1^3 = -1 - 2*t1^2."),
        ("qm31", "t1^2 = -1, then t2^2 = 2 + t1."),
        ("GF(3)[i]/(i^2+1)[u]/(u^2-i-1)[v]/(v^2-u)", "t2^2 = 1 + t1, then t3^2 = t2."),
    ],
)
def test_any_polynomial_is_taken_and_named(field, steps):
    done = fqbench("gen", field, "--tag", "f")
    assert done.code == 0 and steps in done.out.partition("*/")[0].replace("\n *", "")
