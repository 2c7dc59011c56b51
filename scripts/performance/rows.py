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
    # Left out of the ratio.
    aside: bool = False


@dataclass
class Row:
    """As `harness::Row`: the first figure is the subject, and the others are its references."""

    name: str
    about: str
    unit: str
    figures: list[Figure]

    @property
    def subject(self) -> Figure:
        return self.figures[0]

    @property
    def reference(self) -> Figure:
        """The best of the others. A row of bytes has them all aside, as its bound is no ratio."""
        others = self.figures[1:]
        return min([f for f in others if not f.aside] or others, key=lambda f: f.value)

    @property
    def ratio(self) -> float:
        return self.subject.value / self.reference.value

    @property
    def at_first(self) -> "Row | None":
        """The same row for a world that has not settled yet, if that was measured."""
        early = next((figure for figure in self.figures if figure.name == AT_FIRST), None)
        return replace(self, figures=[early, self.reference]) if early else None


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
    name, about, unit, *cells = line.split("\t")
    triples = zip(cells[::3], cells[1::3], cells[2::3], strict=True)
    figures = [Figure(name, float(value), aside == "true") for name, value, aside in triples]
    return Row(name.partition("/")[2], about, unit, figures)
