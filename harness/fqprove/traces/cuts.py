"""Finds the words in which the code seems to hold each step's value. Nothing here is trusted."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from fqprove.claim import Bound, Circuit, Field, Layout
from fqprove.graph import Node, cone, evaluate
from fqprove.lifting import Limbs
from fqprove.meanings import number_of
from fqprove.samples import Sampler
from fqprove.stopping import Deadline
from fqprove.traces.circuits import held, sources

_SAMPLES = 20
_SPARE_BITS = 8  # A number may be so much longer than p.
_LIMB_BITS = (51, 48, 28, 26, 25, 24)  # Roughly, for the multipliers of vector units.

Signature = tuple[int, ...]  # A word's value in each sample.


@dataclass(frozen=True)
class Cut:
    """These limbs may hold that step."""

    step: int
    layout: Layout
    limbs: Limbs


def _layouts(field: Field, layout: Layout) -> set[Layout]:
    """The element's own, and those into which a vector unit would split it."""
    bits, found = field.p.bit_length(), {layout}
    for count in {-(-bits // each) for each in _LIMB_BITS}:
        even = (-(-bits // count) * i for i in range(count))
        for weights in (even, (-(-bits * i // count) for i in range(count))):
            found.add(replace(layout, limb_bytes=8, weights=tuple(weights)))
    return found


class Cuts:
    def __init__(
        self,
        circuit: Circuit,
        operands: Sequence[Cut],
        roots: list[Node],
        field: Field,
        bound: Bound,
        deadline: Deadline,
    ) -> None:
        """`operands` has a cut for each of the circuit's inputs."""
        self.circuit, self.operands, self.p, self.deadline = circuit, operands, field.p, deadline
        layout, nodes = operands[0].layout, cone([*roots, *(x for y in operands for x in y.limbs)])
        sampler, runs, right = Sampler(field, layout, bound, random.Random(1)), [], []
        for _ in range(_SAMPLES):
            given = [sampler.limbs(1, False) for _ in operands]
            inputs = {
                node.name: limb
                for cut, limbs in zip(operands, given, strict=True)
                for node, limb in zip(cut.limbs, limbs, strict=True)
            }
            runs.append(evaluate(nodes, lambda name, known=inputs: known.get(name, 1 << 40)))  # type: ignore[misc]
            numbers = [number_of(layout, limbs) for limbs in given]
            right.append(held(circuit, field.p, layout.factor, numbers))
        words = (x for x in nodes if not x.known and x.lo >= 0 and not x.hi >> 64)
        self._signatures = {node: tuple(run[node] for run in runs) for node in words}
        self._every = set(self._signatures.values())
        self._by_low_bits: dict[int, dict[int, list[Signature]]] = {}
        self._spellings = [
            (step, each, spelling)
            for step, values in enumerate(zip(*right, strict=True))
            if circuit.steps[step][0] != "constant"
            for each in sorted(_layouts(field, layout), key=lambda x: x.weights)
            for spelling in self._spelt(values, each.weights)
        ]

    def _ending(self, low: int, bits: int) -> list[Signature]:
        """The words that have these low bits in the first sample."""
        if bits not in self._by_low_bits:
            table = self._by_low_bits[bits] = {}
            for signature in sorted(self._every):
                table.setdefault(signature[0] % (1 << bits), []).append(signature)
        return self._by_low_bits[bits].get(low % (1 << bits), [])

    def _spelt(self, values: Signature, weights: Sequence[int]) -> Iterator[list[Signature]]:
        """Limbs that add up to the values, plus small multiples of p."""
        self.deadline.check()
        p, bits = self.p, weights[1] if len(weights) > 1 else 64
        inverse = pow(p, -1, 1 << bits)
        for multiple in range(1 << _SPARE_BITS):
            for lowest in self._ending(values[0] + multiple * p, bits):
                pairs = zip(values, lowest, strict=True)
                numbers = tuple(x + (limb - x) * inverse % (1 << bits) * p for x, limb in pairs)
                if max(numbers) < p << _SPARE_BITS:
                    yield from self._continued(numbers, weights, lowest)

    def _continued(
        self, numbers: Signature, weights: Sequence[int], lowest: Signature
    ) -> Iterator[list[Signature]]:
        rest = [x - limb for x, limb in zip(numbers, lowest, strict=True)]
        if len(weights) == 1:
            yield from [[lowest]] * (not any(rest))
        elif not any(x % (1 << (bits := weights[1] - weights[0])) for x in rest):
            upper = tuple(x >> bits for x in rest)
            last = len(weights) == 2
            found = self._ending(upper[0], 64 if last else weights[2] - weights[1])
            for each in found:
                yield from ([lowest, *x] for x in self._continued(upper, weights[1:], each))

    def _reached(self, roots: Limbs, stops: Collection[Signature], passed: set[Node]) -> list[Node]:
        """The inputs and the stops that are met first on the way back, the latest first."""
        seen, waiting, met = set(roots), list(roots), []
        while waiting:
            node = waiting.pop()
            if not node.args or (self._signatures.get(node) in stops and node not in passed):
                met.append(node)
            else:
                waiting += (fresh := set(node.args) - seen)
                seen |= fresh
        return sorted(met, key=lambda node: -node.index)

    def before(self, cut: Cut, unusable: Collection[Cut]) -> list[Cut]:
        """The nearest cuts of earlier steps from which it is computed, with no step twice."""
        earlier = sources(self.circuit, cut.step)
        spellings = [each for each in self._spellings if each[0] in earlier]
        stops, passed = {x for *_, spelling in spellings for x in spelling}, set[Node]()
        while True:
            self.deadline.check()
            met = self._reached(cut.limbs, stops, passed)
            earliest = {self._signatures.get(node): node for node in met}
            whole = [
                Cut(step, layout, tuple(earliest[x] for x in spelling))
                for step, layout, spelling in spellings
                if all(x in earliest for x in spelling)
            ]
            whole.sort(key=lambda each: max(node.index for node in each.limbs))
            chosen, used = dict[int, Cut](), set[Node]()
            for each in (*(x for x in self.operands if not {*x.limbs}.isdisjoint(met)), *whole):
                apart = used.isdisjoint(each.limbs) and len({*each.limbs}) == len(each.limbs)
                if apart and each.step not in chosen and each not in unusable:
                    chosen[each.step] = each
                    used.update(each.limbs)
            if not (stray := next((x for x in met if x.args and x not in used), None)):
                return list(chosen.values())
            passed.add(stray)
