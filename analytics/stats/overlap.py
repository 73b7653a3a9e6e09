"""Which genes several lists share: the table behind an UpSet plot."""

from collections.abc import Collection, Mapping

import pandas as pd

from drivergraph.model.errors import UsageError

_OWN_COLUMNS = ("count", "genes")


def overlap(lists: Mapping[str, Collection[str]]) -> pd.DataFrame:
    """A row per combination of lists, with the genes that are in those and in no other. Largest first.

    The columns are count, one boolean per list, and genes.
    """
    if len(lists) < 2:
        raise UsageError("An overlap needs at least two runs.")
    names = [f"{name} (run)" if name in _OWN_COLUMNS else name for name in lists]
    sets = [frozenset(genes) for genes in lists.values()]
    groups: dict[tuple[bool, ...], list[str]] = {}
    for gene in sorted(frozenset[str]().union(*sets)):
        groups.setdefault(tuple(gene in genes for genes in sets), []).append(gene)
    rows = sorted(((len(genes), *inside, ", ".join(genes)) for inside, genes in groups.items()), reverse=True)
    return pd.DataFrame(rows, columns=["count", *names, "genes"])
