"""Finds and reads traces: shipped names, `mix-M:A`, files and folders. See docs/traces.md."""

import dataclasses
import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal

from fqbench.errors import InputError, suggestion
from fqbench.fields.reader import parse_field
from fqbench.locations import data_folder
from fqbench.text import excerpt, is_file, is_folder, read_text
from fqbench.traces import inference
from fqbench.traces.checks import Flow, check_feed, check_length
from fqbench.traces.expansion import Draft, expand
from fqbench.traces.mixes import mix_text
from fqbench.traces.model import Input, Op, Trace
from fqbench.traces.registers import is_picked, read_by, table_of, written_by
from fqbench.traces.syntax import Node, parse_tree

_SUFFIXES = (".trace", ".op3")
_Category = Literal["operation", "workload", "mix", "formula"]
_CATEGORIES: tuple[_Category, ...] = ("operation", "workload", "mix", "formula")


@cache
def _shipped_files() -> dict[str, Path]:
    files = sorted((data_folder("datasets") / "traces").glob("*/*.trace"))
    return {path.stem: path for path in files}


def shipped_traces() -> list[str]:
    return list(_shipped_files())


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


@cache
def _load_shipped(name: str) -> Trace:
    return _parse(read_text(_shipped_files()[name]), name, name, folder=None)


def load_trace(name_or_path: str | Path, folder: Path = Path()) -> Trace:
    """A shipped name wins over a file of that name. A relative path starts at `folder`."""
    text = str(name_or_path)
    if isinstance(name_or_path, str):
        for name in _shipped_files():
            if _key(name) == _key(text):
                return _load_shipped(name)
    path = folder / text
    if is_file(path):
        return _parse(read_text(path), str(path), path.stem, path.parent)
    if is_folder(path):
        raise InputError(
            "this is a folder; name one trace in it" if text else "no trace given", text or None
        )
    if _key(text).startswith("mix-") and not path.suffix.lower().endswith(_SUFFIXES):
        return parse_trace(mix_text(_key(text)), _key(text))
    if path.suffix or "/" in text:
        beside = [each.name for each in path.parent.iterdir()] if is_folder(path.parent) else []
        raise InputError(f"no such file{suggestion(path.name, beside)}", excerpt(str(path), 200))
    hint = suggestion(text, _shipped_files()) or "; `fqbench list traces` shows the names"
    raise InputError(f"no trace or file is called '{excerpt(text)}'{hint}")


def load_traces(name_or_path: str | Path, folder: Path = Path()) -> list[Trace]:
    """One trace, or all the .trace and .op3 files under a folder, named by their paths in it."""
    root = folder / name_or_path
    is_shipped = isinstance(name_or_path, str) and _key(name_or_path) in map(_key, _shipped_files())
    if is_shipped or not name_or_path or not is_folder(root):
        return [load_trace(name_or_path, folder)]
    files = {
        path: path.relative_to(root)
        for path in sorted(root.rglob("*"))
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not path.name.startswith(".")
    }
    if not files:
        raise InputError("the folder holds no .trace or .op3 file", root)
    stems = [relative.with_suffix("") for relative in files.values()]
    return [
        dataclasses.replace(
            load_trace(path), name=str(stem if stems.count(stem) == 1 else relative)
        )
        for (path, relative), stem in zip(files.items(), stems, strict=True)
    ]


def parse_trace(text: str, source: str = "trace") -> Trace:
    """The trace that `text` holds. Messages name `source`, and its stem names the trace."""
    return _parse(text, source, Path(source).stem, folder=None)


def _library(folder: Path | None, name: str) -> list[Node]:
    """The blocks of `use NAME`: NAME.blocks beside the trace, or else the shipped file."""
    shipped = data_folder("datasets") / "traces" / "blocks"
    if not re.fullmatch(r"[-\w]{1,100}", name):
        raise InputError("`use` takes the name of a .blocks file, without folder or suffix")
    for path in (each / f"{name}.blocks" for each in (folder, shipped) if each is not None):
        if path.is_file():
            tree = parse_tree(read_text(path), str(path))
            if stray := [node for node in tree if node.keyword not in ("block", "const", "use")]:
                raise InputError(
                    "a .blocks file holds only blocks and constants", path, stray[0].line
                )
            return tree
    hint = suggestion(name, (path.stem for path in shipped.glob("*.blocks")))
    raise InputError(f"there is no {name}.blocks beside the trace or among the shipped ones{hint}")


def _parse(text: str, source: str, name: str, folder: Path | None) -> Trace:
    draft = expand(parse_tree(text, source), source, partial(_library, folder))
    if not draft.body:
        raise InputError("the trace has no operations", source)
    check_length(draft, source)
    flow = Flow(draft, source, infer=not draft.inputs)
    flow.follow(draft.body)
    outputs = list(draft.outputs) or inference.infer_outputs(draft.body, list(flow.inputs))
    for output in outputs:
        flow.read(output, draft.outputs.get(output), may_infer=False)
    flow.follow(draft.feed)
    names = list(draft.inputs) or inference.in_point_order(list(flow.inputs))
    if not names and not draft.scalars:
        raise InputError("the trace reads no input, so there is nothing to measure", source)
    feed = _feed(draft, names, outputs, source)
    used = {*read_by((*draft.body, *feed)), *written_by(draft.body)}
    picked = {table_of(register) for register in used if is_picked(register)}
    if clash := [each for each in (*names, *outputs) if table_of(each) in picked]:
        raise InputError(f"{clash[0]} is in a table that a schedule indexes; copy it", source)
    in_body = {*read_by(draft.body), *written_by(draft.body), *outputs}
    return Trace(
        name=name,
        inputs=tuple(
            dataclasses.replace(
                draft.inputs.get(each, Input(each)), feed_only=each in used and each not in in_body
            )
            for each in names
        ),
        outputs=tuple(outputs),
        body=tuple(draft.body),
        feed=tuple(feed),
        scalars=tuple(draft.scalars.values()),
        constants=tuple(each for each in draft.constants.values() if each.name in used),
        tables=tuple(each for each in draft.tables.items() if each[0] in picked),
        title=excerpt(draft.settings["title"].word, 200) if "title" in draft.settings else "",
        category=_category(draft),
        field=_field(draft),
        source=source,
        inferred=not draft.outputs or bool(names and not draft.inputs),
    )


def _feed(draft: Draft, inputs: Sequence[str], outputs: Sequence[str], source: str) -> list[Op]:
    if draft.scalars:
        if draft.feed:
            cause = "a trace with a scalar starts each round afresh, so it has no `next`"
            raise InputError(cause, source, draft.feed[0].line)
        return []
    if not draft.feed:
        free = [name for name in inputs if name not in draft.inputs or not draft.inputs[name].base]
        return inference.infer_feed(draft.body, free, outputs)
    feed = [op for op in draft.feed if (op.kind, op.operands) != ("copy", (op.target,))]
    check_feed(feed, inputs, outputs, source)
    return feed


def _category(draft: Draft) -> _Category:
    if (node := draft.settings.get("category")) is None:
        return "workload" if draft.scalars else "formula"
    for category in _CATEGORIES:
        if category == node.word.lower():
            return category
    raise InputError(f"the category must be one of {', '.join(_CATEGORIES)}", node.file, node.line)


def _field(draft: Draft) -> str | None:
    node = draft.settings.get("field")
    return None if node is None else parse_field(node.word, node.file, node.line).name
