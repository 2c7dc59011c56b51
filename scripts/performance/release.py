"""Times the builds of everyday work, against the same builds on the first release."""

import subprocess
import sys
from pathlib import Path

import game
import programs
from builds import FOLDER, ROUNDS, Build, crate, least, timed
from rows import ROOT, Row, cargo

RELEASE = "65c94b9751e57cb845aa6c0d73a04dfb714eca97"
SERDE = 'serde = { version = "1", features = ["derive"] }\nserde_json = "1"\n'


def released() -> Path:
    """A copy of the released commit, which is taken from the history once."""
    folder = FOLDER / RELEASE[:7]
    if not folder.exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE)
        if archive.returncode:
            sys.exit(f"the commit {RELEASE} is missing; in a shallow clone, run: git fetch --unshallow")
        # The copy gets its name only once it is whole.
        draft = folder.with_suffix(".draft")
        draft.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-xf", "-", "-C", draft], input=archive.stdout, check=True)
        draft.rename(folder)
    return folder


def on_both(name: str, source: str, serde: bool = False) -> list[Build]:
    """The same program on today's library and on the released one."""

    def build(label: str, checkout: Path) -> Build:
        features = ["serde"] if serde else []
        ecs = f"ecs = {{ path = '{checkout / 'ecs'}', features = {features} }}\n"
        return Build(label, crate(f"{name}-{label}", ecs + SERDE * serde, source))

    return [build("today", ROOT), build("release", released())]


def games() -> list[Build]:
    """The game, built once, so that the incremental cache is that of a working day."""
    builds = on_both("game", game.source(0), serde=True)
    for build in builds:
        cargo("build", "--quiet", folder=build.folder)
    return builds


def large_programs() -> list[Build]:
    builds = on_both("check", programs.large("ecs"))
    for build in builds:
        cargo("check", "--quiet", "--package", "ecs", folder=build.folder)
    return builds


def rebuild() -> Row:
    def with_added(build: Build, added: int) -> float:
        (build.folder / "src/main.rs").write_text(game.source(added))
        seconds = timed("build", build.folder).cpu
        # The program counts the components that come back from a save, so a stale build shows.
        found, expected = int(build.output()), game.COMPONENTS + added
        if found != expected:
            sys.exit(f"{build.folder.name} has {found} components, not {expected}")
        return seconds

    builds = games()
    rounds = [[with_added(build, added) for build in builds] for added in range(1, ROUNDS + 1)]
    size = f"{game.COMPONENTS} components, `Clone` and serde"
    about = f"Debug rebuild of a game with {size}, after adding a component"
    return Row("rebuild", about, "ns", 0.5, least(builds, rounds))


def large_check() -> Row:
    builds = large_programs()
    rounds = [[build.afresh("check").cpu for build in builds] for _ in range(ROUNDS)]
    about = f"`cargo check` of {programs.COMPONENTS} components and {programs.SYSTEMS} systems"
    return Row("large_check", about, "ns", 1.0, least(builds, rounds))


def prepare() -> None:
    games()
    large_programs()


ROWS = [rebuild, large_check]
