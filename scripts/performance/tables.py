"""Figures as Markdown."""

import math
from collections.abc import Iterable

from rows import Figure, Row

UNITS = {"ns": [(1e9, "s"), (1e6, "ms"), (1e3, "µs")], "B": [(1e6, "MB"), (1e3, "kB")]}


def digits(value: float) -> str:
    """About three significant digits."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"


def quantity(value: float, unit: str) -> str:
    scale, unit = next((pair for pair in UNITS[unit] if value >= pair[0]), (1, unit))
    return f"{digits(value / scale)}\N{NO-BREAK SPACE}{unit}"


def ratio(value: float) -> str:
    """Two decimals, or as many as it takes to show two significant digits."""
    return f"{value:.{max(2, 1 - math.floor(math.log10(value)))}f}"


def verdict(row: Row) -> str:
    """The ratio to another crate, in bold if we lose."""
    text = ratio(row.ratio)
    return f"**{text}**" if float(text) > 1 else text


def named(row: Row, figure: Figure) -> str:
    return f"{figure.name}, {quantity(figure.value, row.unit)}"


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    """The first column is text, and the rest are figures."""
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, rule, *lines])
