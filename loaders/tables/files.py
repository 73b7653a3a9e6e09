"""From a path to blocks of whole lines in UTF-8, within the limits of size."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

import pandas as pd
from xopen import xopen

from drivergraph.loaders.tables.workbooks import sheets_as_text
from drivergraph.model.errors import InputError

Source: TypeAlias = str | Path | pd.DataFrame

MAX_BYTES = 32 << 30
MAX_WORKBOOK_BYTES = 1 << 30
MAX_LINE_BYTES = 16 << 20
# The most repetitive real tables, 0/1 matrices, shrink about 200-fold; deflate can reach 1,000.
MAX_RATIO = 500
RATIO_APPLIES_FROM = 32 << 20

_FIRST_BLOCK_BYTES = 1 << 18
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COMPRESSED = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class Text:
    """A file, a sheet of a workbook, a `member` of a zip file, or a `frame`. A sheet counts as a member."""

    name: str
    blocks: Callable[[], Iterator[bytes]]
    member: str = ""
    frame: pd.DataFrame | None = None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        return enumerate((line.decode() for block in self.blocks() for line in block.splitlines()), 1)


def name_of(source: Source) -> str:
    return "the data frame" if isinstance(source, pd.DataFrame) else str(source)


def plain_name(path: str | Path) -> Path:
    """The file's name without its ending for compression."""
    name = Path(Path(path).name)
    return Path(name.stem) if name.suffix.lower() in _COMPRESSED else name


def has_ending(source: Source, ending: str) -> bool:
    return not isinstance(source, pd.DataFrame) and plain_name(source).suffix.lower() == ending


def is_folder(source: Source) -> bool:
    return not isinstance(source, pd.DataFrame) and Path(source).expanduser().is_dir()


def is_visible(path: Path) -> bool:
    """False for the files that macOS and Excel leave beside a user's own."""
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def files_in(folder: str | Path) -> list[Path]:
    root = Path(folder).expanduser()
    return sorted(path for path in root.rglob("*") if path.is_file() and is_visible(path.relative_to(root)))


def open_texts(source: Source) -> list[Text]:
    """The texts that a source holds: one, or several for a workbook or a zip file."""
    name = name_of(source)
    if isinstance(source, pd.DataFrame):
        # Only the formats that are no table, GMT and VCF, ask for a frame's lines.
        as_lines = partial(source.to_csv, sep="\t", index=not pd.api.types.is_integer_dtype(source.index))
        return [Text(name, lambda: iter([as_lines().encode()]), frame=source)]
    path = Path(source).expanduser()
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "is not a regular file" if path.exists() else ""
        raise InputError(f"{name} {problem or 'does not exist'}. Give the path of a file.")
    with readable(name):
        check_size(name, path.stat().st_size, path.stat().st_size)
        if path.suffix.lower() in _WORKBOOKS:
            return _sheets(path)
        if path.suffix.lower() == ".zip":
            members = [member for member in zip_members(path) if is_visible(Path(member))]
            return [Text(f"{name}:{one}", partial(_member_blocks, path, one), one) for one in members]
    return [Text(name, partial(_file_blocks, path))]


@contextmanager
def readable(name: str, damage: tuple[type[Exception], ...] = _DAMAGE) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except PermissionError:
        raise InputError(f"{name} cannot be read: permission denied.") from None
    except damage as error:
        raise InputError(
            f"{name} cannot be read ({error}). If it is damaged or cut off, copy or download it again."
        ) from None


def check_size(name: str, unpacked: int, packed: int, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if unpacked > limit:
        raise InputError(f"{name} holds more than {limit / 2**30:g} GB, which is the limit. Split it.")
    if unpacked > max(RATIO_APPLIES_FROM, MAX_RATIO * packed):
        raise InputError(
            f"{name} unpacks to over {MAX_RATIO} times its size, as a decompression bomb does. "
            "If you trust it, unpack it yourself and load the result."
        )


def zip_members(path: Path, limit: int | None = None) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
    check_size(str(path), sum(member.file_size for member in members), path.stat().st_size, limit)
    return [member.filename for member in members]


def _sheets(path: Path) -> list[Text]:
    if zipfile.is_zipfile(path):
        zip_members(path, MAX_WORKBOOK_BYTES)
    sheets = sheets_as_text(path).items()
    return [Text(f"{path}:{sheet}", [content.encode()].__iter__, sheet) for sheet, content in sheets]


def _file_blocks(path: Path) -> Iterator[bytes]:
    # xopen picks among several libraries, each with errors of its own.
    with (
        readable(str(path), (Exception,)),
        path.open("rb") as packed,
        xopen(packed, "rb", threads=0) as stream,
    ):
        size = 0
        for block in _whole_lines(str(path), stream):
            size += len(block)
            check_size(str(path), size, packed.tell())
            yield block


def _member_blocks(path: Path, member: str) -> Iterator[bytes]:
    with readable(str(path)), zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        yield from _whole_lines(f"{path}:{member}", stream)


def _whole_lines(name: str, stream: IO[bytes]) -> Iterator[bytes]:
    block = stream.read(_FIRST_BLOCK_BYTES)
    if b"\0\0\0" in block:
        raise _not_text(name)
    while block:
        # Where a character takes two bytes, the byte of a line feed is no place to cut.
        wide = b"\0" in block
        limit = MAX_WORKBOOK_BYTES if wide else MAX_LINE_BYTES
        rest = stream.read(limit) if wide else stream.readline(limit)
        if len(rest) == limit:
            raise InputError(
                f"{name} has {'UTF-16 text' if wide else 'a line'} of over {limit >> 20} MB, which is the limit. "
                "Check that it is a table in UTF-8, with lines that end in a line feed."
            )
        block = _as_utf8(block + rest)
        if wide and b"\0" in block:
            raise _not_text(name, block.count(b"\n", 0, block.index(b"\0")) + 1)
        yield block
        block = stream.read(MAX_LINE_BYTES // 4)


def _as_utf8(block: bytes) -> bytes:
    if block.isascii():
        return block
    from bs4.dammit import UnicodeDammit

    return (UnicodeDammit(block, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "").encode()


def _not_text(name: str, line: int = 1) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not text, since it holds zero bytes. "
        "Save the file as UTF-8 (in Excel: 'CSV UTF-8', or as an .xlsx workbook)."
    )
