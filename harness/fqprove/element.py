"""An object that is set up, and the elements that its functions are run on."""

import itertools
import random
from collections.abc import Iterator, Sequence

from fqprove.claim import Bound, Claim, Field, Layout
from fqprove.meanings import holds, number_of, residue
from fqprove.process import Process
from fqprove.samples import Sampler
from fqprove.stopping import Stuck

Numbers = list[list[list[int]]]  # For each lane and each of its numbers, the limbs.

_MOST_BYTES = 1 << 16
_LOADS, _STORES = 6, 40


class Subject:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.process = claim, Process(claim.host, claim.object)
        try:
            self.context, self.size, self.alignment = (
                self.process.call(self.process.symbol(f"prove_{name}"))
                for name in ("setup", "size", "alignment")
            )
            if not 0 < self.size <= _MOST_BYTES:
                raise Stuck(f"an element has {self.size} bytes")
            self.places = {name: self.process.allocate(2 * self.size) for name in "rab"}
            self.number_bytes = -(-(claim.field.order - 1).bit_length() // 64) * 8
            self._bytes = self.number_bytes * claim.lanes * claim.field.degree
            self._buffer = self.process.allocate(self._bytes)
        except Stuck:
            self.process.close()
            raise

    def load(self, values: Sequence[Sequence[int]]) -> bytes:
        """The element for each lane's numbers."""
        process, place = self.process, self.places["r"]
        data = b"".join(x.to_bytes(self.number_bytes, "little") for lane in values for x in lane)
        memory = {place: bytes(self.size), self._buffer: data}
        return process.run(memory, process.symbol("prove_load"), self.context, *memory)[0]

    def store(self, element: bytes) -> list[int]:
        """The numbers of each lane in turn."""
        process, place, size = self.process, self.places["a"], self.number_bytes
        memory = {self._buffer: bytes(self._bytes), place: element}
        data = process.run(memory, process.symbol("prove_store"), self.context, *memory)[0]
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def unpack(layout: Layout, degree: int, data: bytes) -> Numbers:
    def limb(at: int) -> int:
        return int.from_bytes(data[at : at + layout.limb_bytes], "little")

    lanes, numbers = range(layout.lanes), range(degree)
    return [[list(map(limb, layout.offsets(i, lane))) for i in numbers] for lane in lanes]


def pack(layout: Layout, element: Numbers, spare: int = 0) -> bytes:
    """`spare` fills the bytes that are in no limb."""
    data = bytearray([spare] * layout.size)
    for lane, numbers in enumerate(element):
        for i, limbs in enumerate(numbers):
            for at, limb in zip(layout.offsets(i, lane), limbs, strict=True):
                data[at : at + layout.limb_bytes] = limb.to_bytes(layout.limb_bytes, "little")
    return bytes(data)


def _weights(
    field: Field, limb_bits: int, room: int, given: tuple[int, ...]
) -> Iterator[list[int]]:
    """The ways to weigh up to `room` limbs: evenly, or as evenly as the bits of p allow."""
    bits = (field.order - 1).bit_length()
    for count in range(room, 0, -1) if field.degree == 1 else (room,):
        if given:
            steps = itertools.islice(itertools.cycle(given), count - 1)
            yield list(itertools.accumulate(steps, initial=0))
            continue
        for step in range(limb_bits, -(-bits // count) - 2, -1):
            yield [step * i for i in range(count)]
        yield [-(-bits * i // count) for i in range(count)]


def _holds_all(field: Field, layout: Layout, data: bytes, values: Sequence[Sequence[int]]) -> bool:
    numbers = itertools.chain(*unpack(layout, field.degree, data))
    x, factor = ("x", 0), ("factor", 0)
    return all(
        holds(
            field, (1, [(1, (x, factor))]), number_of(layout, limbs), {x: n, factor: layout.factor}
        )
        for limbs, n in zip(numbers, itertools.chain(*values), strict=True)
    )


def stores(subject: Subject, layout: Layout, bound: Bound) -> bool:
    """Whether `store` is right on some elements within the bound, whatever their spare bytes."""
    field = subject.claim.field
    sampler = Sampler(field, layout, bound)
    for i in range(_STORES):
        data = pack(layout, sampler.element(1, i > 0), 0xFF * (i % 2))
        values = subject.store(data)
        if max(values) >= field.order or not _holds_all(field, layout, data, [values]):
            return False
    return True


def infer_layout(subject: Subject) -> tuple[Layout, list[Numbers]]:
    """The limbs and the factor under which `load` is right, and the elements that show so."""
    claim, draw = subject.claim, random.Random(0)
    field, lanes = claim.field, range(claim.lanes)
    values = [[[x] * field.degree for _ in lanes] for x in (1, 0, field.order - 1)]
    for _ in range(_LOADS):
        values.append([[draw.randrange(field.order) for _ in range(field.degree)] for _ in lanes])
    loaded = [subject.load(each) for each in values]
    for limb_bytes in (4, 8, 2, 1) if subject.alignment == 4 else (8, 4, 2, 1):
        room = subject.size // (limb_bytes * claim.lanes * field.degree)
        for weights in _weights(field, 8 * limb_bytes, room, claim.limb_bits) if room else ():
            if field.degree == 1 and weights[-1] >= field.order.bit_length() + 64:
                weights = [x for x in weights if 1 << x < field.order]  # The rest is spare room.
            shape = (subject.size, subject.alignment, limb_bytes, tuple(weights))
            plain = Layout(*shape, lanes=claim.lanes)
            factor = number_of(plain, unpack(plain, field.degree, loaded[0])[0][0])
            factor = factor if field.polynomial else factor % field.p
            if residue(field, factor) and all(
                _holds_all(field, Layout(*shape, factor, claim.lanes), data, value)
                for data, value in zip(loaded, values, strict=True)
            ):
                layout = Layout(*shape, factor, claim.lanes)
                return layout, [unpack(layout, field.degree, data) for data in loaded]
    what = "the declared limbs" if claim.limb_bits else "unsigned limbs of any size"
    raise Stuck(f"what `load` writes is not a multiple of its value in {what}")
