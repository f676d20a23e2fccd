"""From a claim to a finding for each function."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from fqprove import bounds
from fqprove.bits import BitProver
from fqprove.claim import Bound, Claim, Finding, Function, Layout
from fqprove.element import Subject, infer_layout, stores
from fqprove.integers.proof import IntegerProver
from fqprove.lifting import Lifter
from fqprove.machine.paths import Walker
from fqprove.meanings import within
from fqprove.stopping import Deadline, Stuck, StuckAt
from fqprove.traces.lifting import TraceLifter
from fqprove.traces.proof import CutProver
from fqprove.traces.trials import TraceTrials
from fqprove.trials import Miss, Trials

TIME_LIMIT = 60.0
_FIRST_TRIALS, _LATER_TRIALS = 42, 3000


def _withdrawn(findings: list[Finding], reason: str) -> list[Finding]:
    return [
        replace(x, verdict="unknown", reason=reason) if x.verdict == "proved" else x
        for x in findings
    ]


class Prover:
    def __init__(self, claim: Claim, seconds: float = TIME_LIMIT) -> None:
        self.claim, self.seconds = claim, seconds
        self._subject: Subject | None = None
        self._spent: dict[Function, float] = {}

    def close(self) -> None:
        if self._subject:
            self._subject.process.close()
        self._subject = None

    @property
    def subject(self) -> Subject:
        """A function that crashes takes the process with it."""
        if self._subject and not self._subject.process.alive:
            self.close()
        self._subject = self._subject or Subject(self.claim)
        return self._subject

    @contextmanager
    def _charged(self, function: Function) -> Iterator[None]:
        start = time.process_time()
        try:
            yield
        finally:
            self._spent[function] = self._spent.get(function, 0) + time.process_time() - start

    def trials(self, function: Function, layout: Layout, bound: Bound) -> Trials:
        return (TraceTrials if function.circuits else Trials)(self.subject, layout, bound, function)

    def argue(
        self,
        function: Function,
        layout: Layout,
        bound: Bound,
        value_too: bool = True,
        confirm: bool = True,
    ) -> Finding:
        """By reasoning: `proved` or `unknown`. With `confirm`, the graph is held to real runs."""
        subject, field, deadline = self.subject, self.claim.field, Deadline(self.seconds)
        kind = CutProver if function.circuits else BitProver if field.polynomial else IntegerProver
        prover, finding, how = kind(field, layout, bound, function, deadline), None, ""
        walker, followed = Walker(subject.process, deadline), False
        lifting = TraceLifter if function.circuits else Lifter
        lifter = lifting(walker, function, layout, field.degree, subject.context)
        try:
            goals = lifter.goals(prover.possible)
            followed = True
            for goal, how in goals.items():  # noqa: B007
                prover.prove(goal, value_too)
            how, files = "", {subject.process.owner(each)[0] for each in walker.pages()}
            if confirm:
                self.trials(function, layout, bound).confirm(goals)
            others = (x for x in files if x.is_file() and not x.samefile(self.claim.object))
            finding = Finding(function, "proved", libraries=tuple(sorted(others)))
        except Stuck as stuck:
            place = f"{walker.origin(stuck.node)}: " if isinstance(stuck, StuckAt) else ""
            reason = f"with {how}: " * bool(how) + f"{place}{stuck}"
            finding = Finding(function, "unknown", reason=reason)
        constant_time = False if walker.leak else True if followed else None
        return replace(finding, constant_time=constant_time, leak=walker.leak)

    def _miss(self, function: Function, layout: Layout, bound: Bound, count: int) -> Miss | None:
        with self._charged(function):
            return self.trials(function, layout, bound).miss(count, self.seconds)

    def _attempt(
        self, function: Function, layout: Layout, bound: Bound
    ) -> tuple[Finding, Miss | None]:
        with self._charged(function):
            finding = self.argue(function, layout, bound)
        try:
            count = _FIRST_TRIALS if finding.verdict == "proved" else _LATER_TRIALS
            miss = self._miss(function, layout, bound, count)
        except Stuck as stuck:
            return replace(finding, verdict="unknown", reason=finding.reason or str(stuck)), None
        if miss and miss.only_large and self.claim.bound is None:
            reason = f"no bound was found that it keeps, so declare its representation: {miss.text}"
            return replace(finding, verdict="unknown", reason=reason), miss
        return replace(finding, verdict="refuted", reason=miss.text) if miss else finding, miss

    def _survives(self, functions: list[Function], layout: Layout, bound: Bound) -> bool:
        try:
            return stores(self.subject, layout, bound) and not any(
                self._miss(function, layout, bound, _FIRST_TRIALS) for function in functions
            )
        except Stuck:
            return False

    def _in_doubt(self, functions: list[Function], layout: Layout, bound: Bound) -> list[Finding]:
        """Under a bound that may admit operands which never occur."""
        found = (self._attempt(function, layout, bound)[0] for function in functions)
        doubt = "if operands can be so large, it fails: "
        return [
            replace(x, verdict="unknown", reason=doubt + x.reason) if x.verdict == "refuted" else x
            for x in found
        ]

    def _search(
        self, functions: list[Function], layout: Layout, fitting: list[Bound]
    ) -> tuple[Bound, list[Finding]]:
        """A bound that every function keeps. A wrong result refutes only under the tightest."""
        tried, doubted = [], []
        for bound in fitting:
            last = bound == fitting[-1]
            if last or self._survives(functions, layout, bound):
                attempts = [self._attempt(function, layout, bound) for function in functions]
                findings = [finding for finding, _ in attempts]
                if all(finding.verdict == "proved" for finding in findings):
                    return bound, findings
                if last or not any(miss for _, miss in attempts):
                    tried.append((bound, findings))
                    continue
            doubted.append(bound)
        if any(miss and miss.only_large for _, miss in attempts):  # The tightest is too tight.
            wider = (bound for bound in doubted if stores(self.subject, layout, bound))
            tried += [(x, self._in_doubt(functions, layout, x)) for x in islice(wider, 1)]

        def merit(outcome: tuple[Bound, list[Finding]]) -> tuple[bool, int]:
            verdicts = [finding.verdict for finding in outcome[1]]
            return "refuted" in verdicts, verdicts.count("proved")

        bound, findings = max(tried, key=merit)
        for open_ in (x.function for x in findings if x.verdict != "proved" and bound != Bound()):
            if self.argue(open_, layout, bound, False, False).verdict != "proved":
                reason = f"it is right within the bound, but {open_.meaning} may not keep that"
                return bound, _withdrawn(findings, reason)
        return bound, findings

    def findings(self, wanted: Collection[Function]) -> list[Finding]:
        claim, functions = self.claim, list(self.claim.functions)
        try:
            functions = [x for x in functions if self.subject.process.symbol(x.symbol)]
            layout, loaded = infer_layout(self.subject)
            numbers = [limbs for element in loaded for lane in element for limbs in lane]
            offered = [claim.bound] if claim.bound else bounds.candidates(claim.field, layout)
            fitting = [
                bound
                for bound in dict.fromkeys(offered)
                if all(within(claim.field, layout, bound, 1, limbs) for limbs in numbers)
            ]
            if not fitting:
                raise Stuck("what `load` writes is beyond the declared bound")
            if bound := claim.bound:
                found = [self._attempt(x, layout, bound)[0] for x in functions if x in wanted]
            else:
                bound, found = self._search(functions, layout, fitting)
            if not stores(self.subject, layout, bound):
                found = _withdrawn(
                    found, "`store` is wrong within the bound, or reads beyond the limbs"
                )
        except Stuck as stuck:
            return [Finding(x, "unknown", reason=str(stuck)) for x in functions if x in wanted]
        told = bounds.describe(claim.field, layout, bound)
        return [
            replace(x, bound=told, seconds=self._spent[x.function])
            for x in found
            if x.function in wanted
        ]


def prove(
    claim: Claim, wanted: Collection[Function] | None = None, seconds: float = TIME_LIMIT
) -> list[Finding]:
    """`seconds` of processor time is the limit for one function under one bound."""
    prover = Prover(claim, seconds)
    try:
        return prover.findings(claim.functions if wanted is None else wanted)
    finally:
        prover.close()
