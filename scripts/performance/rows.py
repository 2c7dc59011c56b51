"""Measured rows, and getting them from the benchmark programs."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHES = ROOT / "benches"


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
        return min((f for f in self.figures[1:] if not f.aside), key=lambda f: f.value, default=None)

    @property
    def ratio(self) -> float | None:
        return self.reference and self.subject.value / self.reference.value

    @property
    def missed(self) -> bool:
        score = self.ratio if self.reference else self.subject.value
        return self.limit is not None and score > self.limit

    @property
    def winner(self) -> Figure:
        return min(self.figures, key=lambda figure: figure.value)


def cargo(*arguments: str, folder: Path, rustflags: str = "") -> str:
    """Runs cargo with only the given flags, and returns what the command prints."""
    overrides = ("CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_TARGET_DIR", "CARGO_INCREMENTAL")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(overrides)}
    environment["CARGO_ENCODED_RUSTFLAGS"] = rustflags
    command = ["cargo", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def measure(package: str, selection: list[str], *options: str, cpu: str | None = None) -> list[Row]:
    """Builds a package of `benches/` with cargo's `options`, and measures the selected rows."""
    if cpu:
        options += ("--target-dir", f"target/{cpu}")
    flags = f"-Ctarget-cpu={cpu}" if cpu else ""
    command = ["run", "--quiet", "--package", package, *options, "--", "--tsv", *selection]
    return [parse(line) for line in cargo(*command, folder=BENCHES, rustflags=flags).splitlines()]


def parse(line: str) -> Row:
    name, about, unit, limit, *cells = line.split("\t")
    triples = zip(cells[::3], cells[1::3], cells[2::3], strict=True)
    figures = [Figure(name, float(value), aside == "true") for name, value, aside in triples]
    return Row(name.partition("/")[2], about, unit, float(limit) if limit else None, figures)
