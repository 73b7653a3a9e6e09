"""What explanations, figures and exports need to know about a few genes."""

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store.bulk import read_grouped
from drivergraph.model.item import Item
from drivergraph.model.mutations import MUTATION_COLUMNS


def read_edges_among(db: Database, network: Item, genes: list[str]) -> pd.DataFrame:
    """gene_a, gene_b and score."""
    edges = read_grouped(
        db,
        "MATCH (a:Gene) WHERE a.symbol IN $genes RETURN a.symbol, COLLECT { MATCH (a)-[x:INTERACTS_WITH]->(b) "
        "WHERE b.symbol IN $genes AND [x.network] = [$key] RETURN [b.symbol, x.score] }",  # not by x's index
        {"gene_a": "str", "gene_b": "str", "score": "float64"},
        genes=genes,
        key=network.key,
    )
    return edges.sort_values(["gene_a", "gene_b"], ignore_index=True)


def read_gene_facts(db: Database, genes: list[str]) -> pd.DataFrame:
    """By gene: description, length in bases, and known_in, the gene sets that list it."""
    facts = read_grouped(
        db,
        "MATCH (g:Gene) WHERE g.symbol IN $genes RETURN g.symbol, [[g.description, g.length, "
        "COLLECT { MATCH (g)-[:MEMBER_OF]->(known {status: 'ready'}) RETURN known.name ORDER BY known.name }]]",
        {"gene": "str", "description": "str", "length": "float64", "known_in": "object"},
        genes=genes,
    )
    return facts.assign(known_in=facts["known_in"].map(", ".join).astype("str")).set_index("gene")


def read_residues(db: Database, cohort: str, genes: list[str], analysed: pd.Series) -> pd.DataFrame:
    """The non-silent mutations of `genes`, with all their columns, in each patient's `analysed` sample."""
    own = {name: kind for name, kind in MUTATION_COLUMNS.items() if name not in ("gene", "patient")}
    calls = read_grouped(
        db,
        "MATCH (g:Gene)<-[x:HAS_MUTATION {nonsilent: true}]-(p)-[member:IN_COHORT]->(:Cohort {name: $cohort}) "
        "WHERE g.symbol IN $genes "
        f"RETURN g.symbol, collect([member.id, p.cohort, {', '.join(f'x.{name}' for name in own)}])",
        {"gene": "str", "patient": "str", "origin": "str", **own},
        cohort=cohort,
        genes=genes,
    )
    sample = calls["patient"].map(analysed)
    # A pool of several cohorts puts the cohort before each sample's id.
    kept = (sample == calls["sample"]) | (sample == calls["origin"] + "/" + calls["sample"])
    return calls[kept].drop(columns="origin").assign(alteration="mutation").reset_index(drop=True)


def read_neighbours(db: Database, network: Item, gene: str) -> list[str]:
    found: list[str] = db.value(
        "MATCH (:Gene {symbol: $gene})-[x:INTERACTS_WITH]-(other) WHERE [x.network] = [$key] "
        "RETURN collect(DISTINCT other.symbol)",
        gene=gene,
        key=network.key,
    )
    return found


def read_ranks(db: Database, cohort: str, patient: str, genes: list[str]) -> pd.DataFrame:
    """gene, key, rank, mutated_rank and score, under every run that ranked these genes for the patient."""
    return read_grouped(
        db,
        "MATCH (:Cohort {name: $cohort})<-[:IN_COHORT {id: $patient}]-(p) WITH p "
        "MATCH (p)<-[x:CANDIDATE_DRIVER_OF]-(gene) WHERE [gene.symbol] IN $genes "  # from the patient, not the genes
        "RETURN gene.symbol, collect([x.run, x.rank, x.mutated_rank, x.score])",
        {"gene": "str", "key": "str", "rank": "int64", "mutated_rank": "Int64", "score": "float64"},
        cohort=cohort,
        patient=patient,
        genes=[[gene] for gene in genes],
    )
