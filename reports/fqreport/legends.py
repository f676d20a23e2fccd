"""Short keys for the labels of a table that is too narrow to hold them."""

from fqreport.document import Block, Table


def _key(number: int) -> str:
    letters = "abcdefghijklmnopqrstuvwxyz"
    return (_key(number // 26 - 1) if number >= 26 else "") + letters[number % 26]


def keys(table: Table) -> dict[str, str]:
    """a, b, c, ... for the labels, in reading order."""
    labels = dict.fromkeys(entry.label for entry in table.entries if entry.label)
    return {label: _key(number) for number, label in enumerate(labels)}


def legend(block: Block, known: dict[str, str]) -> list[tuple[str, str]]:
    """The keys and labels that one block uses."""
    used = {entry.label for row in block.rows for entry in row.entries}
    return [(key, label) for label, key in known.items() if label in used]
