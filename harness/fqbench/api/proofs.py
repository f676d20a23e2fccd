"""Hands a variant's compiled members to the prover."""

import dataclasses
import functools
import hashlib
import shlex
import shutil
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from fqbench.build.arm_flags import NATIVE
from fqbench.build.cache import compile_cached
from fqbench.build.host_unit import build_source
from fqbench.build.rustc import find_rust
from fqbench.build.tools import BuildFailure
from fqbench.compile.exports import exports_source
from fqbench.contract.flat_towers import flat_tower
from fqbench.contract.model import Bound, Contestant, Toolchain, Variant
from fqbench.fields.model import BinaryField, Field
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import host_machine
from fqbench.targets.protocol import field_parts
from fqcore.machine import Machine
from fqcore.records import Proof
from fqprove import claim
from fqprove.process import HOST_SOURCE
from fqprove.prover import TIME_LIMIT, prove

MEANINGS: tuple[claim.Meaning, ...] = (
    "add", "sub", "neg", "mul", "sqr", "mul_small", "carry", "select", "cswap",
)  # fmt: skip
_TIMING: dict[bool | None, Literal["true", "false", "unknown"]] = {
    True: "true", False: "false", None: "unknown",
}  # fmt: skip
# What code for another processor may use. It runs under qemu, which has them all.
_EMULATED = {"aarch64": ("asimd", "pmull"), "x86_64": ("bmi2", "adx", "pclmulqdq", "avx2")}


def _ask(toolchain: Toolchain, option: str) -> str:
    flags = (each for each in toolchain.flags if each != NATIVE)
    done = subprocess.run([toolchain.cc, *flags, option], capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip()


@functools.cache
def machine_of(toolchain: Toolchain) -> Machine:
    """The processor that it compiles for."""
    arch = _ask(toolchain, "-dumpmachine").partition("-")[0]
    if arch == host_machine().arch:
        return host_machine()
    if arch not in _EMULATED:
        raise InputError(f"proofs are for x86-64 and AArch64, and {toolchain.cc} is for {arch}")
    return Machine(arch, 64, frozenset(_EMULATED[arch]))


def usable(toolchain: Toolchain) -> Toolchain:
    """A compiler for another processor has no native one."""
    if machine_of(toolchain) == host_machine():
        return toolchain
    return dataclasses.replace(toolchain, flags=tuple(x for x in toolchain.flags if x != NATIVE))


@functools.cache
def host_command(toolchain: Toolchain) -> tuple[str, ...]:
    program = compile_cached([toolchain.cc, *toolchain.flags], HOST_SOURCE, "", ["-ldl"])
    if (machine := machine_of(toolchain)) == host_machine():
        return (str(program),)
    if not (emulator := shutil.which(f"qemu-{machine.arch}")):
        raise InputError(f"code for {machine.arch} needs qemu-{machine.arch}; install qemu-user")
    root = Path(_ask(toolchain, "-print-file-name=libc.so.6")).resolve().parents[1]
    return emulator, "-cpu", "max", "-L", str(root), str(program)


@functools.cache
def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def members_of(variant: Variant) -> list[str]:
    """Those that a proof can be about. Only its compiled source shows whether it has `select`."""
    named = [name for meaning in MEANINGS for name in (meaning, f"{meaning}_lazy")]
    found = [name for name in named if name in variant.operations or name == "select"]
    return found if len(found) > 1 else []


def _function(variant: Variant, field: Field, member: str) -> claim.Function:
    meaning = next(each for each in MEANINGS if each == member.removesuffix("_lazy"))
    bound = variant.bounds.get(member, Bound((1, 1)))
    if member == "carry":
        given = (zip(x.gives, (1, *x.accepts), strict=False) for x in variant.bounds.values())
        bound = Bound((max([1, *bound.accepts, *(sum(c * m for c, m in x) for x in given)]),))
    most = 2**variant.lanes
    if meaning == "mul_small":
        most = field.order if isinstance(field, BinaryField) else field.characteristic
        most = 2**32 if variant.representation.any_small else most
    may_alias = (variant.language, member) != ("rust", "cswap")
    return claim.Function(
        f"prove_{member}", meaning, bound.accepts, bound.gives, min(most, 2**32) - 1, may_alias
    )


def claim_of(
    contestant: Contestant, field: Field, traces: Sequence[claim.Function] = ()
) -> claim.Claim:
    """Compiles its members, and the `traces` that its source exports. Raises BuildFailure."""
    variant, held = contestant.variant, contestant.variant.representation
    field = flat_tower(field).field if variant.flat else field
    members = members_of(variant)
    source = exports_source(variant, contestant.library.folder, field_parts(field), members)
    plain = claim.Field(field.characteristic, field.levels)
    if isinstance(field, BinaryField):
        plain = claim.Field(2, polynomial=field.polynomial)
    declared = held.unbounded or held.limb_max is not None or held.value_max is not None
    return claim.Claim(
        object=build_source(contestant, source),
        host=host_command(contestant.toolchain),
        field=plain,
        functions=(*(_function(variant, field, member) for member in members), *traces),
        lanes=variant.lanes,
        limb_bits=held.limb_bits,
        bound=claim.Bound(held.limb_max, held.value_max, held.strict) if declared else None,
    )


def proofs(
    contestant: Contestant,
    field: Field,
    wanted: Collection[str] = (),
    seconds: float = TIME_LIMIT,
    traces: Sequence[claim.Function] = (),
) -> list[Proof]:
    """Of the members that are `wanted`, or of all; and of the `traces`."""
    variant, toolchain = contestant.variant, contestant.toolchain
    members = [x for x in members_of(variant) if not wanted or x.removesuffix("_lazy") in wanted]
    members += [each.symbol.removeprefix("prove_") for each in traces]
    rust = variant.language == "rust"
    flags = [
        *(() if rust else (*toolchain.flags, *contestant.library.compile_flags)),
        *variant.flags,
    ]
    blank = Proof(
        contestant.impl,
        contestant.build,
        field.name,
        field.canonical,
        compiler=find_rust().description if rust else toolchain.description,
        flags=shlex.join(flags),
    )
    try:
        made = claim_of(contestant, field, traces)
    except BuildFailure as failure:
        lines = str(failure).strip().splitlines()
        cause = next((line for line in lines if "error" in line), lines[0] if lines else "")
        failed = dataclasses.replace(blank, reason=f"it does not compile: {cause}")
        return [dataclasses.replace(failed, operation=x) for x in members if x != "select"]
    chosen = {x: x.symbol.removeprefix("prove_") for x in made.functions}
    findings = prove(made, [function for function, x in chosen.items() if x in members], seconds)
    return [
        dataclasses.replace(
            blank,
            operation=(member := chosen[each.function]),
            verdict=each.verdict,
            constant_time=_TIMING[each.constant_time],
            claims_constant_time=(member if member != "select" else "cswap")
            in variant.constant_time,
            seconds=round(each.seconds, 3),
            bound=each.bound,
            reason=each.reason,
            leak=each.leak,
            file=str(made.object),
            sha256=_sha256(made.object),
            libraries=" ".join(f"{x.name}:{_sha256(x)}" for x in each.libraries),
        )
        for each in findings
    ]
