"""Writing output files, each whole or not at all."""

import hashlib
import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from drivergraph.model.errors import ConflictError, UsageError
from drivergraph.model.text import for_terminal

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


def file_type(path: str | Path, allowed: Collection[str]) -> str:
    """The ending of a file to be written, such as "svg". Ask before the costly work."""
    path = Path(path)
    ending = path.suffix.lower().lstrip(".")
    if ending not in allowed:
        endings = ", ".join(f".{each}" for each in allowed)
        raise UsageError(f"The ending of {path} must say what to write. Choose from: {endings}.")
    check_place(path)
    return ending


def check_place(path: Path) -> None:
    if not path.parent.is_dir():
        raise UsageError(f"The folder {path.parent} does not exist. Make it, or write elsewhere.")
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file.")
    check_writable(path.resolve().parent)


def check_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(
            f"You cannot write in the folder {folder}. Write elsewhere, or change its permissions."
        )


@contextmanager
def written_whole(path: str | Path, *, mode: int | None = None) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` once the block has succeeded.

    Without a `mode`, it keeps that of the file which it replaces.
    """
    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".drivergraph-") as folder:
        draft = Path(folder) / target.name
        yield draft
        if mode or target.exists():
            draft.chmod(mode or target.stat().st_mode)
        draft.replace(target)


@contextmanager
def table_beside(table: "pd.DataFrame", figure: str | Path) -> Iterator[str]:
    """Write FIGURE.tsv once the block has written the figure, which must keep the mark that this yields.

    Nobody named that file, so it is replaced only if the earlier figure's mark shows it to be ours, unchanged.
    """
    path = Path(f"{figure}.tsv")
    check_place(path)
    with written_whole(path) as draft:
        write_tsv(table, draft)
        mark = _mark(draft)
        earlier = Path(figure).read_bytes() if Path(figure).is_file() else b""
        if path.exists() and (found := _mark(path)) != mark and found.encode() not in earlier:
            raise ConflictError(
                f"The figure's data would overwrite {path}, which is not the unchanged data of an earlier "
                f"{figure}. Move or delete it, or name another figure. Nothing was written."
            )
        yield mark


def _mark(table: Path) -> str:
    return f"data-sha256-{hashlib.sha256(table.read_bytes()).hexdigest()}"


def write_tsv(table: "pd.DataFrame", path: str | Path) -> None:
    """No cell is one that a spreadsheet would run."""
    from drivergraph.reports.tsv import tsv_pieces

    with written_whole(path) as draft, draft.open("wb") as file:
        file.writelines(tsv_pieces(table))


def write_text(text: str, path: str | Path) -> None:
    with written_whole(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_table(table: "pd.DataFrame", path: str | Path) -> None:
    """As Parquet or TSV, by the file's ending."""
    if Path(path).suffix.lower() != ".parquet":
        write_tsv(table, path)
        return
    # A Parquet column has one type, and a pool's clinical column may have several.
    mixed = dict.fromkeys(table.columns[table.dtypes == "object"], "str")
    with written_whole(path) as draft:
        table.astype(mixed).to_parquet(draft, index=False)


def write_graphml(graph: "nx.Graph", path: str | Path) -> None:
    import networkx as nx

    lines = nx.generate_graphml(graph)
    write_text(for_terminal("\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])), path)
