"""Runs a task in every case into which it splits."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from fqprove.integers.facts import Impossible, Split
from fqprove.integers.operands import Start
from fqprove.integers.words import Words
from fqprove.stopping import OutOfTime, Stuck


@contextmanager
def deep() -> Iterator[None]:
    """A node is read by reading its arguments, and a graph is as deep as its code is long."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1_000_000)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def in_every_case(start: Words, task: Callable[[Words], None]) -> None:
    waiting: list[tuple[Words, Split | None, int]] = [(start, None, 0)]
    while waiting:
        words, split, n = waiting.pop()
        words.facts.deadline.check()
        try:
            if split:
                words = words.copy()
                words.assume(split, n)
            task(words)
        except Split as found:
            waiting += [(words, found, n) for n in range(found.value.lo, found.value.hi + 1)]
        except Impossible:
            continue


def either_way(begin: Callable[[], Start], task: Callable[[Start, Words], None]) -> None:
    """Early splits suit most code. They can also lead into cases that no sample falls in."""
    first: Stuck | None = None
    for eager in (True, False):
        start = begin()
        start.words.eager = eager
        try:
            with deep():
                return in_every_case(start.words, partial(task, start))
        except Stuck as stuck:
            first = first or stuck
    assert first
    raise first


@contextmanager
def splitting_on_failure(words: Words) -> Iterator[None]:
    """What cannot be shown of a case may yet be shown of its parts."""
    try:
        yield
    except OutOfTime:
        raise
    except Stuck:
        words.guess(words.divider.choices)
        words.guess([] if words.eager else words.causes)
        words.guess([quotient for _, quotient in words.wraps])
        raise
