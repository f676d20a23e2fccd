"""Products of matrices, which are stored row by row.

r is `rows` by `columns`, and `inner` is the length of a sum. ldr, lda and ldb are the distances
from one row to the next.
"""

from collections.abc import Mapping
from typing import Any

from fqgen.arrays.moduli import ROW
from fqgen.arrays.residues import Residues
from fqgen.arrays.routines import Method, Pointer, Room, in_groups, least, routine, words_for
from fqgen.arrays.sums.sums import LEFT, RIGHT, Sums
from fqgen.arrays.sums.targets import RESIDUE
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import size_in_bytes
from fqgen.ir.values import Index, Value

SIGNATURE = "r ldr a lda b ldb rows inner columns scratch"
_PANEL_BYTES, _BLOCK_BYTES = 1 << 14, 1 << 18  # Half of the first cache, and of the second.


class Operands:
    """The arguments of SIGNATURE, and then any row of moduli.py."""

    r: Place
    a: Place
    b: Place
    scratch: Place
    ldr: Value
    lda: Value
    ldb: Value
    rows: Value
    inner: Value
    columns: Value

    def __init__(self, *given: Any) -> None:
        names = SIGNATURE.split()
        vars(self).update(zip(names, given, strict=False))
        self.m: tuple[Place, ...] = given[len(names) :]
        self.sizes = self.rows, self.inner, self.columns


