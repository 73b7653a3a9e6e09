"""VEP's tab-separated output, which has a row for each transcript of a variant and names no sample."""

from drivergraph.loaders.tables.cells import as_text, key
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Header, Table
from drivergraph.model.errors import InputError

_OWN_COLUMNS = {"location", "allele", "consequence"}


def refuse_vep_output(grid: Grid, header: Header | None) -> None:
    """It is read only as people join it for a cohort: with a column for each field, and one for the sample."""
    names = next(
        (
            keys
            for row in grid.top
            if {"uploadedvariation", *_OWN_COLUMNS} <= (keys := set(map(key, row.cells)))
        ),
        None,
    )
    if names and ("extra" in names or header is None or "sample" not in header.places):
        raise InputError(
            f"{grid.name} is VEP's tab-separated output. That leaves out the VCF's samples, FILTER tags and reads, so "
            "somatic calls cannot be told from the rest. Run VEP again with --vcf and load the VCF that it writes: "
            "`vep --cache --vcf --everything -i IN -o OUT`."
        )


def vep_columns(header: Header) -> dict[str, int]:
    """The places of the roles that VEP has its own names for."""
    places = {key(name): place for place, name in enumerate(header.names)}
    roles = {"known_variant": "existingvariation"}
    if places.keys() >= _OWN_COLUMNS and "position" not in header.places:
        roles |= {"location": "location", "alt": "allele", "ref": "refallele"}
    return {
        role: places[name] for role, name in roles.items() if name in places and role not in header.places
    }


def read_locations(table: Table) -> None:
    """Chromosome and position from 7:140753336 or 7:55174772-55174786."""
    if "location" in table:
        parts = as_text(table["location"]).str.extract(r"^([^:]+):(\d+)")
        table.rows = table.rows.assign(chromosome=parts[0].array, position=parts[1].array)
