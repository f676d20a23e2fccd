"""Where `fqbench gen` writes, and why it refuses."""

import re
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


@pytest.mark.parametrize("field", ["GF(7^4)", "GF(5^3)", "GF((2^61-1)^4)"])
def test_a_field_with_no_binomial_is_refused_for_that(field):
    done = fqbench("gen", field, "--tag", "f")
    assert done.code == 2 and re.search(r"No binomial of degree \d is irreducible", done.err)


@pytest.mark.parametrize("field", ["GF(5)[t]/(t^2+t+1)", "GF(7)[t]/(t^3+t+1)"])
def test_another_polynomial_is_refused_with_a_binomial_that_works(field):
    done = fqbench("gen", field, "--tag", "f")
    assert done.code == 2 and "needs a binomial" in done.err
    assert fqbench("gen", re.search("'(.*)'", done.err)[1], "--tag", "f").code == 0
