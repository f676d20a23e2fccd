"""Reads and checks an adapter.toml."""

import dataclasses
import re
import shlex
from pathlib import Path
from typing import Literal

from fqbench.adapters.keys import Keys
from fqbench.adapters.manifest import (
    FILE_NAME,
    MEASURES,
    SPECIALIZATIONS,
    Entry,
    Manifest,
    Tuning,
)
from fqbench.adapters.representation import read_representation
from fqbench.contract import members
from fqbench.contract.model import Bound, Routine, Variant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import integer_value, parse_expression
from fqbench.syntax.text import read_text
from fqbench.syntax.toml_files import parse_toml
from fqbench.traces.reader import shipped_traces
from fqcore.operations import FIELD_KINDS
from fqcore.tasks import TASKS, TRANSFORMS

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}")
NAME_RULE = "letters, digits and _ . + -, starting with a letter or digit"

_LANGUAGES: dict[str, Literal["c", "c++", "rust"]] = {"c": "c", "c++": "c++", "rust": "rust"}
_ADAPTER_KEYS = (
    "title", "summary", "version", "install", "opt_in", "language", "arch", "pkg_config",
    "libraries", "sources", "include", "flags", "link_flags", "build", "products", "watch",
    "prefix", "flat_towers", "probe", "tune", "variants", "variant",
)  # fmt: skip
_LIMIT_KEYS = tuple(f"{end}_{measure}" for measure in MEASURES for end in ("min", "max"))
_VARIANT_KEYS = (
    "name", "summary", "header", "language", "fields", "arch", "cpu", "requires", "specialize",
    "defines", "flags", "operations", "constant_time", "lanes", "bounds", "wide_terms", "mul_size",
    "called", "default", "focus", "workload", "radix_bits", "routine", "in_place", "power",
    "order", "representation", *_LIMIT_KEYS,
)  # fmt: skip
_ROUTINE_KEYS = (
    "tasks", "header", "calls", "transform", "own_root", "min_size", "max_size", "constant_time",
    "fields", "arch", "cpu", "requires", "specialize", "defines", "flags", *_LIMIT_KEYS,
)  # fmt: skip


def read_manifest(folder: Path) -> Manifest:
    folder = folder.resolve()
    top, tables = _tables(folder / FILE_NAME)
    if not NAME.fullmatch(folder.name):
        raise InputError(f"an adapter is named after its folder, which needs {NAME_RULE}", folder)
    top.allow(_ADAPTER_KEYS, _VARIANT_KEYS, "belongs under a [[variant]] line")
    if not tables and not top.text("variants"):
        raise top.error("variant", "there is no [[variant]] table")
    if top.texts("products") and not top.texts("build"):
        raise top.error("products", "products are what `build` makes, and there is no `build`")
    language = _language(top, "c")
    prefix = top.text("prefix")  # It need not exist where --lib names another.
    entries = tuple(_entry(table, language) for table in tables)
    return Manifest(
        name=folder.name,
        folder=folder,
        title=top.text("title") or folder.name,
        summary=top.text("summary"),
        version=top.text("version"),
        install=top.text("install"),
        opt_in=top.flag("opt_in"),
        flat_towers=top.flag("flat_towers"),
        arch=top.texts("arch"),
        pkg_config=top.texts("pkg_config"),
        libraries=top.texts("libraries"),
        prefix=(folder / Path(prefix).expanduser()).resolve() if prefix else None,
        sources=top.paths("sources"),
        include=top.paths("include"),
        flags=_words(top, "flags"),
        link_flags=_words(top, "link_flags"),
        build=_words(top, "build"),
        products=top.texts("products"),
        watch=top.paths("watch"),
        probe=top.path("probe"),
        hook=top.path("variants"),
        tuning=_tuning(top),
        entries=entries,
        needs_cargo="rust" in (language, *(entry.template.language for entry in entries)),
    )


def _tables(file: Path) -> tuple[Keys, list[Keys]]:
    """The top of the file, and each [[variant]]."""
    text = read_text(file).replace("\xa0", " ")
    top = Keys(parse_toml(text, file), file, tuple(text.split("\n")))
    return top, top.tables("variant")


def _tuning(top: Keys) -> Tuning | None:
    if "tune" not in top.values:
        return None
    keys = Keys(top.table("tune"), top.file, top.lines)
    keys.allow(("script", "debian_source", "tools", "after"), _ADAPTER_KEYS, "belongs above [tune]")
    script = keys.path("script")
    if script is None:
        raise keys.error("tune", "[tune] needs a script")
    return Tuning(script, keys.text("debian_source"), keys.texts("tools"), keys.texts("after"))


def _words(keys: Keys, key: str) -> tuple[str, ...]:
    """A list of words, or one text that is split as a shell would, with nothing expanded."""
    if not isinstance(keys.values.get(key), str):
        return keys.texts(key)
    try:
        return tuple(shlex.split(keys.text(key)))
    except ValueError as error:
        raise keys.error(key, f"{key}: {str(error).lower()}") from None


