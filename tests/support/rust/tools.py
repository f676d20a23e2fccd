"""What the tests of Rust adapters share."""

from pathlib import Path

import pytest

from fqbench.build.rustc import NoRustError, find_rust

ADAPTERS = Path(__file__).with_name("adapters")


def needs_rust_for(adapter):
    try:
        find_rust(adapter)
    except NoRustError as error:
        return pytest.mark.skip(reason=str(error))
    return pytest.mark.skipif(False, reason="")


needs_cargo = needs_rust_for(None)
