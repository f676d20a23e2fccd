"""From bytes to an instruction's text, by capstone."""

import importlib
import os
import sys
from functools import cache
from typing import Any

_MODES = {
    "EM_X86_64": ("CS_ARCH_X86", "CS_MODE_64"),
    "EM_AARCH64": ("CS_ARCH_ARM64", "CS_MODE_ARM"),
}

# A prefix makes these work on 16 bits, which their text may not show.
_SHORTENED = ("push", "leave", "ret", "call", "j")


@cache
def _decoder(processor: str) -> Any:
    # conda-forge's build finds its library by this variable, which only an activated shell has.
    before, os.environ["CONDA_PREFIX"] = os.environ.get("CONDA_PREFIX"), sys.prefix
    capstone = importlib.import_module("capstone")
    del os.environ["CONDA_PREFIX"]
    os.environ.update({} if before is None else {"CONDA_PREFIX": before})
    return capstone.Cs(*(getattr(capstone, name) for name in _MODES[processor]))


def decode(processor: str, data: bytes, address: int) -> tuple[int, str, str] | None:
    """The size, the mnemonic and the operands of the first instruction."""
    for _, size, mnemonic, operands in _decoder(processor).disasm_lite(data, address, 1):
        if data[0] == 0x66 and processor == "EM_X86_64" and mnemonic.startswith(_SHORTENED):
            mnemonic = f"data16 {mnemonic}"
        return size, mnemonic, operands
    return None
