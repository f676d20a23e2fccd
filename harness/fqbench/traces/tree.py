"""The lines of a trace file as a tree. No word is reserved: `end = a*b` is an assignment."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, suggestion, warn
from fqbench.syntax.expressions import Expression, Name, Parser, Span
from fqbench.syntax.numerals import is_numeral, padding_warning
from fqbench.syntax.text import excerpt, unix_lines

_COMMENT = re.compile(r"#|//")
_SETTING = re.compile(r"(title|category|field|use|when)\s+(?![\s=,\[])(.*)")


@dataclass(slots=True)
class Node:
    """One statement. Which members it fills depends on its keyword, which is `=` if it has none."""

    keyword: str
    file: str
    line: int
    word: str = ""  # What it declares or loops over, or a setting's text.
    names: tuple[Name, ...] = ()
    others: tuple[Name, ...] = ()  # After `with` or `->`.
    values: tuple[Expression | Span, ...] = ()
    options: dict[str, tuple[Expression | Span, ...]] = field(default_factory=dict)
    body: list[Node] = field(default_factory=list)
    tokens: Sequence[str] = ()
    padded: str = ""  # As in `Parser`.

    @property
    def weight(self) -> int:
        """The lines that it counts as, each time that it is written out."""
        return 1 + len(self.tokens) // limits.LINE_TOKENS

    def mentions(self) -> set[str]:
        """Its tokens, and those of the statements inside it."""
        return set(self.tokens).union(*(node.mentions() for node in self.body))


def _assignment(parser: Parser, node: Node) -> None:
    node.names = parser.several(parser.name)
    parser.expect("=")
    node.values = (parser.expression(),)


def _options(parser: Parser, node: Node, *known: str) -> None:
    while (option := parser.peek()) in known and option not in node.options:
        parser.expect(option)
        if option == "base":
            node.options[option] = ()
        else:
            is_number = option == "bits"
            node.options[option] = (
                (parser.expression(),) if is_number else parser.several(parser.span)
            )


def _input(parser: Parser, node: Node) -> None:
    node.names = parser.several(parser.name)
    _options(parser, node, "base", "bits")
    if parser.peek() == "in" and not node.options:
        parser.expect("in")
        node.word = parser.word("G1 or G2")


def _computes(parser: Parser, node: Node) -> None:
    node.word = parser.word("pairing, miller-loop or final-exponentiation")
    if parser.peek() == "-":
        parser.expect("-")
        node.word += f"-{parser.word()}"
    if parser.peek() == "power":
        parser.expect("power")
        node.values = (parser.expression(),)


def _names(parser: Parser, node: Node) -> None:
    node.names = parser.several(parser.name)


def _scalar(parser: Parser, node: Node) -> None:
    node.word = parser.word()
    if parser.peek() != "bits":
        parser.fail("'bits'")
    _options(parser, node, "bits", "clear", "set")


def _const(parser: Parser, node: Node) -> None:
    if parser.peek(1) == "[":
        node.names = (parser.name(),)
        parser.expect("=")
        node.values = parser.several(parser.expression)
        return
    node.word = parser.word()
    parser.expect("=")
    node.values = (parser.expression(),)


def _block(parser: Parser, node: Node) -> None:
    node.word = parser.word()
    node.names = parser.bracketed(parser.name)
    parser.expect("->")
    node.others = parser.several(parser.name)


def _repeat(parser: Parser, node: Node) -> None:
    node.values = (parser.expression(),)


def _for(parser: Parser, node: Node) -> None:
    node.word = parser.word()
    parser.expect("in")
    first = parser.expression()
    parser.expect("..")
    node.values = (Span(first, parser.expression()),)


def _pairs(parser: Parser, node: Node) -> None:
    node.names = parser.several(parser.name)
    parser.expect("with")
    node.others = parser.several(parser.name)


def _cswap(parser: Parser, node: Node) -> None:
    _pairs(parser, node)
    parser.expect("if")
    node.word = parser.word("a scalar")
    parser.expect("[")
    node.values = (parser.expression(),)
    parser.expect("]")


def _ladder(parser: Parser, node: Node) -> None:
    node.word = parser.word("a scalar")
    _options(parser, node, "bits")
    parser.expect("swap")
    _pairs(parser, node)


def _schedule(parser: Parser, node: Node) -> None:
    node.word = parser.word("a scalar")
    parser.expect("by")
    node.names = (Name(parser.word("a recoder")),)


def _case(parser: Parser, node: Node) -> None:
    node.word = parser.word()
    if parser.peek() == "(":
        node.names = parser.bracketed(lambda: Name(parser.word()))


_RULES: dict[str, Callable[[Parser, Node], None]] = {
    "next": _assignment,
    "input": _input,
    "output": _names,
    "table": _names,
    "scalar": _scalar,
    "const": _const,
    "computes": _computes,
    "block": _block,
    "function": _block,
    "repeat": _repeat,
    "for": _for,
    "cswap": _cswap,
    "ladder": _ladder,
    "schedule": _schedule,
    "case": _case,
    "end": lambda parser, node: None,
}
OPENERS = ("block", "function", "when", "repeat", "for", "ladder", "schedule", "case")


def parse_statement(text: str, file: str, line: int) -> Node:
    if setting := _SETTING.fullmatch(text):
        return Node(setting[1], file, line, word=setting[2].rstrip("; \t"))
    if text.startswith("error:"):
        raise InputError("the file holds an error message in place of a formula")
    parser = Parser(text, registers=True)
    keyword = parser.peek()
    if parser.peek(1) in ("=", "[", ","):
        node = Node("=", file, line)
        _assignment(parser, node)
    elif keyword in _RULES:
        node = Node(parser.word(), file, line)
        _RULES[keyword](parser, node)
    else:
        hint = suggestion(keyword, [*_RULES, "title", "category", "field", "use", "when"])
        raise InputError(f"expected `name = ...` or a keyword, found '{excerpt(text)}'{hint}")
    parser.finish()
    node.tokens, node.padded = parser.tokens, parser.padded
    return node


def split_statements(text: str, file: str) -> Iterator[tuple[int, str]]:
    """The text of each statement, after its line number."""
    lines = unix_lines(text).rstrip().split("\n", limits.TRACE_LINES)
    if len(lines) + sum(line.rstrip("; \t").count(";") for line in lines) > limits.TRACE_LINES:
        raise InputError(f"the trace is over the limit of {limits.TRACE_LINES:,} lines", file)
    for number, line in enumerate(lines, 1):
        code = _COMMENT.split(line, maxsplit=1)[0].strip()
        if ";" not in code or _SETTING.fullmatch(code):
            parts = [code]
        else:
            parts = [part.strip() for part in code.replace("\\;", " ").split(";")]
        yield from ((number, part) for part in parts if part)


def _statements(text: str, file: str) -> list[Node]:
    nodes = []
    for number, part in split_statements(text, file):
        try:
            nodes.append(parse_statement(part, file, number))
        except InputError as error:
            raise InputError(error.cause, file, number) from None
    _check_leading_digits(nodes)
    if padded := next((node for node in nodes if node.padded), None):
        warn(padding_warning(padded.padded), file, padded.line)
    return nodes


def _check_leading_digits(nodes: Sequence[Node]) -> None:
    """2d is a name in a file that assigns or declares it. Elsewhere it may be meant as 2*d."""
    tokens = {token for node in nodes for token in node.tokens}
    doubtful = {each for each in tokens if each[0].isdigit() and not is_numeral(each)}
    if doubtful:
        doubtful -= {node.word for node in nodes}
        doubtful -= {name.text for node in nodes for name in node.names}
    for node in nodes if doubtful else ():
        if name := next((excerpt(each) for each in node.tokens if each in doubtful), None):
            product = re.sub(r"^([0-9]+)_*", r"\1*", name)
            cause = (
                f"{name} begins with a digit, so it could be the product {product} or a name; "
                "write the *, or declare the name with `input` or `const`"
            )
            raise InputError(cause, node.file, node.line)


def parse_tree(text: str, file: str) -> list[Node]:
    """The top-level statements, each holding those up to its `end`."""
    open_nodes = [Node("", file, 0)]
    for node in _statements(text, file):
        if node.keyword in ("case", "end") and open_nodes[-1].keyword == "case":
            open_nodes.pop()
        in_schedule = open_nodes[-1].keyword == "schedule"
        if node.keyword == "end":
            if len(open_nodes) == 1:
                raise InputError("this `end` closes nothing", file, node.line)
            open_nodes.pop()
            continue
        if in_schedule != (node.keyword == "case"):
            raise InputError("a schedule holds cases, and only a schedule does", file, node.line)
        open_nodes[-1].body.append(node)
        if node.keyword in OPENERS:
            open_nodes.append(node)
            if len(open_nodes) > limits.NESTING + 1:
                raise InputError(f"nested more than {limits.NESTING} deep", file, node.line)
    if unclosed := [node for node in open_nodes[1:] if node.keyword != "case"]:
        raise InputError(f"this `{unclosed[-1].keyword}` has no `end`", file, unclosed[-1].line)
    return open_nodes[0].body
