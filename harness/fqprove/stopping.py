"""The ways in which a proof ends early."""

import time

from fqprove.graph import Node


class Stuck(Exception):
    """The verdict is `unknown`, for this reason."""


class StuckAt(Stuck):
    """At the instruction that computes this."""

    def __init__(self, reason: str, node: Node) -> None:
        super().__init__(reason)
        self.node = node


class OutOfTime(Stuck):
    pass


class Deadline:
    """In processor time, so that a busy machine gives the same verdicts."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._start = seconds, time.process_time()

    @property
    def spent(self) -> float:
        return time.process_time() - self._start

    def check(self) -> None:
        if self.spent > self._seconds:
            raise OutOfTime(f"the time limit of {self._seconds:g} s ran out")
