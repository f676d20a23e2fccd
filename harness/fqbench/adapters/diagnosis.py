"""Says in a sentence why a unit did not compile."""

from fqbench.adapters.model import Contestant


def explain(contestant: Contestant, compiler_output: str) -> str:
    lines = compiler_output.strip().splitlines()
    errors = [line for line in lines if "error" in line or "undefined" in line] or lines
    return "; ".join(line.strip()[:300] for line in errors[:2])
