"""Times builds of stand-alone crates in cargo's default debug profile."""

import os
import shutil
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

import programs
from rows import BENCHES, ROOT, Figure, Row, cargo

ROUNDS = 2


@dataclass
class Build:
    library: str
    folder: Path
    # Whether the dependencies are built again too.
    clean: bool = False

    def seconds(self, command: str) -> float:
        scope = [] if self.clean else ["--package", self.folder.name]
        cargo("clean", "--quiet", *scope, folder=self.folder)
        cpu_before, start = cpu_seconds(), time.perf_counter()
        cargo(command, "--quiet", "--offline", folder=self.folder)
        elapsed, cpu = time.perf_counter() - start, cpu_seconds() - cpu_before
        print(f"{self.folder.name}: {command} {elapsed:.1f} s, {cpu:.1f} s of CPU", file=sys.stderr)
        return elapsed

    def output(self) -> str:
        return cargo("run", "--quiet", folder=self.folder)


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def dependency(library: str) -> str:
    if library == "ecs":
        return f"{{ path = '{ROOT / 'ecs'}' }}"
    version = tomllib.loads((BENCHES / "peers/Cargo.toml").read_text())["dependencies"][library]
    if isinstance(version, str):
        return f'"{version}"'
    features = version["features"]
    return f'{{ version = "{version["version"]}", default-features = false, features = {features} }}'


def crate(name: str, library: str, source: str) -> Path:
    folder = BENCHES / "target/builds" / f"{name}-{library}"
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "src/main.rs").write_text(source)
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "{folder.name}"\nedition = "2024"\n\n[workspace]\n\n'
        f"[dependencies]\n{library} = {dependency(library)}\n"
    )
    if (BENCHES / "Cargo.lock").exists():
        shutil.copy(BENCHES / "Cargo.lock", folder)
    cargo("fetch", "--quiet", folder=folder)
    return folder


def fastest(command: str, builds: list[Build]) -> list[Figure]:
    rounds = [[build.seconds(command) for build in builds] for _ in range(ROUNDS)]
    return [Figure(build.library, min(times) * 1e9) for build, *times in zip(builds, *rounds)]


def large(library: str) -> Build:
    return Build(library, crate("large", library, programs.large(library)))


def quickstart() -> Row:
    sources = {
        "ecs": (ROOT / "examples/quickstart/src/main.rs").read_text(),
        "gecs": programs.GECS_QUICKSTART,
    }
    builds = [Build(name, crate("quickstart", name, text), True) for name, text in sources.items()]
    about = "Debug build of the quickstart and all its dependencies"
    return Row("quickstart", about, "ns", 1.0, fastest("build", builds))


def large_check() -> Row:
    build = large("ecs")
    # A change to `ecs` itself must not be timed.
    cargo("check", "--quiet", "--package", "ecs", folder=build.folder)
    about = f"`cargo check` of {programs.COMPONENTS} components and {programs.SYSTEMS} systems"
    return Row("large_check", about, "ns", 10e9, fastest("check", [build]))


def large_build() -> Row:
    builds = [large("ecs"), large("bevy_ecs")]
    for build in builds:
        cargo("build", "--quiet", "--package", build.library, folder=build.folder)
    figures = fastest("build", builds)
    outputs = {build.library: build.output() for build in builds}
    if len(set(outputs.values())) != 1:
        sys.exit(f"the generated programs disagree: {outputs}")
    return Row("large_build", "Debug build of the same program", "ns", 1.0, figures)


ROWS = [quickstart, large_check, large_build]
