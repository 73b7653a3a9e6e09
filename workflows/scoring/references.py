"""Gene tables, curated knowledge and the atlas, from files or as a graph lent them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from typing_extensions import TypedDict

from drivergraph.analytics.atlas.builtin import built_in
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.reference.knowledge import Sources, read_knowledge
from drivergraph.model.account import Account
from drivergraph.model.atlas import BUILT_IN, Atlas
from drivergraph.model.errors import UsageError
from drivergraph.model.item import Item, Kind
from drivergraph.model.knowledge import Knowledge
from drivergraph.model.reference import GeneNames
from drivergraph.workflows.core.unstored import unstored
from drivergraph.workflows.loading.inputs import GeneTable

_KINDS: dict[str, Kind] = {
    "gene_sets": "gene-set",
    "hotspots": "hotspots",
    "variants": "variants",
    "drugs": "drugs",
}


class KnowledgeFiles(TypedDict, total=False):
    gene_sets: Sources
    hotspots: Sources
    variants: Sources
    drugs: Sources


@dataclass(frozen=True, eq=False)
class References:
    """`items` are the records that a report cites."""

    gene_tables: Sequence[GeneTable] = ()
    knowledge: Knowledge = field(default_factory=Knowledge)
    items: Sequence[Item] = ()


def with_files(
    stored: References, files: KnowledgeFiles, names: GeneNames | None, account: Account
) -> References:
    """Files take the place of the stored knowledge of their kind. What was read is added to the `account`."""
    loaded = read_knowledge(Resolver(names), **{key: files.get(key) for key in _KINDS})
    account.files += loaded.account.files
    account.notes += [note for note in loaded.account.notes if note not in account.notes]
    given = {kind: getattr(loaded.data, key) for key, kind in _KINDS.items() if getattr(loaded.data, key)}
    knowledge = Knowledge(
        **{key: given.get(kind, getattr(stored.knowledge, key)) for key, kind in _KINDS.items()}
    )
    items = [item for item in stored.items if item.kind not in given]
    items += [unstored(kind, name) for kind, sources in given.items() for name in sources]
    return References(stored.gene_tables, knowledge, items)


def atlas_at(path: str | Path | None) -> Atlas:
    if path is None or path == BUILT_IN:
        return built_in()
    if not (file := Path(path).expanduser()).exists():
        raise UsageError(
            f"There is no atlas file {path}, and the built-in atlas is '{BUILT_IN}'. One that is stored in a graph "
            "is found while its server runs (drivergraph db start), or can be exported as a file."
        )
    return Atlas.read(file, file.stem)