def _language(keys: Keys, default: str) -> Literal["c", "c++", "rust"]:
    name = keys.text("language", default).lower()
    if name not in _LANGUAGES:
        hint = '; assembly is "c", with its .S files in sources' if name.startswith("as") else ""
        raise keys.error("language", f"language must be one of {', '.join(_LANGUAGES)}{hint}")
    return _LANGUAGES[name]


def _entry(keys: Keys, language: str) -> Entry:
    for key in keys.values.keys() & set(_ROUTINE_KEYS) - set(_VARIANT_KEYS):
        raise keys.error(key, f"{key} belongs under a [[variant.routine]] line")
    keys.allow(_VARIANT_KEYS, _ADAPTER_KEYS, "belongs above the first [[variant]] line")
    template = _template(keys, language)
    needs_header = template.operations or template.workload or "header" in keys.values
    entry = _limited(keys, template, _header(keys) if needs_header else "", *_fields(keys))
    routines = tuple(_routine(table, entry) for table in keys.tables("variant.routine"))
    return dataclasses.replace(entry, routines=routines, representation=read_representation(keys))


def _routine(keys: Keys, variant: Entry) -> tuple[Routine, Entry]:
    """It has its variant's `defines` and `specialize`, and adds its own."""
    keys.allow(_ROUTINE_KEYS, _VARIANT_KEYS, "belongs above the first [[variant.routine]] line")
    tasks = keys.choices("tasks", TASKS)
    if not tasks:
        raise keys.error("tasks", 'tasks is missing; list them, as in ["dot", "axpy"]')
    for key in ("transform", "own_root"):
        if key in keys.values and not tasks & TRANSFORMS:
            raise keys.error(key, f"{key} is only for ntt and intt")
    routine = Routine(
        tasks=tasks,
        source="",
        calls=keys.text("calls", None),
        transform=keys.text("transform"),
        own_root=keys.flag("own_root"),
        constant_time=keys.flag("constant_time"),
        min_size=keys.number("min_size", 1, least=1),
        max_size=keys.number("max_size", 1, least=1) if "max_size" in keys.values else None,
        flags=_words(keys, "flags"),
    )
    if routine.min_size > (routine.max_size or routine.min_size):
        raise keys.error("min_size", "min_size is above max_size")
    fields = _fields(keys) if "fields" in keys.values else (variant.kinds, variant.fields)
    own = _limited(keys, variant.template, _header(keys), *fields)
    defines = tuple(dict((*variant.defines, *own.defines)).items())
    specialize = variant.specialize | own.specialize
    return routine, dataclasses.replace(own, defines=defines, specialize=specialize)


def _header(keys: Keys) -> str:
    header = keys.text("header", None)
    path = keys.path("header")
    if path is None or not path.is_file() or '"' in header or "\n" in header:
        raise keys.error("header", "header must name a file")
    return header


def _limited(
    keys: Keys, template: Variant, header: str, kinds: frozenset[str], fields: tuple[Field, ...]
) -> Entry:
    minimum, maximum = (
        {m: keys.number(f"{end}_{m}", 0) for m in MEASURES if f"{end}_{m}" in keys.values}
        for end in ("min", "max")
    )
    for measure in minimum.keys() & maximum.keys():
        if minimum[measure] > maximum[measure]:
            raise keys.error(f"min_{measure}", f"min_{measure} is above max_{measure}")
    return Entry(
        template=template,
        header=header,
        kinds=kinds,
        fields=fields,
        minimum=minimum,
        maximum=maximum,
        arch=keys.texts("arch") or ("any",),
        cpu=frozenset(keys.texts("cpu")),
        requires=frozenset(keys.texts("requires")),
        specialize=keys.choices("specialize", SPECIALIZATIONS),
        defines=_defines(keys),
        radix_by_words=keys.values.get("radix_bits") == "words",
    )


def _template(keys: Keys, language: str) -> Variant:
    name = keys.text("name", None)
    if not NAME.fullmatch(name):
        raise keys.error("name", f"a variant's name needs {NAME_RULE}")
    workload = _workload(keys)
    operations = _operations(keys, workload)
    whole = operations | {workload} if workload else operations
    if isinstance(keys.values.get("constant_time", False), bool):
        constant_time = whole if keys.flag("constant_time") else frozenset()
    else:
        constant_time = keys.choices("constant_time", sorted(whole))
    by_words = keys.values.get("radix_bits") == "words"
    return Variant(
        name=name,
        source="",
        operations=operations,
        summary=keys.text("summary"),
        language=_language(keys, language),
        constant_time=constant_time,
        lanes=keys.number("lanes", 1, least=1, most=1024),
        bounds=_bounds(keys, operations),
        wide_terms=keys.number("wide_terms", 0),
        mul_size=keys.number("mul_size", Variant.mul_size, least=1),
        called=keys.flag("called"),
        default=keys.flag("default", True),
        focus=keys.choices("focus", members.OPTIONAL),
        workload=workload,
        radix_bits=0 if by_words else keys.number("radix_bits", 0, most=1 << 16),
        flags=_words(keys, "flags"),
        in_place=keys.flag("in_place"),
        power=_power(keys),
        order=_order(keys),
    )


