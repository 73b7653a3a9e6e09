"""Networks, gene sets, pathways, drugs, hotspots and variants, to and from the graph."""

from array import array

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store.bulk import (
    attach,
    create_nodes,
    create_relationships,
    gene_nodes,
    merge_nodes,
    nodes_of,
    pack,
    read_grouped,
    symbols_of,
    unpack,
)
from drivergraph.model.item import Item
from drivergraph.model.network import Network
from drivergraph.model.reference import (
    DRUG_COLUMNS,
    HOTSPOT_COLUMNS,
    Drugs,
    GeneSet,
    Hotspots,
    Pathways,
    Variants,
)


def write_gene_pairs(
    db: Database, kind: str, pairs: pd.DataFrame, values_per_row: int = 0, **constants: str
) -> None:
    """A relationship from gene_a to gene_b per row, with the other columns as properties."""
    genes = gene_nodes(db, pairs["gene_a"], pairs["gene_b"])
    starts, ends = nodes_of(pairs["gene_a"], genes), nodes_of(pairs["gene_b"], genes)
    properties = pairs.drop(columns=["gene_a", "gene_b"])
    create_relationships(db, kind, starts, ends, properties, constants, values_per_row=values_per_row)


def write_network(db: Database, item: Item, network: Network) -> None:
    write_gene_pairs(db, "INTERACTS_WITH", network.edges, network=item.key)


def read_network(db: Database, item: Item) -> Network:
    scored = bool(item.properties.get("scored"))
    starts, ends, scores = array("q"), array("q"), array("d")
    # A record for each gene would cost as much as all the rest, so one holds a few hundred.
    for _, genes in db.stream(
        "MATCH (a)-[edge:INTERACTS_WITH {network: $key}]->(b) USING INDEX edge:INTERACTS_WITH(network) "
        "WITH id(a) AS start, collect(id(b)) AS ends, "
        f"{'collect(coalesce(edge.score, NaN))' if scored else '[]'} AS scores "
        "RETURN start % 50, collect([start, ends, scores])",
        key=item.key,
    ):
        for start, others, more in genes:
            starts.extend([start] * len(others))
            ends.extend(others)
            scores.extend(more)
    codes, nodes = pd.factorize(np.concatenate([starts, ends]))
    places, genes = pd.factorize(symbols_of(db, nodes), sort=True)
    first, second = places[codes].reshape(2, -1)
    order = np.argsort(first * len(genes) + second)
    edges = pd.DataFrame({"gene_a": genes[first[order]], "gene_b": genes[second[order]]})
    return Network(
        edges.assign(score=np.asarray(scores)[order]) if scored else edges, item.properties["directed"]
    )


def write_gene_set(db: Database, item: Item, gene_set: GeneSet) -> None:
    # A gene's rows stay apart in the packed table, so that filters on two columns hold for one row.
    pack(db, item, "members", gene_set.members)
    by_gene = gene_set.members.reindex(columns=["gene", "role", "cancer_type"]).groupby("gene")
    shown = by_gene.agg(lambda values: ", ".join(sorted(set(values.dropna().astype("str")))) or None)
    attach(db, "MEMBER_OF", item, gene_nodes(db, shown.index)[shown.index], shown)


def read_gene_set(db: Database, item: Item) -> GeneSet:
    return GeneSet(unpack(db, item, "members"))


def write_pathways(db: Database, item: Item, pathways: Pathways) -> None:
    members = pathways.members
    names = members["pathway"].unique()
    nodes = create_nodes(db, "Pathway", pd.DataFrame({"collection": item.key, "name": names}, index=names))
    genes = gene_nodes(db, members["gene"])
    create_relationships(db, "IN_PATHWAY", members["gene"].map(genes), members["pathway"].map(nodes))


def read_pathways(db: Database, item: Item) -> Pathways:
    members = read_grouped(
        db,
        "MATCH (pathway:Pathway {collection: $key})<-[:IN_PATHWAY]-(gene) "
        "WITH pathway, collect([gene.symbol]) AS genes RETURN pathway.name, genes",
        {"pathway": "str", "gene": "str"},
        key=item.key,
    )
    return Pathways(_sorted(members))


def write_drugs(db: Database, item: Item, drugs: Drugs) -> None:
    targets = drugs.targets
    starts = targets["drug"].map(merge_nodes(db, "Drug", "name", targets["drug"]))
    ends = targets["gene"].map(gene_nodes(db, targets["gene"]))
    properties = targets.drop(columns=["drug", "gene"])
    create_relationships(db, "TARGETS", starts, ends, properties, {"collection": item.key})


def read_responses(db: Database, item: Item, genes: list[str] | None) -> Drugs:
    """The claims that have a direction. That a drug binds a protein is no such claim."""
    condition = "t.effect <> 'interaction' AND" + ("" if genes is None else " gene.symbol IN $genes AND")
    return Drugs(_sorted(_targets(db, [item], condition, genes=genes)))


def read_drug_collection(db: Database, item: Item) -> Drugs:
    return Drugs(_sorted(_targets(db, [item])))


def _targets(db: Database, collections: list[Item], condition: str = "", **values: object) -> pd.DataFrame:
    columns = ", ".join(f"t.{name}" for name in list(DRUG_COLUMNS)[2:])
    return read_grouped(
        db,
        f"MATCH (gene:Gene)<-[t:TARGETS]-(drug) WHERE {condition} t.collection IN $keys "
        f"RETURN drug.name, collect([gene.symbol, {columns}])",
        DRUG_COLUMNS,
        keys=[item.key for item in collections],
        **values,
    )


def write_hotspots(db: Database, item: Item, hotspots: Hotspots) -> None:
    sites = hotspots.sites.assign(
        name=hotspots.sites["gene"] + " " + hotspots.sites["label"], collection=item.key
    )
    sites = sites.drop_duplicates("name")
    nodes = create_nodes(db, "Hotspot", sites)
    create_relationships(db, "IN_GENE", nodes, sites["gene"].map(gene_nodes(db, sites["gene"])))


def read_hotspot_collection(db: Database, item: Item) -> Hotspots:
    sites = read_grouped(
        db,
        "MATCH (gene:Gene)<-[:IN_GENE]-(site) WHERE site.collection = $key "
        "RETURN gene.symbol, collect([site.label, site.residue, site.last_residue, site.tumours, site.changes])",
        HOTSPOT_COLUMNS,
        key=item.key,
    )
    return Hotspots(_sorted(sites))


def write_variants(db: Database, item: Item, variants: Variants) -> None:
    pack(db, item, "entries", variants.entries)
    changes = variants.entries.groupby(["gene", "effect"], as_index=False).agg(changes=("change", list))
    attach(
        db,
        "CATALOGUED_IN",
        item,
        changes["gene"].map(gene_nodes(db, changes["gene"])),
        changes.drop(columns="gene"),
    )


def read_variants(db: Database, item: Item) -> Variants:
    return Variants(unpack(db, item, "entries"))


def _sorted(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(list(table.columns), ignore_index=True)
