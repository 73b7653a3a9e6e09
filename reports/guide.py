"""The guide and the style that Neo4j Browser loads after a login."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from drivergraph.reports.files import write_text
from drivergraph.reports.templating import FOLDER, environment


@dataclass(frozen=True)
class Entry:
    """`cypher` expects `typed`, a map of the guide's input fields."""

    name: str
    summary: str
    cypher: str


def write_guide(folder: Path, sections: Mapping[str, Sequence[Entry]], fields: Sequence[str]) -> None:
    write_text(
        environment.get_template("guide.html").render(sections=sections, fields=fields), folder / "guide.html"
    )
    _write_style(folder)


def write_loose_files(folder: Path, sections: Mapping[str, Sequence[Entry]], fields: Sequence[str]) -> None:
    """For a server that cannot show the guide: a file per query, and the style."""
    typed = ", ".join(f'{field}: ""' for field in fields)
    folder.mkdir(parents=True, exist_ok=True)
    for entry in (entry for entries in sections.values() for entry in entries):
        text = f"// {entry.summary}\nWITH {{{typed}}} AS typed\n{entry.cypher}\n"
        write_text(text, folder / f"{entry.name}.cypher")
    _write_style(folder)


def _write_style(folder: Path) -> None:
    write_text((FOLDER / "style.grass").read_text(encoding="utf-8"), folder / "style.grass")
