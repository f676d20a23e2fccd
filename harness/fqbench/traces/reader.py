"""Finds and reads traces: shipped names, `mix-M:A`, array tasks, files and folders."""

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal

from fqbench.fields.reader import parse_field
from fqbench.syntax.errors import InputError, suggestion, warn
from fqbench.syntax.text import excerpt, is_file, is_folder, read_text
from fqbench.system.locations import data_folder
from fqbench.traces import inference
from fqbench.traces.array_tasks import parse_array_tasks
from fqbench.traces.checks import Flow, check_feed, check_length
from fqbench.traces.expansion import Draft, expand
from fqbench.traces.forecast import check_operations
from fqbench.traces.mixes import mix_text
from fqbench.traces.model import Input, Op, Trace, functions_of
from fqbench.traces.registers import is_picked, read_by, table_of, written_by
from fqbench.traces.tree import Node, parse_tree
from fqbench.traces.versions import gathered, trees_by_field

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


def _array_tasks(name_or_path: str | Path, folder: Path) -> Sequence[Trace]:
    """A file or folder of that name wins."""
    path = folder / name_or_path
    if isinstance(name_or_path, Path) or is_file(path) or is_folder(path):
        return []
    return [] if name_or_path.lower().endswith(_SUFFIXES) else parse_array_tasks(name_or_path)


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
    if tasks := _array_tasks(name_or_path, folder):
        if len(tasks) > 1:
            raise InputError(f"{excerpt(text)} is a range; name one size, as in {tasks[0].name}")
        return tasks[0]
    if _key(text).startswith("mix-") and not path.suffix.lower().endswith(_SUFFIXES):
        return parse_trace(mix_text(_key(text)), _key(text))
    if path.suffix or "/" in text:
        beside = [each.name for each in path.parent.iterdir()] if is_folder(path.parent) else []
        raise InputError(f"no such file{suggestion(path.name, beside)}", excerpt(str(path), 200))
    hint = suggestion(text, _shipped_files()) or "; `fqbench list traces` shows the names"
    raise InputError(f"no trace or file is called '{excerpt(text)}'{hint}")


def load_traces(
    name_or_path: str | Path, folder: Path = Path(), left_out: list[InputError] | None = None
) -> list[Trace]:
    """One trace, a range of array tasks, or a folder's .trace and .op3 files, named by their paths.

    A folder's bad files are named on standard error and added to `left_out`. Without that list, or
    if no file is good, one error names them all.
    """
    if tasks := _array_tasks(name_or_path, folder):
        return list(tasks)
    root = folder / name_or_path
    is_shipped = isinstance(name_or_path, str) and _key(name_or_path) in map(_key, _shipped_files())
    if is_shipped or not name_or_path or not is_folder(root):
        return [load_trace(name_or_path, folder)]
    files = {
        path: path.relative_to(root)
        for path in sorted(root.rglob("*"))
        if path.suffix.lower() in _SUFFIXES and not path.is_dir() and not path.name.startswith(".")
    }
    if not files:
        raise InputError("the folder holds no .trace or .op3 file", root)
    stems = Counter(relative.with_suffix("") for relative in files.values())
    traces, bad = [], []
    for path, relative in files.items():
        stem = relative.with_suffix("")
        try:
            trace = load_trace(path)
            traces.append(
                dataclasses.replace(trace, name=str(stem if stems[stem] == 1 else relative))
            )
        except InputError as error:  # Its cause may lie in a file that this one uses.
            bad.append(error if str(error.file) == str(path) else InputError(str(error), path))
    if bad and (left_out is None or not traces):
        lines = "".join(f"\n  {error}" for error in bad)
        cause = f"{len(bad)} of its {len(files)} traces cannot be read:{lines}"
        raise bad[0] if len(bad) == 1 else InputError(cause, root)
    if left_out is not None:
        for each in bad:
            if str(each) not in map(str, left_out):
                warn(f"left out: {each}")
                left_out.append(each)
    return traces


