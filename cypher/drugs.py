"""Which claims about drugs fit a variant."""

from collections.abc import Mapping, Sequence

from drivergraph.cypher.database import Database
from drivergraph.cypher.library import part
from drivergraph.model.rows import Rows


def drug_claims(db: Database, variants: Sequence[Mapping[str, object]]) -> Rows:
    """A variant has gene, consequence (or a copy change's call) and protein_change, which may be missing.

    The columns are effect, drug, gene, variant, evidence_for, match, level, diseases and sources.
    """
    texts = [{key: value for key, value in each.items() if isinstance(value, str)} for each in variants]
    return db.rows(part("variant_drugs"), {"variants": texts})
