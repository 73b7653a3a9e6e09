"""Small reads that turn what a user typed into what is stored. Free of pandas."""

from drivergraph.cypher.database import Database
from drivergraph.model.errors import DriverGraphError
from drivergraph.model.samples import Sample


def find_genes(db: Database, text: str) -> dict[str, bool]:
    """The stored symbol `text`, or else those that differ from it only in case, and whether HGNC approves each."""
    for condition in ("g.symbol = $text", "toUpper(g.symbol) = toUpper($text)"):
        if found := db.value(
            f"MATCH (g:Gene) WHERE {condition} RETURN collect([g.symbol, g.hgnc IS NOT NULL])", text=text
        ):
            return dict(sorted(found))
    return {}


def gene_ids(db: Database, symbols: list[str]) -> dict[str, int]:
    """`id(gene)` of those that are stored."""
    found = "MATCH (gene:Gene) WHERE gene.symbol IN $symbols RETURN collect([gene.symbol, id(gene)])"
    return dict(db.value(found, symbols=symbols))


def gene_symbols(db: Database, nodes: list[int]) -> list[str]:
    """By `id(gene)`. A symbol lies among dozens of properties, so a long table asks for each gene's once."""
    symbols = db.value(
        "UNWIND $nodes AS node OPTIONAL MATCH (gene) WHERE id(gene) = node RETURN collect([gene.symbol])",
        nodes=nodes,
    )
    return [symbol for [symbol] in symbols]


def find_patients(db: Database, cohort: str, ids: list[str]) -> list[str]:
    """The patients who have one of `ids`, in any letter case, or whose sample has."""
    found: list[str] = db.value(
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) "
        "WHERE any(id IN [member.id, p.id] + [(p)-[:HAS_SAMPLE]->(s) | s.id] WHERE toUpper(id) IN $ids) "
        "RETURN collect(member.id)",
        cohort=cohort,
        ids=[one.upper() for one in ids],
    )
    return found


def read_samples(db: Database, cohort: str, patient: str | None = None) -> list[Sample]:
    """The analysed tumour's RNA may have an id of its own: it is of the same kind, and not sequenced."""
    rows = db.value(
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) WHERE $patient IS NULL OR member.id = $patient "
        "WITH member, p, COLLECT { MATCH (p)-[:HAS_SAMPLE]->(t {kind: 'tumour'}) "
        "WHERE t.id = coalesce(member.sample, t.id) RETURN min(t.priority) }[0] AS priority "
        "MATCH (p)-[:HAS_SAMPLE]->(s) WITH member, priority, s ORDER BY s.sequenced DESC, s.id "
        "RETURN collect([s.id, member.id, s.kind, s.sequenced, s.id = coalesce(member.sample, '') "
        "OR (s.kind = 'tumour' AND NOT s.sequenced AND s.priority = priority)])",
        cohort=cohort,
        patient=patient,
    )
    return [Sample(*row) for row in rows]


def patient_properties(db: Database, cohort: str) -> list[str]:
    names: list[str] = db.value(
        "MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(p) UNWIND keys(p) AS key RETURN collect(DISTINCT key)",
        cohort=cohort,
    )
    return names


def web_port(db: Database) -> tuple[str, int] | None:
    """The scheme and port on which a server offers Browser, if it does and lets us ask."""
    try:
        settings = dict(
            db.value(
                "SHOW SETTINGS YIELD name, value WHERE name STARTS WITH 'server.http' RETURN collect([name, value])"
            )
        )
    except DriverGraphError:
        return None
    for scheme in ("https", "http"):
        if settings.get(f"server.{scheme}.enabled") == "true":
            return scheme, int(settings[f"server.{scheme}.advertised_address"].rpartition(":")[2])
    return None
