"""fqbench site: a static site from a folder of results files."""

import argparse
import sys
from pathlib import Path

from fqreport.site import build


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  fqbench site results -o public"
    add = parser.add_argument
    add("results", type=Path, metavar="RESULTS_DIR", help="searched for *.jsonl and *.jsonl.gz")
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="where the site is written")


def run(arguments: argparse.Namespace) -> int:
    site = build(arguments.results, arguments.out)
    for reason in site.skipped:
        print(f"fqbench: left out {reason}", file=sys.stderr)
    print(site.index)
    return 0