def _power(keys: Keys) -> int:
    """A whole number, or a formula for one: TOML's own end at 2^63."""
    given = keys.values.get("power", 1)
    try:
        power = integer_value(parse_expression(str(given)), {})
    except InputError as error:
        raise keys.error("power", f"power must be a whole number: {error.cause}") from None
    if not power:
        raise keys.error("power", "the power 0 of a pairing is always 1")
    return power


def _order(keys: Keys) -> tuple[int, ...]:
    order = keys.values.get("order")
    if order is None:
        return ()
    if not isinstance(order, list) or sorted(map(repr, order)) != list("012345"):
        raise keys.error("order", "order lists the powers of w from 0 to 5, each once")
    return tuple(order)


def _workload(keys: Keys) -> str | None:
    """A shipped trace's name, or the full path of a trace file."""
    name = keys.text("workload")
    for key in () if name else keys.values.keys() & {"in_place", "power", "order"}:
        raise keys.error(key, f"{key} is only for a variant with a workload")
    if name.endswith(".trace"):
        return str(keys.path("workload"))
    if name and name not in shipped_traces():
        cause = f"{name} is neither a shipped trace nor a .trace file"
        raise keys.error("workload", cause + suggestion(name, shipped_traces()))
    return name or None


def _operations(keys: Keys, workload: str | None) -> frozenset[str]:
    operations = keys.choices("operations", [*members.OPTIONAL, *members.REQUIRED])
    operations -= set(members.REQUIRED)
    if workload and operations:
        raise keys.error("operations", "a variant has operations or a workload, not both")
    if not workload and not operations and not keys.values.get("routine"):
        raise keys.error("operations", 'operations is missing; list them, as in ["add", "mul"]')
    wide = sorted(name for name in operations if "fqb_wide" in members.OPTIONAL[name])
    if wide and (lacking := members.WIDE - operations):
        raise keys.error("operations", f"{wide[0]} needs {' and '.join(sorted(lacking))} as well")
    if wide and not keys.number("wide_terms", 0):
        raise keys.error("operations", "wide_terms must say how many products an fqb_wide can sum")
    return operations


def _fields(keys: Keys) -> tuple[frozenset[str], tuple[Field, ...]]:
    spellings = keys.texts("fields")
    if not spellings:
        raise keys.error("fields", 'fields is missing; list kinds ("prime") or fields ("2^255-19")')
    kinds = frozenset(text.lower() for text in spellings) & frozenset(FIELD_KINDS)
    fields = []
    for text in spellings:
        if text.lower() not in kinds:
            try:
                fields.append(parse_field(text))
            except InputError as error:
                near = suggestion(text, FIELD_KINDS)
                cause = f"unknown kind of field {text}{near}" if near else error.cause
                raise keys.error("fields", cause) from None
    return kinds, tuple(fields)


def _defines(keys: Keys) -> tuple[tuple[str, str], ...]:
    defines = keys.table("defines")
    for name, value in defines.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise keys.error("defines", f"{name} cannot be the name of a macro")
        if type(value) not in (int, str) or "\n" in str(value):
            raise keys.error("defines", f"{name} must be a whole number or one line of text")
    return tuple((name, str(value)) for name, value in defines.items())


def _bounds(keys: Keys, operations: frozenset[str]) -> dict[str, Bound]:
    def magnitudes(values: object, least: int) -> tuple[int, ...]:
        if isinstance(values, list) and all(type(v) is int and v >= least for v in values):
            return tuple(values)
        return ()

    bounds = {}
    for name, bound in keys.table("bounds").items():
        if name not in operations or not members.operand_count(name):
            near = suggestion(name, operations - {name})
            raise keys.error(
                "bounds", f"{name} is not an arithmetic operation of this variant{near}"
            )
        count = members.operand_count(name)
        table = bound if isinstance(bound, dict) and set(bound) <= {"accepts", "gives"} else {}
        accepts = magnitudes(table.get("accepts"), 1)
        gives = magnitudes(table.get("gives", [1]), 0)
        if len(accepts) != count or not any(gives) or len(gives) > count + 1:
            example = f"{{ accepts = {[4] * count}, gives = {[0] + [1] * count} }}"
            raise keys.error("bounds", f"the bound of {name} must look like {example}")
        bounds[name] = Bound(accepts, gives)
    if bounds and "carry" not in operations:
        raise keys.error("bounds", "a variant with bounds needs the operation carry")
    return bounds
