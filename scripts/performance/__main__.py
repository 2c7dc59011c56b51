"""Runs the benchmarks. With no arguments, it rewrites every figure and chart in the docs.

usage: python3 scripts/performance [GROUP..] [--only ROW,..] [--quick] [--prepare]
"""

import argparse
import subprocess
import sys

import page
from groups import GROUPS, Request


def main() -> None:
    parser = argparse.ArgumentParser("scripts/performance", description=__doc__.splitlines()[0])
    parser.add_argument(
        "groups", nargs="*", help=f"print these, and write nothing: {', '.join(GROUPS)}"
    )
    parser.add_argument("--only", metavar="ROW,..", help="only the rows whose names start so")
    parser.add_argument("--quick", action="store_true", help="leave out bevy_ecs and shipyard")
    parser.add_argument(
        "--prepare", action="store_true", help="build what is needed; measure nothing"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group `{unknown[0]}`; there are {', '.join(GROUPS)}")
    if not arguments.groups and (arguments.only is not None or arguments.quick):
        parser.error("--only and --quick need a group")

    request = Request((arguments.only or "").split(","), arguments.quick)
    if arguments.prepare:
        for name in arguments.groups or page.GROUPS_SHOWN:
            GROUPS[name].prepare(request)
    elif arguments.groups:
        for name in arguments.groups:
            GROUPS[name].measure(request)
    else:
        page.write()


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"`{' '.join(error.cmd)}` failed")
