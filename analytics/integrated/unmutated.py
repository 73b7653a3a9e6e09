"""A cohort that has copy number or fusions, and no mutations."""

from dataclasses import replace

import numpy as np
import pandas as pd

from drivergraph.analytics.atlas.builtin import chosen_atlas
from drivergraph.analytics.integrated import context, kinds, topology
from drivergraph.analytics.integrated.events import CHANNELS
from drivergraph.analytics.integrated.evidence import with_network_genes
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.scoring import Weights, gene_parts
from drivergraph.analytics.integrated.with_atlas import applicable, atlas_alone
from drivergraph.model.errors import InputError, examples
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking


def rank_unmutated(inputs: Inputs, weights: Weights) -> Ranking:
    if inputs.known is not None:
        raise InputError("Known drivers are learned from mutations, and the cohort has none. Leave them out.")
    atlas, notes = chosen_atlas(weights.atlas, inputs.atlas), list[str]()
    if atlas:
        atlas, notes = applicable(atlas, kinds.in_people(inputs, atlas).marks())
    model = atlas_alone(atlas, atlas.genes, inputs.profiles.cancer) if atlas else _context_only(inputs)
    model = replace(model, genes=model.genes.join(gene_parts(model.genes, weights)))
    summary = {
        "sequenced": len(inputs.profiles.sequenced),
        **({"atlas": atlas.name, "left_out_of_atlas": list(atlas.left_out)} if atlas else {}),
    }
    nothing = Ranking(kinds.no_calls(), kinds.no_calls()[["gene", "score"]], summary=summary, notes=notes)
    ranking = kinds.with_other_kinds(nothing, model, inputs, atlas, weights)
    if ranking.calls.empty:
        raise InputError(
            "The cohort has no non-silent mutation, and none of the genes with a copy change "
            f"({examples(inputs.profiles.copy_changes['gene'].unique(), 3)}) has a known position. "
            "Load a table of genes with their positions."
        )
    return ranking


def _context_only(inputs: Inputs) -> CohortModel:
    covariates = inputs.covariates.table if inputs.covariates else pd.DataFrame()
    genes = with_network_genes(inputs.network, inputs.profiles.alterations["gene"])
    adjacency, place = topology.placed(inputs.network, genes)
    table = pd.DataFrame({**place, **topology.among_neighbours(adjacency, np.zeros(len(genes)))}, genes)
    table = table.assign(support=0.0, constraint=context.constraint(covariates), expression_level=np.nan)
    nowhere = pd.DataFrame({"gene": pd.Series(dtype="str")})
    return CohortModel(table, nowhere, nowhere, np.zeros(len(CHANNELS)), site_shape=np.nan)
