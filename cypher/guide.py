"""The library's queries in a form that needs no parameters, for Neo4j Browser.

Each finds its own cohort, run and patient, so that the guide, which is served without a login, holds no data.
"""

import json
from textwrap import indent

from drivergraph.cypher.library import PLACEHOLDER, Query

# What a reader may type in. The first line of each query is a map of them, in which "" means "choose for me".
TYPED = ("cohort", "run", "patient", "gene", "column")

_RUN = """\
CALL (typed) {
  MATCH (r:Run {status: 'ready'}) WHERE typed.cohort IN ['', r.cohort] AND typed.run IN ['', r.name]
    AND (typed.patient = '' OR EXISTS { (r)-[:USED]->({name: r.cohort})<-[:IN_COHORT {id: typed.patient}]-() })
  RETURN r.cohort AS cohort ORDER BY r.simulated IS NOT NULL, r.origin, r.sequence DESC LIMIT 1
}
MATCH (c:Cohort {name: cohort})<-[:USED]-(r:Run {cohort: cohort, status: 'ready'})
WHERE typed.run IN ['', r.name] AND r.%s IS NOT NULL
WITH typed, c, r ORDER BY r.origin, r.sequence DESC LIMIT 1
CALL (typed, c, r) {
  OPTIONAL MATCH (c)<-[member:IN_COHORT]-(p) WHERE typed.patient IN ['', member.id]
  WITH member, p ORDER BY member.id
  OPTIONAL MATCH (p)<-[:CANDIDATE_DRIVER_OF {run: r.key, rank: 1}]-(first)
  WITH member, first WHERE first IS NOT NULL OR typed.patient <> '' OR r.patients = 0
  WITH member, first LIMIT 1
  RETURN head(collect(member.id)) AS patient, head(collect(first.symbol)) AS first
}
"""
_FULLEST_COLUMN = """\
CALL (c) {
  MATCH (c)<-[:IN_COHORT]-(p) UNWIND keys(p) AS key
  WITH key, count(DISTINCT p[key]) AS kinds, count(*) AS filled
  WHERE 1 < kinds <= 10 AND NOT key IN ['id', 'name']
  WITH key ORDER BY filled DESC, toLower(key)
  RETURN collect(key)[0] AS fullest
}
"""
_LATEST = (
    "COLLECT { MATCH (x:%s {status: 'ready'}) WHERE coalesce(x.simulated, false) = coalesce(c.simulated, false) "
    "RETURN x.key ORDER BY EXISTS { (r)-[:USED]->(x) } DESC, x.sequence DESC }[0]"
)
_CHOICES = {
    "cohort": "c.name",
    "run": "r.key",
    "patient": "patient",
    "gene": "CASE typed.gene WHEN '' THEN first ELSE typed.gene END",
    "column": "CASE typed.column WHEN '' THEN fullest ELSE typed.column END",
    "other_run": "COLLECT { MATCH (x:Run {cohort: c.name, status: 'ready'}) WHERE x <> r AND x.patients > 0 "
    "RETURN x.key ORDER BY x.sequence DESC }[0]",
    "network": _LATEST % "Network",
    "known": _LATEST % "GeneSet",
    "pathways": _LATEST % "PathwayCollection",
}


def standalone(query: Query) -> str:
    """The query, to follow a line that binds `typed`. Its rows also say what was chosen."""
    names = [name for name in query.parameters if name in _CHOICES]
    choices = ",\n".join(f"  {name}: {_CHOICES[name]}" for name in names)

    def value(name: str) -> str:
        return f"chosen.{name}" if name in names else json.dumps(query.parameters[name].default)

    body = indent(PLACEHOLDER.sub(lambda found: value(found[1]), query.cypher), "  ")
    columns = [*query.columns, *(f"chosen.{name} AS `({name})`" for name in names)]
    return (
        _RUN % (query.needs or "name")
        + (_FULLEST_COLUMN if "column" in names else "")
        + f"WITH {{\n{choices}\n}} AS chosen\nCALL (chosen) {{\n{body}\n}}\nRETURN {', '.join(columns)}"
    )
