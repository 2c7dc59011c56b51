"""The table that opens the page. It repeats a few ratios of the tables below it."""

from tables import table

# What a reader is told, the section, and the row.
LINES = [
    ("A whole frame of 100,000 entities", "scenarios", "frame"),
    ("A light loop over 10,000, as spawned", "scenarios", "iter_10k"),
    ("Spawning one by one", "scenarios", "spawn_each"),
    ("Inserting and removing a component", "scenarios", "add_remove"),
    ("A whole frame, in a world that has lived", "lived", "frame_settled"),
    ("A loop after a few deaths", "lived", "iter_holes"),
    ("A loop after a mass death", "lived", "iter_survivors"),
    ("A loop over entities that were built by inserts", "lived", "iter_inserted"),
    ("Waves of spawns, inserts and deaths", "lived", "waves"),
    ("Lookups by id, in a world that has lived", "lived", "get_settled"),
]


def cells(page: str, section: str, row: str) -> dict[str, str]:
    """A row of the section's first table, by the headings of its columns."""
    body = page.partition(f"<!-- begin {section} -->")[2].partition("<!-- end")[0]
    lines = [line for line in body.splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    wanted = next(found for found in rows if found[0] == f"`{row}`")
    return dict(zip(rows[0], wanted, strict=True))


def text(page: str) -> str:
    def line(about: str, section: str, row: str) -> list[str]:
        found = cells(page, section, row)
        return [about, f"`{row}`", found["Ratio"], found.get("Ratio at first", "")]

    return table(
        ["Work", "Row", "Ratio", "Before the world has settled"],
        (line(*each) for each in LINES),
        words=2,
    )
