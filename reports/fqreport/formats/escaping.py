"""Keeping other people's text as text. Names and messages in a results file are not trusted."""

import re
import unicodedata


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


# Only what the base fonts of any TeX installation have.
_LATEX = {
    **{character: "\\" + character for character in "&%#_{}"},
    **{character: "{" + character + "}" for character in "[]*`'"},
    "\\": r"\textbackslash{}", "$": r"{\char36}", "^": r"\^{}", "~": r"$\sim$", '"': "''",
    "<": "$<$", ">": "$>$", "|": "$|$", "†": r"$\dagger$", "×": r"$\times$", "µ": r"$\mu$",
    "·": r"$\cdot$", "−": "$-$", "–": "--", "—": "---", "ß": r"\ss{}", "ı": r"\i{}", "ø": r"\o{}",
    "²": r"\textsuperscript{2}", "³": r"\textsuperscript{3}", "≤": r"$\leq$", "≥": r"$\geq$",
    "±": r"$\pm$",
}  # fmt: skip
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


# A field's formula, as in 2^255-19 or GF(7)[t]/(t^2-3). The hyphen of bls12-381 is in none.
_FORMULA = re.compile(r"(?<![\w-])(?:GF)?[\d(][\d()\[\]^+*/txuvw-]*(?![\w-])")


def true_minus(text: str) -> str:
    return _FORMULA.sub(lambda found: found[0].replace("-", "−" if "^" in found[0] else "-"), text)


def _latex_piece(found: re.Match[str]) -> str:
    piece = found[0]
    if len(piece) > 1:
        return rf"\textsuperscript{{{piece[1:]}}}"
    if piece in _LATEX:
        return _LATEX[piece]
    if piece == "-":
        return "-{}"
    if piece.isascii():
        return piece
    letter, *marks = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(piece):04X})"


def latex(text: str, exponents: bool = True) -> str:
    """With `exponents`, 2^255-19 gets its exponent raised and a true minus sign."""
    text = true_minus(text) if exponents else text
    pattern = r"-(?=-)|[^A-Za-z0-9 -]"
    return re.sub((r"\^\d+|" if exponents else "") + pattern, _latex_piece, printable(text))
