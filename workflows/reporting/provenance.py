"""Where a report's results came from, with the method's own account of itself."""

from drivergraph.analytics.methods import METHOD_NAMES, get_method
from drivergraph.model.explanation import Origin
from drivergraph.reports.provenance import Provenance


def provenance(origin: Origin) -> Provenance:
    run, about, meanings, reads_mutations = origin.run, "", {}, True
    if run.record.method in METHOD_NAMES:
        method = get_method(run.record.method)
        about = f"{method.summary} {method.help}"
        meanings = {name: field.description or "" for name, field in method.parameters.model_fields.items()}
        reads_mutations = "mutations" in (*method.needs, *method.uses)
    others = [item for item in origin.annotations if item not in origin.inputs]
    return Provenance(run, about, meanings, origin.inputs, others, reads_mutations)