def choose_traces(
    names: Iterable[str | Path], left_out: list[InputError] | None = None
) -> list[Trace]:
    """All that `load_traces` gives for these names, with no two files under one name."""
    traces = [trace for name in names for trace in load_traces(name, left_out=left_out)]
    telling = telling_names(traces)
    return [dataclasses.replace(each, name=telling[each.source, each.name]) for each in traces]


def telling_names(traces: Iterable[Trace]) -> dict[tuple[str, str], str]:
    """By source and name. Files that share a name get as many of their folders as tell them apart.

    A name that is no file's, such as a shipped one, stays.
    """
    names = {(each.source, each.name): each.name for each in traces}
    files = {
        key: Path(os.path.abspath(key[0]))
        for key in names
        if key[0] != key[1] and is_file(Path(key[0]))
    }
    while True:
        owners: dict[str, set[Path | None]] = {}
        for key, name in names.items():
            owners.setdefault(name, set()).add(files.get(key))
        longer = {}
        for key, path in files.items():
            name, depth = names[key], names[key].count("/") + 1
            rivals = owners[name] - {path}
            if any(each and each.parent == path.parent for each in rivals):
                name = str(Path(name).with_name(path.name))
            elif rivals and depth < len(path.parts):
                name = str(Path(path.parts[-depth - 1], name))
            if name != names[key]:
                longer[key] = name
        if not longer:
            return names
        names |= longer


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
            allowed = ("block", "function", "const", "use")
            if stray := [node for node in tree if node.keyword not in allowed]:
                raise InputError(
                    "a .blocks file holds only blocks and constants", path, stray[0].line
                )
            return tree
    hint = suggestion(name, (path.stem for path in shipped.glob("*.blocks")))
    raise InputError(f"there is no {name}.blocks beside the trace or among the shipped ones{hint}")


def _parse(text: str, source: str, name: str, folder: Path | None) -> Trace:
    check_operations(text, source)
    tree = parse_tree(text, source)
    if trees := trees_by_field(tree):
        return gathered([_trace(each, source, name, folder) for each in trees])
    return _trace(tree, source, name, folder)


def _trace(tree: Sequence[Node], source: str, name: str, folder: Path | None) -> Trace:
    draft = expand(tree, source, partial(_library, folder))
    if not draft.body:
        raise InputError("the trace has no operations", source)
    check_length(draft, source)
    flow = Flow(draft, source, infer=not draft.inputs)
    flow.follow(draft.body)
    outputs = list(draft.outputs) or inference.infer_outputs(draft.body, list(flow.inputs))
    for output in outputs:
        flow.read(output, draft.outputs.get(output), may_infer=False)
    flow.follow(draft.feed)
    flow.add_cancelled()
    names = list(draft.inputs) or inference.in_point_order(list(flow.inputs))
    if not names and not draft.scalars:
        raise InputError("the trace reads no input, so there is nothing to measure", source)
    feed = _feed(draft, names, outputs, source)
    used = {*read_by((*draft.body, *feed)), *written_by(draft.body)}
    used.update(*(read_by(each.body) for each in functions_of(draft.body)))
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
        claim=draft.claim,
        declared=tuple(draft.given),
    )


def _feed(draft: Draft, inputs: Sequence[str], outputs: Sequence[str], source: str) -> list[Op]:
    if draft.scalars or draft.claim or any(each.group for each in draft.inputs.values()):
        if draft.feed:
            what = "a scalar" if draft.scalars else "points or `computes`"
            cause = f"a trace with {what} starts each round afresh, so it has no `next`"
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
        return "workload" if draft.scalars or draft.claim else "formula"
    for category in _CATEGORIES:
        if category == node.word.lower():
            return category
    raise InputError(f"the category must be one of {', '.join(_CATEGORIES)}", node.file, node.line)


def _field(draft: Draft) -> str | None:
    node = draft.settings.get("field")
    return None if node is None else parse_field(node.word, node.file, node.line).name
