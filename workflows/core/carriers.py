"""The census of a stored cohort, and the targets that a user names."""

import pandas as pd
from typing_extensions import TypedDict

from drivergraph.cypher.database import Database
from drivergraph.cypher.store.cohort_reader import read_cohort
from drivergraph.cypher.store.genes import read_lengths
from drivergraph.cypher.store.runs import read_calls
from drivergraph.model.burden import burden
from drivergraph.model.carriers import Target
from drivergraph.model.design import as_declared, check_design
from drivergraph.model.item import Item
from drivergraph.model.profiles import Profiles
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.core.choose import choose_genes
from drivergraph.workflows.core.filters import checked_kinds, require_confidence
from drivergraph.workflows.core.names import Names, as_list


class Counted(TypedDict, total=False):
    """What makes a carrier: these kinds of alteration (default: all), and only a run's confident calls."""

    alteration: Names
    confident: bool


def take_census(
    db: Database,
    cohort: Item,
    run: Item | None,
    *,
    alteration: Names = None,
    confident: bool = False,
    genes: list[str] | None = None,
) -> Census:
    """`run` is needed only for its confident calls. With `genes`, other genes' alterations may be left out."""
    kinds, calls = checked_kinds(alteration), None
    if confident and run:
        require_confidence(run)
        calls = read_calls(db, run, columns=["confident", "alteration"])
        calls = calls[calls["confident"].fillna(False)]
    # To check the design takes every mutation.
    plain = cohort.properties.get("plain_design")
    stored = read_cohort(
        db, cohort, ["nonsilent", "copy_changes", "fusions", "clinical"], genes=genes if plain else None
    )
    return Census(stored, (as_declared if plain else check_design)(stored.profiles()), kinds, calls)


def choose_targets(db: Database, texts: Names) -> list[str]:
    """As in KRAS or KRAS:G12C, with each gene under its stored symbol."""
    targets = [Target.parse(text) for text in as_list(texts)]
    return as_list([str(each._replace(gene=choose_genes(db, each.gene)[0])) for each in targets])


def read_burden(db: Database, cohort: Item, profiles: Profiles) -> pd.Series:
    return burden(profiles, read_lengths(db, simulated=cohort.simulated) if profiles.panel_of else None)
