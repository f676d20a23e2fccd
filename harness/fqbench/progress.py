"""Progress on standard error: a bar with the time remaining, or in a log a line now and then."""

import sys
import time
from typing import Self

import rich.progress
from rich.console import Console

_SECONDS_BETWEEN_LINES = 10.0


class Progress:
    def __init__(self, shown: bool = True) -> None:
        self._logged = shown and not sys.stderr.isatty()
        # Redrawn only between processes, so that no thread of ours runs during a sample.
        self._bar = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}"),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeRemainingColumn(),
            rich.progress.TextColumn("left"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            disable=self._logged or not shown,
        )
        self._task = self._bar.add_task("", visible=False)
        self._shown, self._stage = shown, ""
        self._total = self._done = self._began = self._drawn = 0.0

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def say(self, message: str) -> None:
        if self._shown:
            print(message, file=sys.stderr, flush=True)

    def begin(self, stage: str, total: float) -> None:
        self._stage, self._total, self._done = stage, total, 0
        self._began = self._drawn = time.monotonic()
        self._bar.reset(self._task, total=total, description=stage, visible=True)

    def advance(self, amount: float = 1) -> None:
        self.reach(self._done + amount)

    def reach(self, done: float) -> None:
        self._done, now = done, time.monotonic()
        if now - self._drawn < (_SECONDS_BETWEEN_LINES if self._logged else 0.2):
            return
        self._drawn = now
        self._bar.update(self._task, completed=done, refresh=True)
        if self._logged and 0 < done < self._total:
            left = (now - self._began) * (self._total / done - 1)
            self.say(f"{self._stage}: {done / self._total:.0%}, about {left:.0f} s left")
