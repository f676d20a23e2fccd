"""A file with `when FIELD` sections is one trace for each of those fields."""

import dataclasses
from collections.abc import Sequence

from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.syntax import limits
from fqbench.syntax.errors import InputError
from fqbench.traces.model import Trace, family_key
from fqbench.traces.tree import Node


def trees_by_field(tree: Sequence[Node]) -> list[list[Node]]:
    """For each field that a `when` names, the file with that field's sections and no others."""
    sections: dict[Field, list[Node]] = {}
    for node in tree:
        if node.keyword == "when":
            if nested := [each for each in node.body if each.keyword == "when"]:
                raise InputError("`when` cannot stand inside `when`", node.file, nested[0].line)
            sections.setdefault(parse_field(node.word, node.file, node.line), []).append(node)
            if len(sections) > limits.VERSIONS:
                cause = f"`when` can name at most {limits.VERSIONS} fields"
                raise InputError(cause, node.file, node.line)
    if sections and (stated := [node for node in tree if node.keyword == "field"]):
        cause = "the `when` lines name the fields, so leave `field` out"
        raise InputError(cause, stated[0].file, stated[0].line)
    trees = []
    for own in sections.values():
        nodes, chosen = [Node("field", own[0].file, own[0].line, own[0].word)], set(map(id, own))
        for node in tree:
            if node.keyword != "when":
                nodes.append(node)
            elif id(node) in chosen:
                nodes += node.body
        trees.append(nodes)
    return trees


def gathered(versions: Sequence[Trace]) -> Trace:
    """One trace that stands for them all. `version_for` gives the one that is run."""
    first = versions[0]
    if len(versions) == 1:
        return first
    for each in versions:
        if (each.inputs, each.scalars, each.outputs) != (
            first.inputs,
            first.scalars,
            first.outputs,
        ):
            cause = f"the inputs and outputs must be the same in {first.field} and {each.field}"
            raise InputError(cause, first.source)
    key = family_key(versions)
    keyed = tuple(dataclasses.replace(each, family=key) for each in versions)
    return dataclasses.replace(keyed[0], field=None, versions=keyed)


def version_for(trace: Trace, field: Field) -> Trace:
    for each in trace.versions:
        if each.field and parse_field(each.field) == field:
            return dataclasses.replace(each, name=trace.name)
    return trace