class _Blocked:
    """Goto's blocks: rows of a stay in the second cache, and a panel of b in the first.

    A tile of r, which is `sums.rows` by one vector, is summed in registers.
    """

    def __init__(self, sums: Sums) -> None:
        self.sums, slot = sums, size_in_bytes(sums.slot)
        self.slots: Pointer = sums.slot, "in"
        self.panel_row = sums.planes[RIGHT] * sums.lanes
        self.depth = min(sums.most, max(256, _PANEL_BYTES // (self.panel_row * slot)))
        self.stride = self.depth + 64 // min(64, slot)  # Not a power of 2, for the caches' sake.
        self.block_row = sums.planes[LEFT] * self.stride
        self.height = max(4, _BLOCK_BYTES // (self.block_row * slot * sums.rows)) * sums.rows

    def counts(self, code: Builder, rows: Value) -> tuple[Index, Index]:
        block = least(code, rows + self.sums.rows, self.height) * self.block_row
        return block, self.depth * self.panel_row + 1

    def tile(self) -> Function:
        sums, slots = self.sums, self.slots

        @routine(
            sums.element,
            f"r ldr a b count {sums.context}",
            sums.word,
            schedule=True,
            a=slots,
            b=slots,
        )
        def tile(
            code: Builder, r: Place, ldr: Value, a: Place, b: Place, count: Value, *m: Place
        ) -> None:
            def pairs(k: Value) -> list[Any]:
                y = sums.get(code, b.onward(k * self.panel_row), sums.lanes)
                lefts = (a.onward(k + row * self.block_row) for row in range(sums.rows))
                return [(sums.spread(code, each, self.stride), y) for each in lefts]

            totals = [sums.start(code) for _ in range(sums.rows)]
            for indices in in_groups(code, 0, count, 1, sums.group):
                sums.add(code, totals, map(pairs, indices))
            for row, total in enumerate(totals):
                sums.finish(code, r.onward(row * ldr), total, count, *m)

        return tile

    def edge(self, tile: Function) -> Function:
        sums, slots = self.sums, self.slots
        listed = f"r ldr a b count rows columns first {sums.context}"

        @routine(sums.element, listed, a=slots, b=slots)
        def edge(
            code: Builder, r: Place, ldr: Value, a: Place, b: Place, count: Value, *more: Any
        ) -> None:
            """A part of a tile, which is added to r unless it is the first."""
            rows, columns, first, *m = more
            whole = code.local("whole", sums.element, sums.rows * sums.lanes)
            code.call(tile, whole, sums.lanes, a, b, count, *m)
            for i in code.loop(rows):
                for j in code.loop(columns):
                    part = whole[i * sums.lanes + j]
                    with code.when(first ^ 1):
                        sums.accumulate(code, part, r[i * ldr + j], *m)
                    code.store(r[i * ldr + j], code.load(part))

        return edge

    def function(self) -> Function:
        sums, edge = self.sums, self.edge(tile := self.tile())

        @routine(sums.element, f"{SIGNATURE} {sums.context}", sums.word)
        def by_blocks(code: Builder, *given: Any) -> None:
            o = Operands(*given)
            room = Room(o.scratch)
            block, panel = (room.take(sums.slot, count) for count in self.counts(code, o.rows))
            for k in code.loop(o.inner, step=self.depth):
                depth, first = least(code, o.inner - k, self.depth), code.apply("equal", k, 0)
                for top in code.loop(o.rows, step=self.height):
                    height = least(code, o.rows - top, self.height)
                    for i in code.loop(height + (sums.rows - 1) - (height - 1) % sums.rows):
                        source = o.a.onward((top + least(code, i, height - 1)) * o.lda + k)
                        sums.prepare(
                            code, block.onward(i * self.block_row), self.stride, source, depth, LEFT
                        )
                    for j in code.loop(o.columns, step=sums.lanes):
                        width = least(code, o.columns - j, sums.lanes)
                        full = code.apply("equal", width, sums.lanes)
                        for wanted, count in ((full, sums.lanes), (full ^ 1, width))[: sums.lanes]:
                            with code.when(wanted):
                                for i in code.loop(depth):
                                    source = o.b.onward((k + i) * o.ldb + j)
                                    sums.prepare(
                                        code,
                                        panel.onward(i * self.panel_row),
                                        sums.lanes,
                                        source,
                                        count,
                                        RIGHT,
                                    )
                        for i in code.loop(height, step=sums.rows):
                            rows = least(code, height - i, sums.rows)
                            target = o.r.onward((top + i) * o.ldr + j), o.ldr
                            arguments = *target, block.onward(i * self.block_row), panel, depth
                            plain = first & full & code.apply("equal", rows, sums.rows)
                            with code.when(plain):
                                code.call(tile, *arguments, *o.m)
                            with code.when(plain ^ 1):
                                code.call(edge, *arguments, rows, width, first, *o.m)

        return by_blocks


def blocked(sums: Sums) -> Method:
    blocks = _Blocked(sums)

    def scratch(code: Builder, rows: Value, *_: Value) -> Index:
        return sum(words_for(sums.slot, count) for count in blocks.counts(code, rows))

    return Method(blocks.function(), scratch)


def winograd(field: AnyField, rows: Mapping[str, Function]) -> Method:
    """With x = (x0, x1) and y = (y0, y1), x·y = (x0 + y1)·(x1 + y0) − x0·x1 − y0·y1.

    The last two depend on a row or a column alone, so half the products are saved.
    """
    element, add, dot = field.element, rows["add_array"], rows["dot"]

    @routine(element, SIGNATURE)
    def by_winograd(code: Builder, *given: Any) -> None:
        o = Operands(*given)
        room, half, total = Room(o.scratch), o.inner >> 1, code.local("total", element, 2)
        column, sums, own = (room.take(element, count) for count in (o.inner, o.inner, o.rows))
        for i in code.loop(o.rows):
            code.call(dot, own.onward(i), o.a.onward(i * o.lda), o.a.onward(i * o.lda + half), half)
        for j in code.loop(o.columns):
            for k in code.loop(o.inner):
                code.store(column[k], code.load(o.b[k * o.ldb + j]))
            code.call(dot, total.onward(1), column, column.onward(half), half)
            for i in code.loop(o.rows):
                row, entry = o.a.onward(i * o.lda), o.r[i * o.ldr + j]
                code.call(add, sums, row, column.onward(half), half)
                code.call(add, sums.onward(half), row.onward(half), column, half)
                code.call(dot, total, sums, sums.onward(half), half)
                field.call(code, "sub", total[0], total[0], total[1])
                field.call(code, "sub", entry, total[0], own[i])
                with code.when(o.inner & 1):
                    field.call(code, "product", total[0], row[2 * half], column[2 * half])
                    field.call(code, "add", entry, entry, total[0])

    return Method(
        by_winograd,
        lambda _, rows, inner, __: 2 * words_for(element, inner) + words_for(element, rows),
    )


def by_residues(residues: Residues, modular: Method) -> Method:
    """`modular` multiplies matrices of residues."""
    number, moduli = len(residues.primes), residues.rows()

    def counts(rows: Value, inner: Value, columns: Value) -> tuple[Index, Index, Index]:
        return rows * inner, inner * columns, words_for(RESIDUE, rows * columns + 1) * number

    @routine(residues.field.element, SIGNATURE)
    def by_primes(code: Builder, *given: Any) -> None:
        o = Operands(*given)
        room, stride = Room(o.scratch), words_for(RESIDUE, o.rows * o.columns + 1)
        x, y, z = (room.take(RESIDUE, count) for count in counts(*o.sizes))
        for j in code.loop(number):
            m = moduli.onward(j * len(ROW))
            for i in code.loop(o.rows):
                residues.split(
                    code, x.onward(i * o.inner), o.a.onward(i * o.lda), o.inner, m, "factor"
                )
            for i in code.loop(o.inner):
                residues.split(
                    code, y.onward(i * o.columns), o.b.onward(i * o.ldb), o.columns, m, "one"
                )
            matrices = z.onward(j * stride), o.columns, x, o.inner, y, o.columns
            code.call(modular.run, *matrices, *o.sizes, room.rest, m)
        for i in code.loop(o.rows):
            code.call(
                residues.combine, o.r.onward(i * o.ldr), z.onward(i * o.columns), stride, o.columns
            )

    def scratch(code: Builder, *sizes: Value) -> Index:
        return sum(words_for(RESIDUE, each) for each in counts(*sizes)) + modular.scratch(
            code, *sizes
        )

    return Method(by_primes, scratch)
