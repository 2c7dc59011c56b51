"""Times builds of stand-alone crates in cargo's default debug profile."""

import shutil
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

import programs
from rows import BENCHES, ROOT, Figure, Row, cargo

ROUNDS = 2
FOLDER = BENCHES / "target/builds"


@dataclass
class Build:
    library: str
    folder: Path
    # Whether the dependencies are built again too.
    clean: bool = False

    def time(self) -> float:
        """The seconds that a build takes with no incremental cache."""
        scope = [] if self.clean else ["--package", self.folder.name]
        cargo("clean", "--quiet", *scope, folder=self.folder)
        start = time.perf_counter()
        cargo("build", "--quiet", "--offline", folder=self.folder)
        seconds = time.perf_counter() - start
        print(f"{self.folder.name}: {seconds:.1f} s", file=sys.stderr)
        return seconds

    def output(self) -> str:
        return cargo("run", "--quiet", folder=self.folder)


def dependency(library: str) -> str:
    if library == "ecs":
        return f"{{ path = '{ROOT / 'ecs'}' }}"
    version = tomllib.loads((BENCHES / "peers/Cargo.toml").read_text())["dependencies"][library]
    if isinstance(version, str):
        return f'"{version}"'
    features = version["features"]
    return (
        f'{{ version = "{version["version"]}", default-features = false, features = {features} }}'
    )


def crate(name: str, dependencies: str, source: str) -> Path:
    folder = FOLDER / name
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "src/main.rs").write_text(source)
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "{folder.name}"\nedition = "2024"\n\n[workspace]\n\n'
        f"[dependencies]\n{dependencies}"
    )
    if (BENCHES / "Cargo.lock").exists():
        shutil.copy(BENCHES / "Cargo.lock", folder)
    cargo("fetch", "--quiet", folder=folder)
    return folder


def on_library(name: str, library: str, source: str, clean: bool = False) -> Build:
    dependencies = f"{library} = {dependency(library)}\n"
    return Build(library, crate(f"{name}-{library}", dependencies, source), clean)


def fastest(builds: list[Build]) -> list[Figure]:
    """The least time of each build. In each round, the builds take one turn each."""
    rounds = [[build.time() for build in builds] for _ in range(ROUNDS)]
    turns = zip(builds, *rounds, strict=True)
    return [Figure(build.library, min(times) * 1e9) for build, *times in turns]


def quickstart() -> Row:
    sources = {
        "ecs": (ROOT / "examples/quickstart/src/main.rs").read_text(),
        "gecs": programs.GECS_QUICKSTART,
    }
    builds = [on_library("quickstart", name, text, clean=True) for name, text in sources.items()]
    about = "Debug build of the quickstart and all its dependencies"
    return Row("quickstart", about, "ns", fastest(builds))


def large_programs() -> list[Build]:
    """The large program on each library, with the library already built."""
    builds = [on_library("large", name, programs.large(name)) for name in ("ecs", "bevy_ecs")]
    for build in builds:
        cargo("build", "--quiet", "--package", build.library, folder=build.folder)
    return builds


def large_build() -> Row:
    builds = large_programs()
    figures = fastest(builds)
    outputs = {build.library: build.output() for build in builds}
    if len(set(outputs.values())) != 1:
        sys.exit(f"the generated programs disagree: {outputs}")
    about = f"Debug build of {programs.COMPONENTS} components and {programs.SYSTEMS} systems"
    return Row("large_build", about, "ns", figures)


ROWS = [quickstart, large_build]
