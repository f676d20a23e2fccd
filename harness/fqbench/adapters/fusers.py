"""The variants with which an adapter computes one trace in one function."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fqbench.adapters.hooks import Hook, Wanted, load_hook
from fqbench.adapters.manifest import Manifest
from fqbench.compile.fused import body_for_rounds
from fqbench.contract.model import Variant
from fqbench.fields.model import Field
from fqbench.traces.model import Trace
from fqcore.machine import Machine
from fqcore.program import Unsupported


def _hook(manifest: Manifest, field: Field) -> Hook | None:
    """An adapter that gets a tower as a flat extension would misread the trace's constants."""
    return load_hook(manifest.hook) if manifest.hook and manifest.seen(field) == field else None


def named_fuser(
    manifest: Manifest, name: str, trace: Trace, field: Field, machine: Machine
) -> Variant | None:
    """An adapter may raise Unsupported to say why it has none."""
    if not (hook := _hook(manifest, field)):
        return None
    body = body_for_rounds(trace)
    listed = hook.fuse(body, field, machine, lambda candidate, _: candidate == name)
    found = next((each for each in listed if each.name == name), None)
    return found or hook.fuse_unlisted(name, body, field, machine)


def fusers(
    manifest: Manifest,
    wanted: Wanted,
    names: Sequence[str],
    trace: Trace,
    field: Field,
    machine: Machine,
) -> list[Variant]:
    """`names` are those that the user gave in full."""
    if not (hook := _hook(manifest, field)):
        return []
    body = body_for_rounds(trace)
    offered = hook.fuse(body, field, machine, wanted)
    variants = {each.name: each for each in offered if wanted(each.name, each.default)}
    for name in (name for name in names if name not in variants):
        with suppress(Unsupported):
            if variant := hook.fuse_unlisted(name, body, field, machine):
                variants[name] = variant
    return [replace(each, fused=body.digest) for each in variants.values()]
