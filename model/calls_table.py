"""A table of calls as a person reads it."""

from drivergraph.model.rows import Rows


def for_reading(calls: Rows) -> Rows:
    """Without the columns that say nothing of these rows, and with no more digits than mean something."""
    if not calls.rows:
        return calls
    values = {name: calls.column(name) for name in calls.columns}
    if "probability" in values:
        values["probability"] = [each and round(each, 3) for each in values["probability"]]
    usual = {"mutated": True, "alteration": "mutation"}
    kept = {
        name: column
        for name, column in values.items()
        if any(each is not None for each in column)
        and any(each != usual.get(name) for each in column)
        and not (name == "mutated_rank" and column == values["rank"])
    }
    return Rows(list(kept), list(zip(*kept.values(), strict=True)))
