"""What a unit for array tasks adds to a variant's source. Sizes come at run time."""

from fqbench.contract.model import Variant
from fqcore.tasks import TASKS, TRANSFORMS

_LOOPED = ("add", "sub", "mul", "inv", "mul_fixed", "reduce")


def sums_unreduced(variant: Variant) -> bool:
    return "add_wide" in variant.operations and variant.wide_terms > 1


def loop_members(variant: Variant, task: str) -> frozenset[str]:
    """Those that the loop for this task calls. The variant may lack add, sub or mul."""
    fixed = {"mul_fixed"} & variant.operations or {"mul"}
    if task in TRANSFORMS:
        return frozenset({"add", "sub", "mul", *fixed})
    wide = {"mul_wide", "add_wide", "reduce"} if sums_unreduced(variant) else set()
    members = {
        "vec-add": {"add"},
        "vec-mul": {"mul"},
        "axpy": {"add", *fixed},
        "batch-inv": {"mul", *({"inv"} & variant.operations)},
    }
    return frozenset(members.get(task, {"add", "mul", *wide}))


def carried(variant: Variant) -> frozenset[str]:
    """The members whose result a loop carries at once, so that every value has magnitude 1."""
    bounds = variant.bounds
    return frozenset(name for name in _LOOPED if name in bounds and sum(bounds[name].gives) > 1)


def routine_task(variant: Variant) -> str:
    (task,) = variant.routines[0].tasks
    return task


def c_task_macro(variant: Variant) -> str:
    return f"#define FQB_TASK {TASKS[routine_task(variant)].macro}"


def c_routine(variant: Variant) -> str:
    lines = ['#include "unit.h"', c_task_macro(variant), variant.source]
    lines += ["#define FQB_UNIT_OWN_ROOT"] * variant.routines[0].own_root
    return "\n".join([*lines, '#include "unit_arrays.h"', ""])


def c_loops(variant: Variant, inline: bool) -> str:
    lines = ['#include "unit.h"', variant.source]
    lines += [f"#define FQB_UNIT_HAS_{name.upper()}" for name in sorted(variant.operations)]
    for name in _LOOPED:
        carry = "fqb_carry(ctx, r, r)" if name in carried(variant) else "(void)0"
        lines.append(f"#define FQB_AFTER_{name.upper()}(r) {carry}")
    lines += [f"#define FQB_UNIT_WIDE_TERMS {_terms(variant)}u"] * sums_unreduced(variant)
    lines += ["#define FQB_UNIT_CALLS"] * (not inline)
    return "\n".join([*lines, '#include "array_loops.h"', '#include "unit_arrays.h"', ""])


def _terms(variant: Variant) -> int:
    return min(variant.wide_terms, 1 << 30)


def rust_routine(variant: Variant) -> list[str]:
    kind, own_root = routine_task(variant).title().replace("-", ""), variant.routines[0].own_root
    body = "Ctx::arrays_root(ctx, call, w)" if own_root else ""
    return [
        "type Members = Ctx;",
        f"pub const TASK: TaskKind = TaskKind::{kind};",
        f"const OWN_ROOT: bool = {str(own_root).lower()};",
        f"fn own_root(ctx: &Ctx, call: &mut Arrays, w: &mut [u8]) {{ {body} }}",
    ]


def rust_loops(variant: Variant, inline: bool) -> list[str]:
    """What runner/rust/array_loops.rs calls, on top of the fqb_ functions of a unit."""
    has = variant.operations
    lines = [
        "use array_loops::{Arrays, Loops as Members};",
        "const OWN_ROOT: bool = false;",
        "fn own_root(_: &Ctx, _: &mut Arrays, _: &mut [u8]) {}",
        f"const WIDE_TERMS: usize = {_terms(variant) if sums_unreduced(variant) else 0};",
        f"const HAS_INV: bool = {str('inv' in has).lower()};",
        f"const HAS_FIXED: bool = {str('mul_fixed' in has).lower()};",
    ]
    types = {
        **dict.fromkeys(("add", "sub", "mul"), ("Elt", "Elt", "Elt")),
        "inv": ("Elt", "Elt"),
        "mul_fixed": ("Elt", "Elt", "Fixed"),
        "mul_wide": ("Wide", "Elt", "Elt"),
        "add_wide": ("Wide", "Wide", "Wide"),
        "reduce": ("Elt", "Wide"),
    }
    for name, kinds in types.items():
        places = "rab"[: len(kinds)]
        parameters = ", ".join(f"{x}: *mut {kind}" for x, kind in zip(places, kinds, strict=True))
        body = f"fqb_{name}(ctx, {', '.join(places)});" if name in has else "unreachable!()"
        body += " fqb_carry(ctx, r, r);" * (name in has and name in carried(variant))
        head = f"#[inline({'always' if inline else 'never'})] unsafe fn loop_{name}"
        lines.append(f"{head}(ctx: &Ctx, {parameters}) {{ {body} }}")
    return lines
