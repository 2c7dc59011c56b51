"""Rows as Markdown."""

import math
from collections.abc import Iterable

from rows import Figure, Row

TIME_UNITS = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]


def digits(value: float) -> str:
    """About three significant digits."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"


def quantity(value: float, unit: str) -> str:
    if unit == "instructions":
        return digits(value)
    scales = TIME_UNITS if unit == "ns" else []
    scale, unit = next((pair for pair in scales if value >= pair[0]), (1, unit))
    return f"{digits(value / scale)}\N{NO-BREAK SPACE}{unit}"


def ratio(value: float) -> str:
    """Two decimals, or as many as it takes to show two significant digits."""
    return f"{value:.{max(2, 1 - math.floor(math.log10(value)))}f}"


def target(row: Row) -> str:
    if row.limit is None:
        return ""
    limit = f"{round(row.limit, 2):g}" if row.reference else quantity(row.limit, row.unit)
    return f"{limit}, **missed**" if row.missed else limit


def table(headings: list[str], lines: Iterable[list[str]], words: int) -> str:
    """The first `words` columns are text, and the rest are figures."""
    rule = ["---"] * words + ["--:"] * (len(headings) - words)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, rule, *lines])


def verdict(row: Row) -> list[str]:
    return [ratio(row.ratio) if row.reference else "", target(row)]


def cell(row: Row, name: str) -> str:
    figure = next((figure for figure in row.figures if figure.name == name), None)
    if not figure:
        return ""
    text = quantity(figure.value, row.unit)
    return f"({text})" if figure.aside and row.reference else text


def contenders(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(figure.name for row in rows for figure in row.figures))


def by_contender(rows: list[Row]) -> str:
    """A column for each contender, where the rows share theirs."""
    names = contenders(rows)
    lines = (
        [f"`{r.name}`", r.about, *(cell(r, name) for name in names), *verdict(r)] for r in rows
    )
    return table(["Row", "Work", *names, "Ratio", "At most"], lines, words=2)


def by_role(rows: list[Row]) -> str:
    """The subject and its reference, where each row has its own."""

    def named(row: Row, figure: Figure | None) -> str:
        return f"{figure.name}: {quantity(figure.value, row.unit)}" if figure else ""

    def line(row: Row) -> list[str]:
        pair = [named(row, row.subject), named(row, row.reference)]
        return [f"`{row.name}`", row.about, *pair, *verdict(row)]

    return table(
        ["Row", "Work", "Measured", "Against", "Ratio", "At most"], map(line, rows), words=2
    )


def lost_to(row: Row) -> str:
    return "" if row.winner is row.subject else f"**{row.winner.name}**"


def work(rows: list[Row]) -> str:
    return table(["Row", "Work"], ([f"`{row.name}`", row.about] for row in rows), words=2)


def against_peers(rows: list[Row]) -> str:
    """Every crate's figure, and who is ahead of us."""
    names = contenders(rows)
    lines = ([f"`{r.name}`", lost_to(r), *verdict(r), *(cell(r, n) for n in names)] for r in rows)
    return table(["Row", "Lost to", "Ratio", "At most", *names], lines, words=2)


def by_age(rows: list[Row]) -> str:
    """As `against_peers`, with a second ratio for a world that has not settled yet."""
    names = contenders(rows)

    def line(row: Row) -> list[str]:
        settled, *early = row.by_age()
        ratios = [*verdict(settled), ratio(early[0].ratio) if early else ""]
        return [f"`{row.name}`", lost_to(settled), *ratios, *(cell(row, name) for name in names)]

    headings = ["Row", "Lost to", "Ratio", "At most", "Ratio at first", *names]
    return table(headings, map(line, rows), words=2)
