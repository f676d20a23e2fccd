"""What a circuit computes, and what a trace's arguments are called."""

import operator
from collections.abc import Sequence

from fqprove.claim import Circuit

OPERATORS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def input_names(circuit: Circuit) -> list[str]:
    return [f"input {i + 1}" for i in range(circuit.inputs)]


def output_names(circuit: Circuit) -> list[str]:
    return [f"output {i + 1}" for i in range(len(circuit.outputs))]


def held(circuit: Circuit, p: int, factor: int, numbers: Sequence[int]) -> list[int]:
    """Each step's value times the factor, modulo p. The inputs' numbers have that factor too."""
    inverse, values = pow(factor, -1, p), list[int]()
    for kind, i, j in circuit.steps:
        if kind in OPERATORS:
            values.append(OPERATORS[kind](values[i], values[j]) % p)
        else:
            values.append(numbers[i] * inverse if kind == "input" else i)
    return [each * factor % p for each in values]


def sources(circuit: Circuit, step: int) -> set[int]:
    """The steps that it is computed from, however indirectly."""
    found = {step}
    for at in range(step, -1, -1):
        if at in found and circuit.steps[at][0] in OPERATORS:
            found.update(circuit.steps[at][1:])
    return found - {step}
