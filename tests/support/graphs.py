"""Looking at a whole test graph, and at a finished command."""

import csv
from collections import Counter
from typing import NamedTuple

DATA_NODES = "(node:!DriverGraphSchema&!DriverGraphLock)"
# They say when or where something was written, not what.
INCIDENTAL = {"created", "sequence", "uid"}


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(self.out.splitlines(), delimiter="\t"))


def emptied(workspace):
    for match in ("()-[node]->()", DATA_NODES):
        workspace.db.rows(
            f"MATCH {match} CALL (node) {{ DELETE node }} IN TRANSACTIONS OF 20000 ROWS", {}, write=True
        )
    return workspace


def snapshot(workspace):
    """Every node and relationship with its properties, as a value that compares across databases."""

    def frozen(entity):
        return repr(sorted((key, value) for key, value in entity.items() if key not in INCIDENTAL))

    db = workspace.db
    nodes = {
        node.element_id: (*node.labels, frozen(node)) for [node] in db.read(f"MATCH {DATA_NODES} RETURN node")
    }
    links = [
        (nodes[link.start_node.element_id], link.type, frozen(link), nodes[link.end_node.element_id])
        for [link] in db.read("MATCH ()-[link]->() RETURN link")
    ]
    return Counter([*nodes.values(), *links])
