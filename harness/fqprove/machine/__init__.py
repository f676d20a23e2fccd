"""From instructions to a graph: what each one does, and the paths through a function."""
