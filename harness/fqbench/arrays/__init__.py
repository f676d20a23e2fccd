"""Array tasks: their operands, the oracle's check of an answer, and who does a task by what."""
