"""A large write as many transactions, several at a time. Free of pandas."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from drivergraph.cypher.database import LANES
from drivergraph.model.progress import counted

PATIENTS_PER_BATCH = 200
EACH_PATIENT = "UNWIND $patients AS patient MATCH (p) WHERE elementId(p) = patient WITH p"

Result = TypeVar("Result")
Each = TypeVar("Each")


def in_batches(
    write: Callable[[slice], Result], rows: int, size: int, what: str, lanes: int = LANES
) -> list[Result]:
    """Call `write` for each `size` of the rows, and return the results in order."""
    batches = [slice(start, start + size) for start in range(0, rows, size)]
    with ThreadPoolExecutor(lanes) as senders:
        return list(counted(senders.map(write, batches), what, len(batches)))


def by_patients(
    write: Callable[[Sequence[Each]], object], patients: Sequence[Each], lanes: int = LANES
) -> None:
    in_batches(lambda batch: write(patients[batch]), len(patients), PATIENTS_PER_BATCH, "patients", lanes)
