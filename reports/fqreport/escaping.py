"""Keeping other people's text as text. Names and messages in a results file are not trusted."""

import re


def printable(text: str) -> str:
    """One line, with no character that could steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def markdown(text: str) -> str:
    text = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # An underscore between letters or digits cannot start emphasis, so ZZ_p stays legible.
    return re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", text)


def fenced(command: str) -> list[str]:
    """A Markdown code block, in a fence longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    return [fence, *map(printable, command.splitlines()), fence]
