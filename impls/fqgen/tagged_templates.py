"""Templates and generated statements that spell names `fq_TAG_` and `FQ_TAG_`, as the docs do."""

import re

from fqgen.c_templates import render


def render_tagged(template: str, tag: str, /, **values: object) -> str:
    """Renders a template, then puts the tag into every name."""
    prefixes = {"fq_TAG_": f"fq_{tag}_", "FQ_TAG_": f"FQ_{tag.upper()}_"}
    text = re.sub(r"\b(fq|FQ)_TAG_", lambda match: prefixes[match[0]], render(template, **values))
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
