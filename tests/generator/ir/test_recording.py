"""The recorder, the passes and the interpreter, on functions of a few lines."""

import pytest

from fqgen.ir.builder import define
from fqgen.ir.interpreter import run
from fqgen.ir.ops import BrokenBound, walk
from fqgen.ir.passes import Leak, check_secrecy, without_dead_code
from fqgen.ir.places import Storage, given, public, table
from fqgen.ir.types import SIZE, U8, Array

PARAMETERS = [Storage("r", Array(U8), "both"), given("x", U8), public("n", SIZE)]


def recorded(program):
    return define("f", "", U8, PARAMETERS, program)


def names(function):
    return [op.name for op in walk(without_dead_code(function).body)]


def test_a_loop_updates_a_cell_and_memory():
    def program(code, r, x, n):
        total = code.cell("total", x)
        for i in code.loop(n, downwards=True):
            code.store(total, code.load(total) * 2 + code.load(r[i]))
            code.store(r[i], code.load(total))
        return [code.load(total)]

    memory = [1, 2, 3, 9]
    assert run(recorded(program), memory, 100, 3) == [(100 * 8 + 3 * 4 + 2 * 2 + 1) % 256]
    assert memory == [49, 152, 203, 9]


def test_bounds_decide_what_is_recorded():
    def program(code, r, x, n):
        low = x & 15
        return [(low & 63) + (low >> 4) + (x & 15) * 1]

    function = recorded(program)
    assert names(function) == ["load", "and", "add"]
    assert function.results[0].max == 30


def test_what_a_loop_computes_is_not_shared_with_what_follows():
    def program(code, r, x, n):
        for i in code.loop(n):
            code.store(r[i], x + 1)
        return [x + 1]

    assert run(recorded(program), [], 7, 0) == [8]


def test_a_local_that_is_never_read_is_dropped():
    def program(code, r, x, n):
        code.store(code.local("unread", U8), x ^ 1)
        code.store(r[0], x)

    assert "xor" in [op.name for op in recorded(program).body]
    assert names(recorded(program)).count("store") == 1


BROKEN = {
    "a claim": lambda code, r, x, n: code.number([x], 99).words,
    "a dropped word": lambda code, r, x, n: code.number([code.value(1), x], 255).words,
    "a carry": lambda code, r, x, n: code.chain("+", [x], [x], "none")[0],
    "a load's bound": lambda code, r, x, n: [code.load(r[0], 3) + 1],
    "an index": lambda code, r, x, n: [code.load(r[n])],
    "a table's index": lambda code, r, x, n: [code.load(table("t", U8, [1])[n])],
    "undefined memory": lambda code, r, x, n: [code.load(code.local("t", U8))],
    "a mask": lambda code, r, x, n: code.words("select", 1, x, [x], [x]),
    "a check": lambda code, r, x, n: code.check(x, 1),
}


@pytest.mark.parametrize("name", BROKEN)
def test_the_interpreter_catches(name):
    with pytest.raises(BrokenBound):
        run(recorded(BROKEN[name]), [200], 200, 1)


def branch(code, r, x, n):
    with code.when(x & 1):
        code.store(r[0], 1)


def count(code, r, x, n):
    for _ in code.loop(x):
        code.store(r[0], 1)


def through_memory(code, r, x, n):
    code.store(r[code.load(code.cell("t", code.convert(x, SIZE), SIZE))], 1)


LEAKY = {
    "a branch": branch,
    "a loop": count,
    "an address": lambda code, r, x, n: [code.load(r[code.convert(x, SIZE) + n])],
    "an address that was stored": through_memory,
    "a shift": lambda code, r, x, n: [1 << x],
    "a division": lambda code, r, x, n: [x % 3],
    "a public parameter": lambda code, r, x, n: code.call(
        recorded(count), r, x, code.convert(x, SIZE)
    ),
}


@pytest.mark.parametrize("name", LEAKY)
def test_a_secret_may_not_reach(name):
    with pytest.raises(Leak):
        check_secrecy(recorded(LEAKY[name]))


def test_a_public_value_may_reach_them_all():
    def program(code, r, x, n):
        for i in code.loop(n):
            with code.when(i % 3):
                code.store(r[i // 2], x << i % 8)

    function, memory = recorded(program), [0, 0]
    check_secrecy(function)
    run(function, memory, 1, 4)
    assert memory == [2, 4]


def test_a_local_goes_with_its_last_reader():
    def program(code):
        code.load(code.cell("copy", code.load(code.cell("first", 1))))

    assert without_dead_code(define("f", "", SIZE, [], program)).body == ()
