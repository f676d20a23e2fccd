"""What `fqbench check` prints of array tasks."""

from collections.abc import Callable, Iterator, Sequence

from fqbench.conformance.array_sweep import Finding


def summary_lines(findings: Sequence[Finding], width: int) -> Iterator[str]:
    by_name: dict[str, list[Finding]] = {}
    for each in sorted(findings, key=lambda each: each.contestant.name):
        by_name.setdefault(each.contestant.name, []).append(each)
    for name, own in by_name.items():
        count = len({each.field for each in own})
        fields = own[0].field.name if count == 1 else f"{count} fields"
        tasks = own[0].task.name if len(own) == 1 else f"{len(own):,} array tasks"
        if failures := [each.failure for each in own if each.failure]:
            share = f"{len(failures):,} of " * (len(own) > 1)
            yield f"{name:{width}}  {failures[0].status}  in {share}{tasks} in {fields}"
        else:
            answers = sum(each.answers for each in own)
            told = f"{answers:,} answer{'s' * (answers != 1)} to {tasks}"
            yield f"{name:{width}}  ok  {told} in {fields}"


def fault_lines(findings: Sequence[Finding], command: Callable[[Finding], str]) -> Iterator[str]:
    """For each kind of task, the least size that fails."""
    faults: dict[tuple[str, str, str], list[tuple[Finding, str]]] = {}
    for each in sorted(findings, key=lambda each: each.task.size):
        if failure := each.failure:
            key = (each.contestant.name, failure.status, each.task.kind.name)
            faults.setdefault(key, []).append((each, failure.message))
    for (name, status, _), ((first, message), *rest) in sorted(faults.items()):
        yield from ("", f"{name}: {status} in {first.task.name}, in {first.field.name}")
        yield f"  {message}"
        if rest:
            places = [f"{each.task.name} in {each.field.name}" for each, _ in rest[:6]]
            more = f" and {len(rest) - 6:,} more" * (len(rest) > 6)
            yield f"  likewise {', '.join(places)}{more}"
        yield f"  repeat with: {command(first)}"
