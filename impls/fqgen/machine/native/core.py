"""What instructions cost, on a core that stands for AMD's Zen 3 and 4 and Intel's since Skylake.

The model ranks orders and designs. It predicts no figure.
"""

from typing import NamedTuple

from fqgen.machine.native.code import Instruction


class Cost(NamedTuple):
    latency: float
    pipes: tuple[str, ...]


# How many instructions each group of pipes starts in a cycle. One of 512 bits counts twice.
RATES = {"issue": 5.0, "integer": 3.5, "multiplier": 1.0, "vector": 4.0, "products": 2.0}
RATES |= {"shifts": 2.0, "crossing": 1.0, "stores": 1.0, "flags": 2.0}

_INTEGER = Cost(1, ("issue", "integer"))
_FLAGS = Cost(1, ("issue", "integer", "flags"))
_VECTOR = Cost(1, ("issue", "vector"))
_BY_PREFIX = {
    "load": Cost(0, ()),
    "store": Cost(1, ("issue", "stores")),
    "zero": Cost(0, ("issue",)),
    "adc": _FLAGS,
    "adox": _FLAGS,
    "sbb": _FLAGS,
    "cmov": _FLAGS,
    "mulx": Cost(4, ("issue", "issue", "integer", "multiplier")),
    "mul": Cost(4, ("issue", "issue", "integer", "multiplier")),
    "imul": Cost(3, ("issue", "integer", "multiplier")),
    "vpmul": Cost(3, ("issue", "vector", "products")),
    "vpmadd": Cost(4, ("issue", "vector", "products")),
    "vpclmul": Cost(4, ("issue", "vector", "crossing", "crossing")),
    "vpshufd": Cost(1, ("issue", "vector", "shifts")),
    "vpsll": Cost(1, ("issue", "vector", "shifts")),
    "vpsr": Cost(1, ("issue", "vector", "shifts")),
    "vperm": Cost(5, ("issue", "vector", "crossing")),
    "vpcmpu": Cost(3, ("issue", "vector")),
    "vextract": Cost(4, ("issue", "vector", "crossing")),
    "vpextr": Cost(6, ("issue", "issue", "vector", "stores")),
    "vpinsr": Cost(2, ("issue", "vector", "crossing")),
    "vpbroadcast": Cost(5, ("issue", "vector", "crossing")),
    "vmov": Cost(4, ("issue", "crossing")),
    "v": _VECTOR,
}
_BY_MNEMONIC = {"": Cost(0, ())}


def cost(instruction: Instruction) -> Cost:
    name = instruction.mnemonic
    if name not in _BY_MNEMONIC:
        found = (each for prefix, each in _BY_PREFIX.items() if name.startswith(prefix))
        _BY_MNEMONIC[name] = next(found, _INTEGER)
    latency, pipes = _BY_MNEMONIC[name]
    long = any(each.size == 64 for each in instruction.writes)
    return Cost(latency, pipes + pipes[1:] * long)
