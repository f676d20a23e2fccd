"""The Jinja environment of the page and the site. Everything is escaped unless it is our own."""

import base64
import gzip
import importlib.util
import json
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fqreport.document.model import Plot
from fqreport.document.units import prefix
from fqreport.errors import ResultsError

FOLDER = Path(__file__).parent / "templates"


def _asset(name: str) -> Markup:
    return Markup((FOLDER / name).read_text(encoding="utf-8"))


def _bokeh() -> Markup:
    """BokehJS, packed, after its licence. Importing the package would take a second."""
    spec = importlib.util.find_spec("bokeh")
    if spec is None or spec.origin is None:
        raise ResultsError("the page's plots need the Python package bokeh; install it")
    folder = Path(spec.origin).parent / "server" / "static" / "js"
    scripts = (folder / name for name in ("bokeh.min.js", "bokeh-api.min.js"))
    source = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
    notice = source[: source.index("*/") + 2]
    markup = Markup('<script>{}</script><script id="bokeh" type="text/plain">{}</script>')
    return markup.format(Markup(notice), packed(source))


def _plot_data(plot: Plot) -> dict[str, object]:
    series = [
        {
            "name": line.name,
            **line.ink._asdict(),
            "dashed": line.dashed,
            "dotted": line.dotted,
            "points": [(p.x, p.reading.index, p.per, len(p.reading.hidden)) for p in line.points],
        }
        for line in plot.series
    ]
    return vars(plot) | {"series": series}


def packed(data: object) -> str:
    """JSON, compressed and in base 64, for loading.js to unpack."""
    compressed = gzip.compress(json.dumps(data).encode(), compresslevel=4, mtime=0)
    return base64.b64encode(compressed).decode()


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    made.globals.update(asset=_asset, bokeh=_bokeh, plot_data=_plot_data, prefix=prefix)
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return made
