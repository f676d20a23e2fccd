"""Register names, and which of them a statement touches.

Beside the user's own: `@7` is a temporary, `t@3` is the t of the third call of a block, and `=2`
is a literal. None can clash with a name in a file, or with the emitter's, which start with #.
"""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence

from fqbench.syntax.text import excerpt
from fqbench.traces.model import (
    Invoke,
    Ladder,
    Op,
    Repeat,
    Schedule,
    Statement,
    Swap,
    walk_outside_functions,
)

_NOT_PLAINLY_SET = -2  # Before every moment: such a result is copied, and so checked as it stands.


def table_of(register: str) -> str:
    return register.partition("[")[0]


def is_picked(register: str) -> bool:
    """Whether a schedule's index chooses it at run time."""
    return "[$" in register


def is_internal(register: str) -> bool:
    return "@" in register


def shown(register: str) -> str:
    """As the user wrote it."""
    return excerpt(re.sub(r"@[0-9]+|=", "", register)) or "a value on this line"


def _swapped(statement: Statement) -> Iterator[str]:
    if isinstance(statement, Swap | Ladder):
        for pair in statement.pairs:
            yield from pair


def read_by(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in walk_outside_functions(statements):
        yield from statement.operands if isinstance(statement, Op | Invoke) else _swapped(statement)


def _targets(statement: Statement) -> tuple[str, ...]:
    if isinstance(statement, Op):
        return (statement.target,)
    return statement.targets if isinstance(statement, Invoke) else tuple(_swapped(statement))


def written_by(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in walk_outside_functions(statements):
        yield from _targets(statement)


def renamed(statement: Statement, names: Mapping[str, str]) -> Statement:
    def each(statements: Sequence[Statement]) -> tuple[Statement, ...]:
        return tuple(renamed(inner, names) for inner in statements)

    if isinstance(statement, Op):
        operands = tuple(names.get(name, name) for name in statement.operands)
        target = names.get(statement.target, statement.target)
        return Op(statement.kind, target, operands, statement.amount, statement.line)
    if isinstance(statement, Invoke):
        targets = tuple(names.get(name, name) for name in statement.targets)
        operands = tuple(names.get(name, name) for name in statement.operands)
        return Invoke(statement.function, targets, operands, statement.line)
    if isinstance(statement, Repeat):
        return Repeat(statement.count, each(statement.body))
    if isinstance(statement, Schedule):
        return dataclasses.replace(statement, cases=tuple(map(each, statement.cases)))
    pairs = tuple((names.get(a, a), names.get(b, b)) for a, b in statement.pairs)
    if isinstance(statement, Ladder):
        return dataclasses.replace(statement, pairs=pairs, body=each(statement.body))
    return dataclasses.replace(statement, pairs=pairs)


def deliver(
    statements: Sequence[Statement], moves: Mapping[str, str], line: int
) -> list[Statement]:
    """The statements of a block, leaving each result (a key of `moves`) in its target.

    A copy costs a library real time, so a result is computed in its target unless the target's old
    value, or an entry that may be the same one, is still needed by then.
    """
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for position, statement in enumerate(statements):
        # An Op or a call reads before it writes; anything else may read at any time.
        moment = 2 * position + (not isinstance(statement, Op | Invoke))
        if isinstance(statement, Op | Invoke):
            for target in set(_targets(statement)).difference(statement.operands):
                first.setdefault(target, moment)
        for register in (*read_by([statement]), *written_by([statement])):
            first.setdefault(register, _NOT_PLAINLY_SET)
            table = table_of(register)
            last[register] = last[f"{table}[{'$' if is_picked(register) else ''}"] = moment
    picked_targets = [table_of(target) for target in moves.values() if is_picked(target)]
    target_tables = [table_of(target) for target in moves.values()] if picked_targets else []
    # A function's targets must be known when it is compiled.
    called = {
        name
        for x in walk_outside_functions(statements)
        if isinstance(x, Invoke)
        for name in (*x.targets, *x.operands)
    }
    direct = {}
    for result, target in moves.items():
        table = table_of(target)
        aliases = [target, f"{table}[$", *([f"{table}["] if is_picked(target) else [])]
        entangled = f"{table_of(result)}[$" in last or (
            table in picked_targets and target_tables.count(table) > 1
        )
        entangled |= result in called and is_picked(target)
        if not entangled and all(last.get(alias, -1) <= first[result] for alias in aliases):
            direct[result] = target
    copies = [Op("copy", to, (of,), line=line) for of, to in moves.items() if of not in direct]
    return [*(renamed(statement, direct) for statement in statements), *copies]
