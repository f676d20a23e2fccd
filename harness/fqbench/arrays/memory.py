"""The memory that an array task takes."""

from collections.abc import Iterable

from fqbench.fields.model import Field
from fqbench.syntax.errors import InputError
from fqbench.system.memory import available_memory
from fqbench.traces.array_tasks import ArrayTask

# Of the operands and the result as they travel: three rows, on their way and in a library.
_COPIES = 16
_KEPT = 3  # Of those, what a run holds until its end.


def footprint(task: ArrayTask, field: Field) -> int:
    """The bytes of the operands and the result, each coefficient in the least words that hold it.

    It is the same for all contestants; a library's own layout and its tables may take more.
    """
    coefficients = field.words // field.coefficient_words
    each = 4 if field.coefficient_bits <= 32 else 8 * field.coefficient_words
    return sum(task.lengths.values()) * coefficients * each


def require_memory(work: Iterable[tuple[ArrayTask, Field]], thorough: bool = False) -> None:
    """Refuses a run of these tasks that would not fit. A `thorough` one has twice the rows."""
    sizes = {(task, field): 8 * field.words * sum(task.lengths.values()) for task, field in work}
    if not sizes:
        return
    task, field = max(sizes, key=sizes.__getitem__)
    needed = _KEPT * sum(sizes.values()) + (_COPIES - _KEPT) * sizes[task, field]
    needed *= 1 + thorough
    if needed > (there := available_memory()):
        others = ", with the rest," * (len(sizes) > 1)
        raise InputError(
            f"{task.name} on {field.name}{others} needs about {needed / 2**30:,.1f} GiB of memory "
            f"to be run and checked, and {there / 2**30:,.1f} GiB are available"
        )
