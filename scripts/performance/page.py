"""Which rows the docs show, and the writing of those into docs/performance.md and the README."""

import functools
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import chart
from groups import GROUPS, Request
from rows import BENCHES, ROOT, Row
from tables import named, quantity, ratio, table, verdict

PAGE = "docs/performance.md"

# Every group that has another crate in it is shown whole, so no row that we lose is left out.
FEATURES = {
    "for_loop": "Loops",
    "tracked": "Tracking",
    "observers": "Observers",
    "relations": "Relations",
    "replay": "A rollback of 8 frames",
    "footprint": "Heap for each entity, of 1,000,000 at first",
    "unoptimised": "A debug build",
    "builds": "Build time",
}

DOING_LESS = ("gecs", "bevy_ecs, slices")

# The rows that compare one way of using `ecs` with another, by group and name.
COSTS = {
    ("snapshots", "record"): "Record one edit of a document of 200,000 entities in a `Timeline`",
    ("snapshots", "checksum"): "Take a checksum after that edit",
    ("snapshots", "memory"): "The memory for that edit",
    ("rollback", "churned_1m"): "Copy 1,000,000 written entities, against one `memcpy`",
    ("deltas", "churned"): "Make a delta when 1% of 1,000,000 entities have changed",
    ("replication", "tick"): "Make a tick's packets for 16 clients, who see 1,000 entities each",
    ("parallel", "run_parallel"): "Run 4 heavy systems",
    ("parallel", "light"): "Run 79 light systems",
    ("data", "build"): "Spawn an entity of 4 components with a builder",
    ("data", "instantiate"): "Spawn an entity from a prefab",
    ("upkeep", "half_die_100k"): "The worst frame of compaction, after half of 100,000 have died",
    ("shrunk", "survivors_clone"): "Clone the 10,000 entities that are left of 1,000,000",
    ("explorer", "no_page"): "A frame of `swarm` with the explorer, and no page open",
    ("explorer", "recording"): "The same, while it records",
}

HEADLINES = {
    ("scenarios", "frame"): "A whole frame of 100,000 entities",
    ("lived", "frame_settled"): "The same, after 300 frames of spawns and deaths",
    ("scenarios", "iter_10k"): "A light loop over 10,000, with for_each",
    ("scenarios", "add_remove"): "Inserting and removing a component",
    ("lived", "waves"): "Waves of spawns, inserts and deaths",
    ("lived", "get_settled"): "Lookups by id, after half have died",
}

GROUPS_SHOWN = ["scenarios", "lived", "scenarios_v3", "lived_v3", *FEATURES, *dict(COSTS.keys())]


@functools.cache
def measured(group: str) -> dict[str, Row]:
    """The group's rows by name. Of a group in `COSTS`, only those that are shown."""
    wanted = [name for of, name in COSTS if of == group] or [""]
    return {row.name: row for row in GROUPS[group].measure(Request(wanted))}


def machine() -> str:
    """A virtual machine may not name its processor's generation, which the family and model do."""
    processor = platform.processor()
    if sys.platform == "linux" and platform.machine() == "x86_64":
        facts = dict(re.findall(r"(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
        processor = f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    compiler = subprocess.check_output(["rustc", "--version"], cwd=BENCHES, text=True).split()[:2]
    system = f"{platform.system()} {platform.machine()}"
    return f"{processor}, {os.cpu_count()} cores; {system}; {' '.join(compiler)}"


def rewrite(path: str, name: str, text: str) -> None:
    start, end = f"<!-- begin {name} -->\n", f"<!-- end {name} -->\n"
    before, _, rest = (ROOT / path).read_text(encoding="utf-8").partition(start)
    _, found, after = rest.partition(end)
    if not found:
        sys.exit(f"{path} lacks the markers of the table `{name}`")
    (ROOT / path).write_text(
        f"{before}{start}\n{text}\n\n*{machine()}*\n\n{end}{after}", encoding="utf-8"
    )


def figures(row: Row) -> list[str]:
    """Ours and the best other. In brackets is a faster one that does less, and so is left out."""
    faster = [f for f in row.figures if f.aside and f.value < row.reference.value]
    aside = "".join(f" ({named(row, f)})" for f in faster if f.name.startswith(DOING_LESS))
    return [quantity(row.subject.value, row.unit), named(row, row.reference) + aside]


def fresh() -> str:
    with_avx2 = measured("scenarios_v3")
    lines = (
        [row.about, *figures(row), verdict(row), verdict(with_avx2[name])]
        for name, row in measured("scenarios").items()
    )
    return table(["Work", "ecs", "Best other", "Ratio", "AVX2 for all"], lines)


def lived() -> str:
    def line(row: Row) -> list[str]:
        early = verdict(row.at_first) if row.at_first else ""
        with_avx2 = measured("lived_v3")[row.name]
        return [row.about, *figures(row), verdict(row), early, verdict(with_avx2)]

    headings = ["Work", "ecs", "Best other", "Ratio", "At first", "AVX2 for all"]
    return table(headings, map(line, measured("lived").values()))


def features() -> str:
    lines = []
    for group, title in FEATURES.items():
        lines.append([f"*{title}*", "", "", ""])
        lines += [[row.about, *figures(row), verdict(row)] for row in measured(group).values()]
    return table(["Work", "ecs", "Other", "Ratio"], lines)


def costs() -> str:
    rows = {about: measured(group)[name] for (group, name), about in COSTS.items()}
    lines = (
        [about, named(row, row.subject), named(row, row.reference), ratio(row.ratio)]
        for about, row in rows.items()
    )
    return table(["Work", "Measured", "Against", "Ratio"], lines)


def write() -> None:
    rewrite(PAGE, "fresh", fresh())
    rewrite(PAGE, "lived", lived())
    headlines = {about: measured(group)[name] for (group, name), about in HEADLINES.items()}
    lines = ([about, row.reference.name, verdict(row)] for about, row in headlines.items())
    rewrite("README.md", "headlines", table(["Work", "Best other", "Our time over its"], lines))
    (ROOT / "docs/images/performance.svg").write_text(chart.draw(headlines), encoding="utf-8")
    rewrite(PAGE, "features", features())
    rewrite(PAGE, "costs", costs())
