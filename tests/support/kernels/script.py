"""The calls that driver.c is to make of one kernel, and what it must print."""

import struct

from support.kernels.functions import FUNCTIONS

REGISTERS, WIDE_REGISTERS = 144, 4
_COMMAND = struct.Struct("<7I")
_CODES = {(row.name, row.signature): code for code, row in enumerate(FUNCTIONS)}


def code_of(row):
    return _CODES[row.name, row.signature]


class Script:
    """It follows each call in Python, so it knows what every lane of every register holds."""

    def __init__(self, case):
        self.case, self.field, self.rows = case, case.reference, case.rows
        self.lanes, self.size = case.kernel.lanes, case.size
        self.elements, self.wides = {}, {}
        self.commands, self.called = [], set()
        self.expected = []  # (the call that is to blame, how many bytes, they or a predicate)
        self._last = None
        if case.kernel.run_time_modulus:
            self.call("setup", [self.field.p.to_bytes(self.size, "little")], self.size)
            self.call("bytes")

    def send(self, name, numbers=(), data=b"", printed=0):
        """A call that the script does not follow."""
        numbers = (*numbers, 0, 0, 0, 0)[:4]
        code = code_of(self.rows[name])
        self.commands.append(_COMMAND.pack(code, *numbers, len(data), printed) + data)
        self.called.add(name)

    def expect(self, output, size=None, what=None):
        """The next bytes that are printed. An integer is one that a function returns."""
        if isinstance(output, int):
            output = output.to_bytes(4, "little", signed=True)
        self.expected.append((what or self._last, size or len(output), output))

    def call(self, name, *arguments):
        """functions.py says what each argument is."""
        row, lanes = self.rows[name], self.lanes
        numbers, inputs, data, printed = [], [], b"", 0
        outputs = [("=", None)] if row.signature[0] == "=" else []
        for letter, argument in zip(row.signature.lstrip("="), arguments, strict=True):
            if letter in "rxRWo":
                outputs.append((letter, argument))
            if letter in "ax":
                inputs.append(self.elements[argument])
            elif letter == "w":
                inputs.append(self.wides[argument])
            elif letter == "A":
                inputs.append([[self.elements[i][j] for i in argument] for j in range(lanes)])
            elif letter == "m":
                inputs.append([argument >> lane & 1 for lane in range(lanes)])
            elif letter in "kno":
                inputs.append([argument] * lanes)
            elif letter in "ipK":
                inputs.append(argument)
                data, argument = b"".join(argument), 0
            if letter == "o":
                printed = argument * lanes
            numbers.append(argument.start if letter in "RA" else argument)
        self.send(name, numbers, data, printed)
        if name != "to_bytes":
            self._last = name, arguments, inputs
        results = list(map(row.meaning, [self.field] * lanes, *inputs))
        columns = [results] if len(outputs) == 1 else zip(*results, strict=True)
        for (letter, argument), values in zip(outputs, columns, strict=True):
            self._keep(letter, argument, values)

    def _keep(self, letter, argument, values):
        if letter in "rx":
            self.elements[argument] = values
        elif letter == "W":
            self.wides[argument] = values
        elif letter == "=" and self.lanes > 1:
            self.expect(sum(bit << lane for lane, bit in enumerate(values)))
        elif letter == "R":
            self.elements.update(zip(argument, zip(*values, strict=True), strict=True))
        else:
            for value in values:
                self.expect(value, argument)

    def load(self, r, *numbers):
        """One number for each lane, by `from_bytes`."""
        self.call("from_bytes", r, [n.to_bytes(self.size, "little") for n in numbers])

    def hold(self, r, held):
        """Sets the words of a kernel on saturated words."""
        self.send("hold", [r], held.to_bytes(self.case.held_size, "little"))
        self.elements[r] = [
            held * pow(2, -self.case.kernel.radix_bits, self.field.p) % self.field.p
        ]

    def check_held(self, r):
        """Compares such a kernel's words with Python's result, and with their limit."""
        p, limit = self.field.p, self.case.limit
        residue = (self.elements[r][0] << self.case.kernel.radix_bits) % p
        self.send("held", [0, r])
        self.expect(
            lambda data: int.from_bytes(data, "little") in range(residue, limit + 1, p),
            self.case.held_size,
        )

    def check(self, r, *numbers):
        """Compares a register with Python's result, or with a published number for each lane."""
        if numbers:
            self.elements[r] = [self.field.enter(n) for n in numbers]
        self.call("to_bytes", self.size, r)

    def compare(self, printed, position):
        """Where the next script's output begins."""
        for call, size, right in self.expected:
            got = printed[position : position + size]
            if not (right(got) if callable(right) else got == right):
                wanted = "" if callable(right) else f", not 0x{right[::-1].hex()}"
                what = f"{self.case}: {call if isinstance(call, str) else self._describe(*call)}"
                raise AssertionError(f"{what} gave 0x{got[::-1].hex()}{wanted}")
            position += size
        return position

    def _describe(self, name, arguments, inputs):
        letters = [letter for letter in self.rows[name].signature if letter not in "=rRW"]
        shown = [
            [hex(self.field.leave(a)) for a in values] if letter in "ax" else values
            for letter, values in zip(letters, inputs, strict=True)
        ]
        return f"{name}{arguments} on {shown}"
