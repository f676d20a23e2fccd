"""Refuses a long trace that has too many operations, without the seconds that reading it takes.

Lines that differ only in their names have one shape, and each shape is lowered once.
"""

import re
from collections import Counter

from fqbench.syntax import limits
from fqbench.syntax.errors import InputError
from fqbench.syntax.expressions import Span
from fqbench.traces.lowering import Lowering, too_many_operations
from fqbench.traces.scope import Budget, Scope
from fqbench.traces.tree import OPENERS, parse_statement, split_statements

_SHORT_TEXT = 100_000  # Characters. So few are read at once anyway.
_MOST_SHAPES = 1_000
_KEYWORD = re.compile(rf"end$|(?:{'|'.join(OPENERS)})\b(?!\s*[=,\[])")
_REGISTER = re.compile(r"\b[A-Za-z_]\w*+(?:\[[^\]]*\])*+(?!\s*\()")
_PLAIN_CALL = re.compile(r"[v,]+=(\w+)\([v,]*\)")
_COEFFICIENT = re.compile(r"(?:(?<==)|(?<=v[-+]))[1-9][0-9]+(?=\*v)|(?<=v[-+*])[1-9][0-9]+$")


def check_operations(text: str, file: str) -> None:
    """A lower bound leaves out functions, `when`, `for` and calls with numbers."""
    if len(text) <= _SHORT_TEXT:
        return
    costs: dict[str, int] = {}  # By shape.
    totals = Counter[str]()  # By block; the top level has no name.
    enclosing: list[str] = []
    block = ""
    for line, statement in split_statements(text, file):
        if len(statement) > limits.LINE_LENGTH or len(enclosing) > limits.NESTING:
            return
        if keyword := _KEYWORD.match(statement):
            if keyword[0] == "end":
                del enclosing[-1:]
                block = block if enclosing else ""
            elif keyword[0] != "case":
                enclosing.append(keyword[0])
            if keyword[0] == "block":
                block = statement[keyword.end() :].partition("(")[0].strip()
        elif not {"for", "when", "function"}.intersection(enclosing):
            shape = _COEFFICIENT.sub("v", _REGISTER.sub("v", statement).replace(" ", ""))
            if shape not in costs and len(costs) < _MOST_SHAPES:
                costs[shape] = _operations(shape)
            totals[block] += costs.get(shape, 0)
            if "(" in shape and (call := _PLAIN_CALL.fullmatch(shape)):
                totals[block] += totals[call[1]]
            if totals[""] > limits.WRITTEN_OPERATIONS:
                raise InputError(too_many_operations().cause, file, line)


def _operations(shape: str) -> int:
    """0 for what is no plain assignment."""
    if not shape.startswith("v="):
        return 0
    lowering = Lowering(lambda call, targets, scope: None)
    try:
        value = parse_statement(shape, "", 0).values[0]
        assert not isinstance(value, Span)
        lowering.assign(["v"], value, Scope({}, Budget()))
    except InputError:
        pass  # The reader names the fault in its place.
    return len(lowering.output)
