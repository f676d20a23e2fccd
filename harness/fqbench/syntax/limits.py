"""How large an input may be. fields.md and traces.md in docs/reference state the same figures."""

FIELD_BITS = 8_192
NUMBER_BITS = 2 * FIELD_BITS + 64  # Of any number on the way to a modulus, constant or operand.
SEARCHED_DEGREE = 128  # In odd characteristic, of a polynomial that is no binomial.
TOWER_DEGREE = 256  # Over the prime field.
NESTING = 32
LINE_LENGTH = 100_000  # A dense polynomial of the largest degree fits.
FILE_BYTES = 64 << 20
TRACE_LINES = 100_000  # In a file, and again once its blocks and `for` loops are written out.
LINE_TOKENS = 16  # A line counts once more for each so many names, numbers and signs.
WRITTEN_OPERATIONS = 2 * TRACE_LINES  # An op3 line such as x = y^4 holds two.
EXECUTED_OPERATIONS = 10_000_000  # In one round, which the oracle has to replay.
TABLE_SIZE = 256
TITLE_LINES = 100  # Above the header of a table, not counting comments and blank lines.
VERSIONS = 8  # The fields that the `when` lines of a trace name.
