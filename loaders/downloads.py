"""Open data at pinned addresses, and the cache that holds it."""

import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pooch
from filelock import FileLock

from drivergraph.model.errors import InputError, UsageError

MIRROR_VARIABLE = "DRIVERGRAPH_DATA_MIRROR"
TIMEOUT_SECONDS = 60

log = logging.getLogger("drivergraph")


@dataclass(frozen=True)
class Download:
    url: str
    credit: str

    @property
    def file_name(self) -> str:
        return re.split("[/=]", self.url)[-1]

    @property
    def address(self) -> str:
        """A mirror is one folder of files, under their own names."""
        mirror = os.environ.get(MIRROR_VARIABLE)
        return f"{mirror.rstrip('/')}/{self.file_name}" if mirror else self.url


_STRING = "https://stringdb-downloads.org/download/protein.{0}.v12.0/9606.protein.{0}.v12.0.txt.gz"

HGNC = Download(
    "https://storage.googleapis.com/public-download-files/hgnc/archive/archive/quarterly/tsv/"
    "hgnc_complete_set_2026-07-07.txt",
    "HGNC, genenames.org, release 2026-07-07 (CC0)",
)
STRING_LINKS = Download(_STRING.format("links"), "STRING 12.0, string-db.org (CC BY 4.0)")
STRING_INFO = Download(_STRING.format("info"), STRING_LINKS.credit)
REACTOME = Download(
    "https://download.reactome.org/97/ReactomePathways.gmt.zip", "Reactome 97, reactome.org (CC0)"
)
INTOGEN = Download(
    "https://www.intogen.org/download?file=IntOGen-Drivers-20240920.zip",
    "IntOGen, intogen.org, release 2024-09-20 (CC0)",
)
GNOMAD = Download(
    "https://storage.googleapis.com/gcp-public-data--gnomad/release/2.1.1/constraint/"
    "gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz",
    "gnomAD 2.1.1, gnomad.broadinstitute.org (CC0)",
)


def study(study_id: str) -> Download:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,99}", study_id, re.ASCII):
        raise UsageError(
            f"'{study_id}' is not the id of a cBioPortal study, such as luad_tcga_pan_can_atlas_2018."
        )
    return Download(
        f"https://datahub.assets.cbioportal.org/{study_id}.tar.gz",
        f"cBioPortal study {study_id}, cbioportal.org (ODbL 1.0, unless the study's LICENSE says otherwise)",
    )


def gene_panel(panel_id: str) -> Download:
    name = re.sub(r"[^\w.-]", "_", panel_id.lower())
    return Download(
        "https://media.githubusercontent.com/media/cBioPortal/datahub/master/reference_data/gene_panels/"
        f"data_gene_panel_{name}.txt",
        "cBioPortal datahub",
    )


@dataclass(frozen=True)
class Cached:
    path: Path
    sha256: str


def provide(download: Download, folder: Path) -> Cached:
    """The file in `folder`, downloaded if it is absent or no longer has the checksum that it came with.

    A file without a recorded checksum was put there by hand, and is taken as it is.
    """
    folder.mkdir(parents=True, exist_ok=True)
    path, record = folder / download.file_name, folder / f"{download.file_name}.sha256"
    with FileLock(folder / ".lock"):
        if path.is_file():
            sha256 = pooch.file_hash(path)
            if not record.is_file() or record.read_text().split()[:1] == [sha256]:
                return Cached(path, sha256)
            log.info("%s has changed since it was downloaded.", path)
        _download(download, path)
        cached = Cached(path, pooch.file_hash(path))
        record.write_text(f"{cached.sha256}  {path.name}\n")
        return cached


def _download(download: Download, path: Path) -> None:
    """The file gets its name only once it is whole."""
    log.info("Downloading %s", _shown(download.address))
    draft = path.with_name(f".{path.name}.part")
    try:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 20)(download.address, str(draft), None)
        with draft.open("rb") as content:
            if re.match(rb"(?i)\s*(<!doctype|<html|<\?xml|$)", content.read(100)):
                raise OSError("the server sent a web page or nothing")
        draft.replace(path)
    except (OSError, ValueError) as error:
        raise InputError(f"Could not download {_shown(download.address)}: {_cause(error)}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _shown(text: str) -> str:
    """A mirror's address may hold a password."""
    return re.sub(r"//[^/\s]*@", "//", text)


def _cause(error: BaseException) -> str:
    """The innermost error is the one that says "Connection refused"."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return _shown(str(error)).partition(" for url")[0]
