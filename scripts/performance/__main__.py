"""Measures, and rewrites the tables and the charts of docs/performance.md.

usage: python3 scripts/performance [SECTION..] [--only ROW,..] [--quick] [--prepare]
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

import overview
from rows import BENCHES, ROOT
from sections import SECTIONS, Request

PAGE = ROOT / "docs/performance.md"
IMAGES = ROOT / "docs/images"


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
    parser.add_argument(
        "--only", metavar="ROW,..", help="print the rows that start so; write nothing"
    )
    parser.add_argument("--quick", action="store_true", help="leave out bevy_ecs and shipyard")
    parser.add_argument(
        "--prepare", action="store_true", help="build what is needed; measure nothing"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section `{unknown[0]}`; there are {', '.join(SECTIONS)}")
    if arguments.only is not None and not arguments.sections:
        parser.error("--only needs a section")

    request, missed = Request((arguments.only or "").split(","), arguments.quick), []
    sections = {name: SECTIONS[name] for name in arguments.sections or SECTIONS}
    if arguments.prepare:
        for section in sections.values():
            section.prepare(request)
        return
    for name, section in sections.items():
        start = time.perf_counter()
        rows = section.measure(request)
        missed += [f"{name}/{row.name}" for row in rows if row.missed]
        if arguments.only is None:
            rewrite(name, section.text(rows))
            if section.chart:
                IMAGES.mkdir(exist_ok=True)
                (IMAGES / section.chart.file).write_text(section.chart.draw(rows))
        print(f"== {name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if arguments.only is None and {"scenarios", "lived"} & sections.keys():
        rewrite("overview", overview.text(PAGE.read_text(encoding="utf-8")))
    print(f"missed: {', '.join(missed)}" if missed else "every target met")


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"`{' '.join(error.cmd)}` failed")
