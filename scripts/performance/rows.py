"""Measured rows, and getting them from the benchmark programs."""

import os
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHES = ROOT / "benches"
# The contender that is `ecs` directly after a change, before the world has settled.
AT_FIRST = "at first"


@dataclass
class Figure:
    name: str
    value: float
    # Shown, but left out of the ratio.
    aside: bool = False


@dataclass
class Row:
    """As `harness::Row`: the first figure is the subject, and the others are its references."""

    name: str
    about: str
    unit: str
    limit: float | None
    figures: list[Figure]

    @property
    def subject(self) -> Figure:
        return self.figures[0]

    @property
    def reference(self) -> Figure | None:
        return min(
            (f for f in self.figures[1:] if not f.aside), key=lambda f: f.value, default=None
        )

    @property
    def ratio(self) -> float:
        """The subject over its reference. Only a row that has a reference has a ratio."""
        if self.reference is None:
            raise ValueError(f"the row `{self.name}` has nothing to be compared with")
        return self.subject.value / self.reference.value

    @property
    def missed(self) -> bool:
        score = self.ratio if self.reference else self.subject.value
        return self.limit is not None and score > self.limit

    @property
    def winner(self) -> Figure:
        return min(self.figures, key=lambda figure: figure.value)

    def by_age(self) -> list["Row"]:
        """The row for a settled world, and any for one that is not. The target is for the first."""
        others = [figure for figure in self.figures[1:] if figure.name != AT_FIRST]
        early = [replace(each, aside=False) for each in self.figures if each.name == AT_FIRST]
        return [
            replace(self, figures=[self.subject, *others]),
            *(replace(self, name=AT_FIRST, limit=None, figures=[each, *others]) for each in early),
        ]


def cargo(*arguments: str, folder: Path, rustflags: str = "") -> str:
    """Runs cargo with only the given flags, and returns what the command prints."""
    overrides = ("CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_TARGET_DIR", "CARGO_INCREMENTAL")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(overrides)}
    environment["CARGO_ENCODED_RUSTFLAGS"] = rustflags
    command = ["cargo", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


@dataclass
class Program:
    """A package of `benches/`, and how to build it."""

    package: str
    options: list[str]
    cpu: str | None = None

    def cargo(self, command: str, *arguments: str) -> str:
        apart = ["--target-dir", f"target/{self.cpu}"] if self.cpu else []
        flags = f"-Ctarget-cpu={self.cpu}" if self.cpu else ""
        words = [command, "--quiet", "--package", self.package, *self.options, *apart, *arguments]
        return cargo(*words, folder=BENCHES, rustflags=flags)

    def measure(self, selection: list[str]) -> list[Row]:
        lines = self.cargo("run", "--", "--tsv", *selection).splitlines()
        # Each explorer that a benchmark starts prints its address.
        return [parse(line) for line in lines if not line.startswith("explorer: ")]


def parse(line: str) -> Row:
    name, about, unit, limit, *cells = line.split("\t")
    triples = zip(cells[::3], cells[1::3], cells[2::3], strict=True)
    figures = [Figure(name, float(value), aside == "true") for name, value, aside in triples]
    return Row(name.partition("/")[2], about, unit, float(limit) if limit else None, figures)
