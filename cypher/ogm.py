"""py2neo object models of genes, patients and cohorts. They need the extra `ogm`.

repository = connect(graph.db)
patient = repository.match(Patient).where(cohort="LUAD", id="TCGA-05-4244").first()
"""

from typing import Any, NoReturn
from urllib.parse import urlsplit

from drivergraph.cypher.database import Database
from drivergraph.model.errors import UsageError

try:
    from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The object models need py2neo. Install drivergraph with its extra: pip install '.[ogm]'"
    ) from error


class Gene(Model):  # type: ignore[misc]
    __primarykey__ = "symbol"

    symbol = Property()
    description = Property()
    entrez = Property()
    ensembl = Property()
    aliases = Property()
    length = Property()

    mutated_in = RelatedFrom("Patient", "HAS_MUTATION")

    def neighbours(self, network: str) -> "list[Gene]":
        """Its partners in one reference network, by symbol."""
        pattern = "-[:INTERACTS_WITH {network: $network}]-(x) WITH DISTINCT x ORDER BY x.symbol RETURN x"
        return [Gene.wrap(node) for [node] in _from(self, pattern, network=network)]


class Patient(Model):  # type: ignore[misc]
    """An id alone is no key: P1 in two cohorts is two people."""

    cohort = Property()
    id = Property()

    cohorts = RelatedTo("Cohort", "IN_COHORT")
    mutated_genes = RelatedTo(Gene, "HAS_MUTATION")

    @property
    def clinical(self) -> dict[str, Any]:
        return {key: value for key, value in self.__node__.items() if key not in ("cohort", "id", "name")}

    def drivers(self, run: str, top: int = 10) -> list[tuple[Gene, dict[str, Any]]]:
        """Each gene with its rank, score and evidence, best first. A pool's run is named POOL/RUN."""
        return _ranked(self, "CANDIDATE_DRIVER_OF", run, top)


class Cohort(Model):  # type: ignore[misc]
    __primarykey__ = "name"

    name = Property()
    status = Property()
    contents = Property()

    patients = RelatedFrom(Patient, "IN_COHORT")

    def genes(self, run: str, top: int = 20) -> list[tuple[Gene, dict[str, Any]]]:
        """Each gene with its rank, score and evidence, best first."""
        return _ranked(self, "RANKED_IN", f"{self.name}/{run}" if "sources" in self.__node__ else run, top)


class ReadOnlyRepository(Repository):  # type: ignore[misc]
    """Saving a model would rewrite its relationships behind the back of the runs that rest on them."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise UsageError("The object models only read. Change the graph with load, run and remove.")

    save = delete = create = merge = push = _refuse


def connect(db: Database) -> ReadOnlyRepository:
    """A py2neo repository on the server of `DriverGraph().db`."""
    address = urlsplit(db.uri)
    # py2neo's routing predates Neo4j 5, so the server is addressed directly.
    uri = address._replace(scheme=address.scheme.replace("neo4j", "bolt")).geturl()
    return ReadOnlyRepository(uri, auth=(db.user, db.password), name=db.name)


def _ranked(model: Any, kind: str, run: str, top: int) -> list[tuple[Gene, dict[str, Any]]]:
    pattern = f"<-[x:{kind} {{run: $run}}]-(g) WHERE x.rank <= $top RETURN g, properties(x) ORDER BY x.rank"
    return [(Gene.wrap(node), evidence) for node, evidence in _from(model, pattern, run=run, top=top)]


def _from(model: Any, pattern: str, **parameters: Any) -> Any:
    node = model.__node__
    return node.graph.query(
        f"MATCH (own) WHERE id(own) = $own MATCH (own){pattern}", {"own": node.identity, **parameters}
    )
