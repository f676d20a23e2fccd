"""What `bench` says that a run lacked."""

from dataclasses import replace

import pytest

from fqbench.build.rustc import NoRustError
from fqbench.cli import hints
from fqbench.plan.lineup import line_up
from fqbench.plan.spec import RunSpec
from fqcore.records import LibraryInfo
from support.made_up import results, timed

SLOW = LibraryInfo("gmp", "GMP", version="6.3.0", handicaps=("generic code",))


def said(field, *libraries, impls=()):
    lineup = line_up(RunSpec(fields=(field,), traces=("mul",), impls=impls))
    return " ".join(hints.hints(lineup, results(timed("gmp/mpz", 9), libraries=libraries)))


def test_specialists_are_named_where_they_have_the_field_and_no_one_was_chosen(monkeypatch):
    def no_rust():
        raise NoRustError("there is no cargo")

    monkeypatch.setattr(hints, "find_rust", no_rust)
    text = said("bls12-381-base")
    assert "blst" in text and "plonky3" not in text and "there is no cargo" in text
    assert "--impl gmp,ark-ff,plonky3" in said("babybear")
    assert said("GF(2^163)") == said("bls12-381-base", impls=("fq",)) == ""


def test_tuning_is_advised_for_a_handicap_of_some_cells():
    lineup = line_up(RunSpec(fields=("GF(2^163)",), traces=("mul",)))
    slowed = timed("ntl/GF2E", 9, notes=("handicapped in this field: built without PCLMUL",))
    (hint,) = hints.hints(lineup, results(slowed, libraries=(LibraryInfo("ntl", "NTL"),)))
    assert "ntl ran handicapped" in hint


@pytest.mark.parametrize(
    "change", [{"handicaps": ()}, {"version": "6.3.0 tuned"}, {"build": "pr"}, {"adapter": "ntl"}]
)
def test_tuning_is_advised_only_for_a_packaged_library_that_ran_handicapped(change):
    assert "gmp ran handicapped" in said("GF(2^163)", SLOW)
    assert said("GF(2^163)", replace(SLOW, **change)) == ""
