"""Who carries a mutation in a gene, and who was never looked at."""

from collections.abc import Sequence

import pandas as pd

from drivergraph.model.errors import InputError, examples
from drivergraph.model.profiles import Profiles


def carrier_table(profiles: Profiles, genes: Sequence[str]) -> pd.DataFrame:
    """Sequenced patients by `genes`: 1 with a non-silent mutation, 0 without, NaN off the patient's panel."""
    genes = list(dict.fromkeys(genes))
    if absent := [gene for gene in genes if gene not in profiles.frequency.index]:
        raise InputError(f"No patient has a non-silent mutation in {examples(absent)}.")
    pairs = profiles.mutated[profiles.mutated["gene"].isin(genes)].assign(mutated=1.0)
    table = pairs.pivot(index="patient", columns="gene", values="mutated")
    table = table.reindex(index=profiles.sequenced.sort_values(), columns=genes)
    panel = table.index.map(dict(profiles.panel_of))
    for gene in genes:
        off_panel = panel.isin([name for name, covered in profiles.panels.items() if gene not in covered])
        table[gene] = table[gene].fillna(0.0).mask(off_panel)
    return table


def commonly_mutated(ranked: pd.DataFrame, profiles: Profiles, top: int, min_carriers: int) -> list[str]:
    """The best `top` genes of a cohort's ranking among those with enough carriers to test."""
    carriers = profiles.mutated["gene"].value_counts()
    genes = ranked.sort_values("rank")["gene"]
    genes = genes[genes.isin(carriers.index[carriers >= min_carriers])]
    if genes.empty:
        raise InputError(f"No ranked gene is mutated in {min_carriers} patients. Lower --min-carriers.")
    return list(genes.head(top))
