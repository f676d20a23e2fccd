"""What a trace computes, as circuits for the prover. The oracle runs it on steps for values."""

from fqbench.fields.model import Field, PrimeField
from fqbench.oracle import Oracle
from fqbench.oracle.arithmetic import Arithmetic
from fqbench.syntax.errors import InputError
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqprove.claim import Circuit, Step

_MOST_BITS, _MOST_PRODUCTS, _MOST_STEPS = 2, 64, 1000


class _Beyond(Exception):
    """The reason why a trace is no circuit."""


class _Recorder(Arithmetic):
    """An element is the number of a step. To `enter`, input i is −1 − i."""

    def __init__(self, inputs: int) -> None:
        self.steps: dict[Step, int] = {("input", i, 0): i for i in range(inputs)}

    def _step(self, step: Step) -> int:
        found = self.steps.setdefault(step, len(self.steps))
        if sum(each[0] == "mul" for each in self.steps) > _MOST_PRODUCTS or found > _MOST_STEPS:
            raise _Beyond(f"has more than {_MOST_PRODUCTS} products or {_MOST_STEPS} operations")
        return found

    def enter(self, element: int) -> int:
        return ~element if element < 0 else self._step(("constant", element, 0))

    def add(self, a: int, b: int) -> int:
        return self._step(("add", min(a, b), max(a, b)))

    def sub(self, a: int, b: int) -> int:
        return self._step(("sub", a, b))

    def mul(self, a: int, b: int) -> int:
        return self._step(("mul", min(a, b), max(a, b)))

    def neg(self, a: int) -> int:
        return self.sub(self.enter(0), a)

    def inv(self, a: int) -> int:
        raise _Beyond("inverts")

    inv0 = inv

    def frobenius(self, a: int, amount: int) -> int:
        return a


def _circuit(trace: Trace, field: Field, scalar: int) -> Circuit:
    count = len(trace.inputs)
    operands = Operands(tuple(~i for i in range(count)), (scalar,) * len(trace.scalars))
    outputs = Oracle(trace, field, recorder := _Recorder(count)).outputs(operands)
    return Circuit(count, tuple(recorder.steps), outputs)


def circuits_of(trace: Trace, field: Field) -> tuple[Circuit, ...]:
    """One for each value of its scalar. InputError if the prover takes no such trace."""
    bits = sum(each.bits for each in trace.scalars)
    try:
        if not isinstance(field, PrimeField):
            raise _Beyond("is not in a prime field")
        if len(trace.scalars) > 1:
            raise _Beyond("has more than one scalar")
        if bits > _MOST_BITS:
            raise _Beyond(f"has a scalar of more than {_MOST_BITS} bits")
        if not trace.inputs:
            raise _Beyond("has no input")
        return tuple(_circuit(trace, field, scalar) for scalar in range(2**bits))
    except _Beyond as cause:
        raise InputError(
            f"--prove does not cover the trace {trace.name}, which {cause}; "
            "it proves short formulas of sums and products, such as one step of a ladder"
        ) from None
