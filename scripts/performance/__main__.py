"""Measures, and rewrites the tables and the chart of docs/performance.md.

usage: python3 scripts/performance [SECTION..] [--only ROW,..] [--quick]
"""

import sys

sys.dont_write_bytecode = True

import argparse
import os
import platform
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import builds
import chart
import tables
from rows import BENCHES, ROOT, Row, measure

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/images/performance.svg"


@dataclass
class Request:
    # The starts of the names of the rows to measure.
    only: list[str]
    quick: bool

    def filters(self, group: str) -> list[str]:
        return [f"{group}/{start}" for start in self.only]

    def peers(self) -> list[str]:
        return [] if self.quick else ["--features", "all-peers"]


@dataclass
class Section:
    measure: Callable[[Request], list[Row]]
    format: Callable[[list[Row]], str] = tables.by_contender


def library(group: str) -> Callable[[Request], list[Row]]:
    return lambda request: measure("library", request.filters(group), "--release")


def peers(group: str) -> Callable[[Request], list[Row]]:
    return lambda request: measure("peers", request.filters(group), "--release", *request.peers())


def v3(request: Request) -> list[Row]:
    options = ["--release", *request.peers()]
    rows = measure("peers", request.filters("scenarios"), *options, cpu="x86-64-v3")
    for row in rows:
        # The targets are for default flags.
        row.limit = None
    return rows


def default_release(request: Request) -> list[Row]:
    options = ["--profile", "default-release", *request.peers()]
    rows = measure("peers", request.filters("scenarios"), *options)
    for row in rows:
        # Here a row that is meant to lead has only to keep the lead.
        row.limit = max(row.limit, 1.0)
    return rows


def build_times(request: Request) -> list[Row]:
    rows = [row() for row in builds.ROWS if row.__name__.startswith(tuple(request.only))]
    return rows or sys.exit(f"the rows of builds are {', '.join(r.__name__ for r in builds.ROWS)}")


SECTIONS = {
    "scenarios": Section(peers("scenarios"), partial(tables.against_peers, explain=True)),
    "v3": Section(v3, tables.against_peers),
    "default_release": Section(default_release, tables.against_peers),
    "unoptimised": Section(lambda request: measure("peers", request.filters("unoptimised"))),
    "for_loop": Section(peers("for_loop")),
    "loops": Section(library("loops")),
    "selective": Section(library("selective"), tables.by_role),
    "scaling": Section(library("scaling")),
    "size": Section(library("size")),
    "width": Section(library("width")),
    "churn": Section(library("churn")),
    "systems": Section(library("systems"), tables.by_role),
    "parallel": Section(library("parallel")),
    "rollback": Section(library("rollback")),
    "builds": Section(build_times),
}


def machine() -> str:
    """Each table carries this line, since the tables can be measured at different times."""
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    compiler = subprocess.check_output(["rustc", "--version"], cwd=BENCHES, text=True).split()[:2]
    processor = model[1] if model else platform.processor()
    system = f"{platform.system()} {platform.machine()}"
    return f"{processor}, {os.cpu_count()} cores; {system}; {' '.join(compiler)}"


def rewrite(name: str, text: str) -> None:
    start, end = f"<!-- begin {name} -->\n", f"<!-- end {name} -->\n"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(start)
    _, found, after = rest.partition(end)
    if not found:
        sys.exit(f"{PAGE} lacks the markers of the section `{name}`")
    PAGE.write_text(f"{before}{start}\n{text}\n\n*{machine()}*\n\n{end}{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/performance", description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"by default all of: {', '.join(SECTIONS)}")
    parser.add_argument("--only", metavar="ROW,..", help="print the rows that start so; write nothing")
    parser.add_argument("--quick", action="store_true", help="leave out bevy_ecs and shipyard")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section `{unknown[0]}`; there are {', '.join(SECTIONS)}")
    if arguments.only is not None and not arguments.sections:
        parser.error("--only needs a section")

    request, missed = Request((arguments.only or "").split(","), arguments.quick), []
    for name in arguments.sections or SECTIONS:
        start = time.perf_counter()
        rows = SECTIONS[name].measure(request)
        missed += [f"{name}/{row.name}" for row in rows if row.missed]
        if arguments.only is None:
            rewrite(name, SECTIONS[name].format(rows))
            if name == "scenarios":
                CHART.parent.mkdir(exist_ok=True)
                CHART.write_text(chart.draw(rows))
        print(f"== {name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    print(f"missed: {', '.join(missed)}" if missed else "every target met")


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"`{' '.join(error.cmd)}` failed")
