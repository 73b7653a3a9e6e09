"""Small reads that turn what a user typed into what is stored. Free of pandas."""

from drivergraph.cypher.database import Database
from drivergraph.model.errors import DriverGraphError


def find_genes(db: Database, text: str) -> list[str]:
    """The symbols that `text` may mean: by symbol, then ignoring case, then by id, then by alias."""
    for condition in (
        "g.symbol = $text",
        "toUpper(g.symbol) = toUpper($text)",
        "$text IN [g.entrez, g.ensembl, g.hgnc]",
        "any(alias IN g.aliases WHERE toUpper(alias) = toUpper($text))",
    ):
        if found := db.value(f"MATCH (g:Gene) WHERE {condition} RETURN collect(g.symbol)", text=text):
            return sorted(found)
    return []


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
