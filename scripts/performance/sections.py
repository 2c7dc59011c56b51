"""The sections of the page: how the rows of each are built, measured and shown."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import builds
import chart
import tables
from rows import Program, Row

Format = Callable[[list[Row]], str]


@dataclass
class Request:
    # The starts of the names of the rows to measure.
    only: list[str]
    quick: bool


@dataclass
class Chart:
    # The file's name in docs/images.
    file: str
    caption: str
    draw: Format


@dataclass
class Benchmarks:
    """A group of rows of one of the benchmark programs."""

    program: Program
    group: str
    format: Format = tables.by_contender
    # Whether a second table says what each row does.
    explain: bool = False
    chart: Chart | None = None
    # Gives a row's target in this section, from the one that the program gives.
    limit: Callable[[float | None], float | None] = lambda limit: limit

    def built_for(self, request: Request) -> Program:
        if self.program.package != "peers" or request.quick or self.group == "unoptimised":
            return self.program
        return replace(self.program, options=[*self.program.options, "--features", "all-peers"])

    def prepare(self, request: Request) -> None:
        self.built_for(request).cargo("build")

    def measure(self, request: Request) -> list[Row]:
        rows = self.built_for(request).measure([f"{self.group}/{start}" for start in request.only])
        return [replace(row, limit=self.limit(row.limit)) for row in rows]

    def text(self, rows: list[Row]) -> str:
        image = [f"![{self.chart.caption}](images/{self.chart.file})"] if self.chart else []
        return "\n\n".join([*image, self.format(rows), *[tables.work(rows)] * self.explain])


class BuildTimes:
    """The rows that time cargo itself."""

    chart: Chart | None = None

    def prepare(self, _: Request) -> None:
        builds.large_programs()

    def measure(self, request: Request) -> list[Row]:
        known = builds.ROWS
        rows = [row() for row in known if row.__name__.startswith(tuple(request.only))]
        return rows or sys.exit(f"the rows there are {', '.join(row.__name__ for row in known)}")

    def text(self, rows: list[Row]) -> str:
        return tables.by_contender(rows)


LIBRARY = Program("library", ["--release"])
PEERS = Program("peers", ["--release"])
PEERS_V3 = Program("peers", ["--release"], cpu="x86-64-v3")
PEERS_DEFAULT_RELEASE = Program("peers", ["--profile", "default-release"])

FRESH_CHART = Chart(
    "performance.svg", "Our time over the fastest other crate's, for each scenario", chart.draw
)
LIVED_CHART = Chart(
    "performance-lived.svg",
    "Our time over the fastest other crate's in worlds that have lived, settled and at first",
    chart.draw_by_age,
)


def no_limit(_: float | None) -> None:
    """The targets are for default flags."""


def keep_the_lead(limit: float | None) -> float | None:
    return None if limit is None else max(limit, 1.0)


SECTIONS: dict[str, Benchmarks | BuildTimes] = {
    "scenarios": Benchmarks(PEERS, "scenarios", tables.against_peers, True, FRESH_CHART),
    "lived": Benchmarks(PEERS, "lived", tables.by_age, True, LIVED_CHART),
    "v3": Benchmarks(PEERS_V3, "scenarios", tables.against_peers, limit=no_limit),
    "lived_v3": Benchmarks(PEERS_V3, "lived", tables.by_age, limit=no_limit),
    "default_release": Benchmarks(
        PEERS_DEFAULT_RELEASE, "scenarios", tables.against_peers, limit=keep_the_lead
    ),
    "unoptimised": Benchmarks(Program("peers", []), "unoptimised"),
    "compaction": Benchmarks(LIBRARY, "compaction"),
    "upkeep": Benchmarks(LIBRARY, "upkeep"),
    "footprint": Benchmarks(PEERS, "footprint"),
    "for_loop": Benchmarks(PEERS, "for_loop"),
    "loops": Benchmarks(LIBRARY, "loops"),
    "tracked": Benchmarks(PEERS, "tracked"),
    "selective": Benchmarks(LIBRARY, "selective", tables.by_role),
    "scaling": Benchmarks(LIBRARY, "scaling"),
    "size": Benchmarks(LIBRARY, "size"),
    "shrunk": Benchmarks(LIBRARY, "shrunk"),
    "width": Benchmarks(LIBRARY, "width"),
    "churn": Benchmarks(LIBRARY, "churn"),
    "schedules": Benchmarks(LIBRARY, "schedules"),
    "systems": Benchmarks(LIBRARY, "systems", tables.by_role),
    "parallel": Benchmarks(LIBRARY, "parallel"),
    "data": Benchmarks(LIBRARY, "data", tables.by_role),
    "relations": Benchmarks(PEERS, "relations"),
    "observers": Benchmarks(PEERS, "observers"),
    "relating": Benchmarks(LIBRARY, "relating", tables.by_role),
    "deltas": Benchmarks(LIBRARY, "deltas", tables.by_role),
    "replication": Benchmarks(LIBRARY, "replication", tables.by_role),
    "rollback": Benchmarks(LIBRARY, "rollback"),
    "snapshots": Benchmarks(LIBRARY, "snapshots", tables.by_role),
    "replay": Benchmarks(PEERS, "replay"),
    "explorer": Benchmarks(Program("explorer", ["--release"]), "explorer", tables.by_role),
    "builds": BuildTimes(),
}
