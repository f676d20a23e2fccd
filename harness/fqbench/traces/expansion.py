"""Writes out a file's tree: blocks are inlined and `for` loops unrolled."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import Call, Span, rational_value
from fqbench.traces.lowering import FUNCTIONS, Lowering
from fqbench.traces.model import (
    Claim,
    Constant,
    Function,
    Input,
    Invoke,
    Ladder,
    Op,
    Repeat,
    Scalar,
    Schedule,
    Statement,
    Swap,
    walk_outside_functions,
)
from fqbench.traces.recoders import find_recoder
from fqbench.traces.registers import deliver, is_picked, read_by, shown, table_of, written_by
from fqbench.traces.scope import Budget, Scope, Value
from fqbench.traces.sizes import least_lines, unknown_block
from fqbench.traces.tree import Node

_TOP_LEVEL = (
    "title",
    "category",
    "field",
    "use",
    "input",
    "output",
    "scalar",
    "const",
    "block",
    "function",
    "computes",
    "when",
)
_NEED_A_SCALAR = ("cswap", "ladder", "schedule")
_CLAIMS: tuple[Literal["pairing", "miller-loop", "final-exponentiation"], ...] = (
    "pairing",
    "miller-loop",
    "final-exponentiation",
)


@dataclass
class Draft:
    """What a file says, before anything is inferred or checked as a whole."""

    settings: dict[str, Node] = field(default_factory=dict)
    inputs: dict[str, Input] = field(default_factory=dict)
    outputs: dict[str, int] = field(default_factory=dict)  # With the line that declares each.
    scalars: dict[str, Scalar] = field(default_factory=dict)
    given: list[str] = field(default_factory=list)  # The names of both, in order.
    constants: dict[str, Constant] = field(default_factory=dict)
    tables: dict[str, int] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)
    feed: list[Op] = field(default_factory=list)
    swap_lines: dict[str, int] = field(default_factory=dict)  # Where each is first swapped.
    cancelled: dict[str, None] = field(default_factory=dict)  # As in `Lowering`.
    claim: Claim | None = None


def expand(tree: Sequence[Node], source: str, library: Callable[[str], list[Node]]) -> Draft:
    """`library` gives the tree of the file that a `use` line names."""
    expansion = _Expansion(source, library)
    expansion.run(tree, expansion.top)
    return expansion.draft


class _Expansion:
    def __init__(self, source: str, library: Callable[[str], list[Node]]) -> None:
        self._source, self._library = source, library
        self._lowering = Lowering(self._call)
        self.draft = Draft(
            constants=self._lowering.constants,
            body=self._lowering.output,
            cancelled=self._lowering.cancelled,
        )
        self.top = Scope(self.draft.tables, Budget())
        self._declared: dict[str, Fraction] = {}  # The constants.
        self._by_stem: dict[str, list[str]] = {}  # c[0] and c[1] under c.
        self._own_constants: set[str] = set()  # Those that no library's block can see.
        self._visible: dict[str, dict[str, Fraction]] = {}  # The constants of each block.
        self._blocks: dict[str, Node] = {}
        self._functions: dict[str, Function] = {}
        self._depths: dict[Function, int] = {}  # Of the calls within each.
        self._least_lines: dict[str, int] = {}
        self._used: set[str] = set()
        self._enclosing: list[str] = []
        self._calls = itertools.count(1)

    def run(self, nodes: Iterable[Node], scope: Scope) -> None:
        outer_line = self._lowering.line
        for node in nodes:
            # Operations of a library's block carry the line that called it.
            self._lowering.line = node.line if node.file == self._source else outer_line
            try:
                scope.budget.spend(node.weight)
                if node.keyword in _TOP_LEVEL and self._enclosing:
                    raise InputError(
                        f"`{node.keyword}` cannot stand inside `{self._enclosing[-1]}`"
                    )
                if node.keyword in _NEED_A_SCALAR and "function" in self._enclosing:
                    raise InputError(
                        f"a function sees no scalar; put this `{node.keyword}` in a block"
                    )
                _HANDLERS[node.keyword](self, node, scope)
            except InputError as error:
                if error.file is not None:
                    raise
                raise InputError(error.cause, node.file, node.line) from None
        self._lowering.line = outer_line

    def _inner(self, node: Node, scope: Scope) -> list[Statement]:
        """The statements of a node's body, apart from the output so far."""
        if len(self._enclosing) >= limits.NESTING:
            raise InputError(f"nested more than {limits.NESTING} deep")
        outer, self._lowering.output = self._lowering.output, []
        self._enclosing.append(node.keyword)
        self.run(node.body, scope)
        self._enclosing.pop()
        inner, self._lowering.output = self._lowering.output, outer
        return inner

    def _claim(self, name: str) -> None:
        if name in self.draft.inputs or name in self.draft.scalars or name in self._declared:
            raise InputError(f"{name} is declared twice")

    def setting(self, node: Node, scope: Scope) -> None:
        if self.draft.settings.setdefault(node.keyword, node) is not node:
            raise InputError(f"`{node.keyword}` is given twice")

    def use(self, node: Node, scope: Scope) -> None:
        if node.word not in self._used:
            if len(self._used) >= limits.NESTING:
                raise InputError(f"a trace can use at most {limits.NESTING} files")
            self._used.add(node.word)
            self.run(self._library(node.word), scope)

    def input(self, node: Node, scope: Scope) -> None:
        bits = None
        if "bits" in node.options:
            bits = scope.bounded(node.options["bits"][0], "bits", 1, limits.FIELD_BITS)
        names, group = scope.targets(node.names), node.word.upper()
        if group and (group not in ("G1", "G2") or len(names) != 2):
            raise InputError("a point is two coordinates in G1 or G2, as in `input x, y in G1`")
        for name in names:
            self._claim(name)
            base = "base" in node.options or group == "G1"
            self.draft.inputs[name] = Input(name, base, bits, group=group)
            self.draft.given.append(name)

    def computes(self, node: Node, scope: Scope) -> None:
        self.setting(node, scope)
        what = next((each for each in _CLAIMS if each == node.word.lower().replace("_", "-")), None)
        if not what:
            raise InputError(f"`computes` takes one of {', '.join(_CLAIMS)}")
        self.draft.claim = Claim(what, *map(scope.integer, node.values))

    def output(self, node: Node, scope: Scope) -> None:
        for name in scope.targets(node.names):
            if name in self.draft.outputs:
                raise InputError(f"{name} is declared twice")
            self.draft.outputs[name] = node.line

    def scalar(self, node: Node, scope: Scope) -> None:
        self._claim(node.word)
        bits = scope.bounded(node.options["bits"][0], "bits", 1, limits.FIELD_BITS)
        masks = []
        for option in ("clear", "set"):
            spans = [scope.span(each) for each in node.options.get(option, ())]
            if any(not each or each.start < 0 or each.stop > bits for each in spans):
                raise InputError(f"`{option}` takes bit positions from 0 to {bits - 1}")
            masks.append(sum(1 << bit for bit in set().union(*spans)))
        self.draft.scalars[node.word] = Scalar(node.word, bits, *masks)
        self.draft.given.append(node.word)

    def const(self, node: Node, scope: Scope) -> None:
        names = scope.spellings(node.names[0]) if node.names else [node.word]
        if len(names) != len(node.values):
            raise InputError(f"the line names {len(names)} constants, but gives {len(node.values)}")
        for name, expression in zip(names, node.values, strict=True):
            self._claim(name)
            assert not isinstance(expression, Span)
            value = rational_value(expression, scope.numbers)
            self._declared[name] = scope.numbers[name] = value
            scope.bound[name] = name
            self._by_stem.setdefault(table_of(name), []).append(name)
            if node.file == self._source:
                self._own_constants.add(name)
            self.draft.constants[name] = Constant(name, value.numerator, divisor=value.denominator)

    def table(self, node: Node, scope: Scope) -> None:
        for name in node.names:
            if len(name.subscripts) != 1:
                raise InputError(f"give the table one size, as in `table {name.text}[8]`")
            if name.text + scope.suffix in scope.tables:
                raise InputError(f"the table {name.text} is declared twice")
            size = scope.bounded(name.subscripts[0], "a table's size", 1, limits.TABLE_SIZE)
            scope.tables[name.text + scope.suffix] = size

    def block(self, node: Node, scope: Scope) -> None:
        if node.word in self._blocks or node.word in FUNCTIONS:
            raise InputError(f"there is already a block or function called {node.word}")
        literals = Scope(scope.tables, scope.budget)  # A parameter may hide a constant.
        self._least_lines[node.word] = least_lines(node.body, self._least_lines, literals)
        self._blocks[node.word] = node
        self._visible[node.word] = {
            name: self._declared[name]
            for stem in node.mentions()
            for name in self._by_stem.get(stem, ())
            if node.file == self._source or name not in self._own_constants
        }

    def _scope_of(self, block: Node, scope: Scope) -> Scope:
        numbers = dict(self._visible[block.word])
        inner = Scope(scope.tables, scope.budget, f"@{next(self._calls)}", numbers)
        inner.bound = {name: name for name in numbers}
        return inner

    def _written_out(self, block: Node, inner: Scope) -> tuple[list[Statement], list[str]]:
        """Its statements, and the registers of its results."""
        statements = self._inner(block, inner)
        results, written = inner.targets(block.others), set(written_by(statements))
        if unset := [result for result in results if result not in written]:
            cause = f"{block.word} never assigns its result {shown(unset[0])}"
            raise InputError(cause, block.file, block.line)
        return statements, results

    def function(self, node: Node, scope: Scope) -> None:
        self.block(node, scope)
        self._least_lines[node.word] = 0
        inner = self._scope_of(node, scope)
        groups = [inner.spellings(name) for name in node.names]
        if len(set().union(*groups)) != sum(map(len, groups)):
            raise InputError(f"{node.word} names a parameter twice")
        for parameter in itertools.chain(*groups):
            inner.bound[parameter] = inner.register(parameter)
            inner.numbers.pop(parameter, None)
        body, _ = self._written_out(node, inner)
        function = Function(
            node.word,
            tuple(tuple(map(inner.register, group)) for group in groups),
            tuple(tuple(inner.targets((name,))) for name in node.others),
            tuple(body),
        )
        calls = (each for each in walk_outside_functions(body) if isinstance(each, Invoke))
        self._depths[function] = 1 + max((self._depths[x.function] for x in calls), default=0)
        if self._depths[function] > limits.NESTING:
            raise InputError(f"nested more than {limits.NESTING} deep")
        self._functions[node.word] = function

    def _invoke(
        self, function: Function, targets: Sequence[str], arguments: Sequence[Value]
    ) -> None:
        name, takes, gives = function.name, len(function.parameters), len(function.results)
        if len(arguments) != takes:
            raise InputError(f"{name} takes {takes} arguments, not {len(arguments)}")
        if len(targets) != gives:
            raise InputError(f"{name} gives {gives} results, not {len(targets)}")
        operands = tuple(map(self._lowering.register, arguments))
        if any(map(is_picked, (*targets, *operands))):
            raise InputError("a function takes and sets no entry that a schedule picks; copy it")
        self._lowering.wide.difference_update(targets)
        self._lowering.output.append(
            Invoke(function, tuple(targets), operands, self._lowering.line)
        )

    def assignment(self, node: Node, scope: Scope) -> None:
        assert not isinstance(node.values[0], Span)
        self._lowering.assign(scope.targets(node.names), node.values[0], scope)

    def next(self, node: Node, scope: Scope) -> None:
        if any(keyword != "for" for keyword in self._enclosing):
            raise InputError("`next` can only stand at the top level, or in a `for` there")
        outer, self._lowering.output = self._lowering.output, []
        self.assignment(node, scope)
        for statement in self._lowering.output:
            if not isinstance(statement, Op):
                raise InputError("`next` takes only straight-line code")
            self.draft.feed.append(statement)
        self._lowering.output = outer

    def _call(self, call: Call, targets: Sequence[str], scope: Scope) -> None:
        if (block := self._blocks.get(call.function)) is None:
            raise InputError(unknown_block(call.function, self._blocks))
        scope.budget.foresee(self._least_lines[block.word])
        arguments = self._lowering.arguments(call, scope)
        if function := self._functions.get(block.word):
            self._invoke(function, targets, arguments)
            return
        inner = self._scope_of(block, scope)
        parameters = [each for name in block.names for each in inner.spellings(name)]
        if len(arguments) != len(set(parameters)) or len(arguments) != len(parameters):
            raise InputError(
                f"{block.word} takes {len(set(parameters))} arguments, not {len(arguments)}"
            )
        for parameter, argument in zip(parameters, arguments, strict=True):
            inner.bound[parameter] = argument
            inner.numbers.pop(parameter, None)
            number = self._declared.get(argument) if isinstance(argument, str) else argument
            if number is not None:
                inner.numbers[parameter] = number
        statements, results = self._written_out(block, inner)
        if len(results) != len(targets):
            raise InputError(f"{block.word} gives {len(results)} results, not {len(targets)}")
        moves = dict(zip(results, targets, strict=True))
        for result, target in moves.items():
            self._lowering.note_width(target, result)
        self._lowering.output += deliver(statements, moves, self._lowering.line)

    def unrolled(self, node: Node, scope: Scope) -> None:
        if node.word in scope.bound or node.word in scope.indices:
            raise InputError(f"{node.word} is already a constant, parameter or counter")
        span = scope.span(node.values[0])
        scope.budget.foresee(len(span) * least_lines(node.body, self._least_lines, scope))
        for i in span:
            scope.budget.spend(not node.body)
            scope.bound[node.word] = scope.numbers[node.word] = Fraction(i)
            statements = self._inner(node, scope)
            self._lowering.output += statements
            del scope.bound[node.word], scope.numbers[node.word]

    def repeat(self, node: Node, scope: Scope) -> None:
        count = scope.bounded(node.values[0], "the count", 0, limits.EXECUTED_OPERATIONS)
        if (body := self._inner(node, scope)) and count:
            self._lowering.output.append(Repeat(count, tuple(body)))

    def _scalar_named(self, name: str) -> Scalar:
        if name not in self.draft.scalars:
            hint = suggestion(name, self.draft.scalars) or f"; write `scalar {name} bits N` above"
            raise InputError(f"{name} is not a scalar{hint}")
        return self.draft.scalars[name]

    def _pairs(self, node: Node, scope: Scope) -> tuple[tuple[str, str], ...]:
        both, half = scope.targets(node.names + node.others), len(scope.targets(node.names))
        if len(both) != 2 * half:
            raise InputError(f"cannot swap {half} registers with {len(both) - half}")
        if any(map(is_picked, both)):
            raise InputError("an entry that a schedule picks cannot be swapped; copy it first")
        for register in both:
            self.draft.swap_lines.setdefault(register, self._lowering.line)
        return tuple(zip(both[:half], both[half:], strict=True))

    def cswap(self, node: Node, scope: Scope) -> None:
        bit = scope.bounded(node.values[0], "the bit", 0, self._scalar_named(node.word).bits - 1)
        self._lowering.output.append(Swap(self._pairs(node, scope), node.word, bit))

    def ladder(self, node: Node, scope: Scope) -> None:
        bits = self._scalar_named(node.word).bits
        if "bits" in node.options:
            bits = scope.bounded(node.options["bits"][0], "bits", 1, bits)
        pairs, body = self._pairs(node, scope), tuple(self._inner(node, scope))
        self._lowering.output.append(Ladder(node.word, bits, pairs, body))

    def schedule(self, node: Node, scope: Scope) -> None:
        if "case" in self._enclosing:
            raise InputError("a schedule cannot stand inside another")
        scalar, recoder = self._scalar_named(node.word), find_recoder(node.names[0].text)
        wanted = ", ".join(map(recoder.signature, recoder.cases))
        cases: dict[str, tuple[Statement, ...]] = {}
        for case in node.body:
            indices = {name.text: i for i, name in enumerate(case.names)}
            expected = recoder.cases.get(case.word)
            if (
                expected is None
                or case.word in cases
                or not len(expected) == len(indices) == len(case.names)
            ):
                cause = f"the cases of {recoder.name} are {wanted}, once each"
                raise InputError(cause, case.file, case.line)
            scope.indices = indices
            cases[case.word] = tuple(self._inner(case, scope))
            scope.indices = {}
        if missing := [name for name in recoder.cases if name not in cases]:
            raise InputError(f"`case {recoder.signature(missing[0])}` is missing")
        ordered = tuple(cases[name] for name in recoder.cases)
        schedule = Schedule(scalar.name, recoder.name, recoder.indices, ordered)
        for register in filter(is_picked, (*read_by([schedule]), *written_by([schedule]))):
            if scope.tables[table_of(register)] < recoder.entries:
                table = shown(table_of(register))
                raise InputError(f"{recoder.name} needs {recoder.entries} entries in {table}")
        self._lowering.output.append(schedule)


_HANDLERS: dict[str, Callable[[_Expansion, Node, Scope], None]] = {
    "=": _Expansion.assignment,
    "title": _Expansion.setting,
    "category": _Expansion.setting,
    "field": _Expansion.setting,
    "use": _Expansion.use,
    "input": _Expansion.input,
    "output": _Expansion.output,
    "scalar": _Expansion.scalar,
    "const": _Expansion.const,
    "table": _Expansion.table,
    "computes": _Expansion.computes,
    "block": _Expansion.block,
    "function": _Expansion.function,
    "next": _Expansion.next,
    "for": _Expansion.unrolled,
    "repeat": _Expansion.repeat,
    "cswap": _Expansion.cswap,
    "ladder": _Expansion.ladder,
    "schedule": _Expansion.schedule,
}
