"""The groups of rows, and how each is built and measured."""

import sys
from dataclasses import dataclass, replace

import builds
from rows import Program, Row


@dataclass
class Request:
    # The starts of the names of the rows to measure.
    only: list[str]
    quick: bool = False


@dataclass
class Benchmarks:
    """A group of rows of one of the benchmark programs, which prints each as it is done."""

    program: Program
    group: str

    def built_for(self, request: Request) -> Program:
        if self.program.package != "peers" or request.quick or self.group == "unoptimised":
            return self.program
        return replace(self.program, options=[*self.program.options, "--features", "all-peers"])

    def prepare(self, request: Request) -> None:
        self.built_for(request).cargo("build")

    def measure(self, request: Request) -> list[Row]:
        return self.built_for(request).measure([f"{self.group}/{start}" for start in request.only])


class BuildTimes:
    """The rows that time cargo itself."""

    def prepare(self, _: Request) -> None:
        builds.large_programs()

    def measure(self, request: Request) -> list[Row]:
        known = builds.ROWS
        rows = [row() for row in known if row.__name__.startswith(tuple(request.only))]
        return rows or sys.exit(f"the rows there are {', '.join(row.__name__ for row in known)}")


LIBRARY = Program("library", ["--release"])
PEERS = Program("peers", ["--release"])
PEERS_V3 = Program("peers", ["--release"], cpu="x86-64-v3")

AGAINST_PEERS = "scenarios lived footprint for_loop tracked relations observers replay"
AGAINST_OURSELVES = (
    "compaction upkeep loops selective scaling size shrunk width churn schedules systems parallel"
    " data relating deltas replication rollback snapshots"
)

GROUPS: dict[str, Benchmarks | BuildTimes] = {
    **{name: Benchmarks(PEERS, name) for name in AGAINST_PEERS.split()},
    "scenarios_v3": Benchmarks(PEERS_V3, "scenarios"),
    "lived_v3": Benchmarks(PEERS_V3, "lived"),
    "unoptimised": Benchmarks(Program("peers", []), "unoptimised"),
    **{name: Benchmarks(LIBRARY, name) for name in AGAINST_OURSELVES.split()},
    "explorer": Benchmarks(Program("explorer", ["--release"]), "explorer"),
    "builds": BuildTimes(),
}
