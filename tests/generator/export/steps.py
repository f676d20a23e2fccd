"""The instructions and addresses in what trace_driver.c prints with STEPPED.

It runs on the processor itself, so it also sees AVX-512, which no emulator here does.
"""

import re
import struct
from functools import cache

from fqprove.machine.decoding import decode

_REGISTERS = ("r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15")
_REGISTERS += ("rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp", "rip")
_STEP = struct.Struct(f"<{len(_REGISTERS)}Q16s")


@cache
def _decoded(code):
    """Its mnemonic, and the registers in its addresses. A vector there is an error."""
    _, mnemonic, operands = decode("EM_X86_64", code, 0)
    places = "" if mnemonic in ("lea", "nop") else " ".join(re.findall(r"\[.*?\]", operands))
    return mnemonic, [_REGISTERS.index(name) for name in re.findall(r"\b[a-z]\w+", places)]


def steps(log):
    """For each instruction that ran: its mnemonic, where it lies, and what its addresses used."""
    for *registers, code in _STEP.iter_unpack(log):
        mnemonic, used = _decoded(code)
        yield mnemonic, registers[-1], *(registers[index] for index in used)
