"""Ratios as a bar chart in SVG."""

import math

from rows import Row
from tables import ratio

WIDTH, LEFT, RIGHT, TOP, LINE = 760, 320, 120, 64, 26
AHEAD, BEHIND, INK, GRID = "#2a7ab9", "#d9772b", "#24292f", "#d8dee4"


def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{words}</text>'


def upright(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}"/>'


def draw(rows: dict[str, Row]) -> str:
    """Bars grow from 1 on a logarithmic axis, so that half and double are equally long."""
    exponents = [math.log2(row.ratio) for row in rows.values()]
    low, high = math.floor(min(*exponents, -1)), math.ceil(max(*exponents, 1))
    bottom = TOP + LINE * len(rows)

    def x(value: float) -> float:
        return LEFT + (math.log2(value) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    size = f'width="{WIDTH}" height="{bottom + 34}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {bottom + 34}"'
        f' font-family="sans-serif" font-size="13" fill="{INK}">',
        f'<rect {size} fill="#fff"/>',
        text(
            16, 26, "Time of ecs over that of the fastest other crate", more=' font-weight="bold"'
        ),
        text(16, 46, "Left of 1, ecs is faster."),
    ]
    for tick in (2.0**exponent for exponent in range(low, high + 1)):
        parts.append(upright(x(tick), TOP, bottom, INK if tick == 1 else GRID))
        parts.append(text(x(tick), bottom + 20, f"{tick:g}", "middle"))
    for number, (label, row) in enumerate(rows.items()):
        top = TOP + LINE * number
        start, end = sorted((x(1), x(row.ratio)))
        parts += [
            text(LEFT - 12, top + 17, label, "end"),
            f'<rect x="{start:.1f}" y="{top + 5}" width="{end - start:.1f}" height="16"'
            f' fill="{AHEAD if row.ratio <= 1 else BEHIND}"/>',
            text(WIDTH - RIGHT + 12, top + 17, f"{ratio(row.ratio)} {row.reference.name}"),
        ]
    return "\n".join([*parts, "</svg>\n"])
