"""A trace is pointed to the task that it computes, whatever it is called."""

import dataclasses

import pytest

import fqbench
from fqbench.arrays.likeness import pointer_to_task
from fqbench.fields.reader import parse_field
from fqbench.oracle import misfit
from fqbench.traces.reader import load_trace, parse_trace, shipped_traces

FIELD = parse_field("65537")


def task_of(trace, field=FIELD):
    note = pointer_to_task(trace, field)
    return note and note.rpartition("--trace ")[2]


def recorded(function, **lengths):
    return fqbench.record(function, lengths=lengths, name="anything").trace


def karatsuba(u, v):
    low, high = u[0] * v[0], u[1] * v[1]
    return [high, (u[0] + u[1]) * (v[0] + v[1]) - low - high, low]


def fft(x, w):
    if len(x) == 1:
        return x
    half = len(x) // 2
    sums = [x[j] + x[half + j] for j in range(half)]
    differences = [(x[j] - x[half + j]) * pow(w, j, 65537) for j in range(half)]
    return fft(sums, w * w % 65537) + fft(differences, w * w % 65537)


def test_shipped_traces():
    traces = [load_trace(name) for name in shipped_traces() if "genus" not in name]
    found = {x.name: task for x in traces if not misfit(x, FIELD) and (task := task_of(x))}
    assert found == {
        "batch-inv8": "batch-inv:8",
        "dot8": "dot:8",
        "dot8-lazy": "dot:8",
        "matrix3": "matmul:3",
        "ntt16": "ntt:16",
    }


@pytest.mark.parametrize(
    ("function", "lengths", "task"),
    [
        (lambda u, v: sum(x * y for x, y in zip(u, v, strict=True)), {"u": 40, "v": 40}, "dot:40"),
        (lambda u: u[0] * u[1] + u[2] * u[3] + u[4] * u[5], {"u": 6}, "dot:3"),
        (lambda k, u, v: [k * u[i] + v[i] for i in range(5)], {"u": 5, "v": 5}, "axpy:5"),
        (lambda u, v: [u[i] + v[i] for i in range(4)], {"u": 4, "v": 4}, "vec-add:4"),
        (lambda u, v: [u[i] * v[i] for i in range(4)], {"u": 4, "v": 4}, "vec-mul:4"),
        (karatsuba, {"u": 2, "v": 2}, "polymul:2"),
        (lambda x: fft(x, pow(3, 5 * 65536 // 8, 65537)), {"x": 8}, "ntt:8"),
        (lambda u, v: u[0] * v[0] - u[1] * v[1], {"u": 2, "v": 2}, None),
        (lambda u, v: [u[i] * v[i] + 1 for i in range(4)], {"u": 4, "v": 4}, None),
    ],
)
def test_recorded_functions(function, lengths, task):
    assert task_of(recorded(function, **lengths)) == task


def test_a_name_is_no_evidence():
    trace = parse_trace("input a, b, c, d\noutput s\ns = a*b*c + d\n")
    assert task_of(dataclasses.replace(trace, name="dot8")) is None


def test_a_tiny_field_makes_no_false_likeness():
    """In GF(3) a cube is an inverse."""
    trace = recorded(lambda u: [x * x * x for x in u], u=4)
    assert task_of(trace, parse_field("3")) is None
    assert task_of(load_trace("dot8"), parse_field("3")) == "dot:8"


def test_no_pointer_leads_to_a_transform_that_the_field_lacks():
    assert task_of(load_trace("ntt16"), parse_field("2^61-1")) is None
