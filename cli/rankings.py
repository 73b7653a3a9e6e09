"""Tables of calls and of genes, fitted to the terminal. A pipe or a file gets every column."""

import shutil
import sys
import textwrap
from collections.abc import Callable

from drivergraph.cli.options import OutputFormat
from drivergraph.cli.output import note, say, show
from drivergraph.model.calls_table import for_reading
from drivergraph.model.rows import Rows

# While the table is too wide the DETAILS go, then the rest is set closer, and then the MINOR columns go.
_DETAILS = ("known_source", "known_reason")
_MINOR = ("known_in", "hotspot", "consequence", "q_value", "mutated_rank", "mutated", "score")
_MINOR_OF_GENES = ("assayed_carriers", "assayed", "alteration")
_LONGEST_CHANGE = 16


def show_calls(calls: Rows, form: OutputFormat | None, *, evidence: bool) -> None:
    _show(calls, form, None if evidence else _fitted_calls)


def show_genes(genes: Rows, form: OutputFormat | None, *, evidence: bool) -> None:
    _show(genes, form, None if evidence else _fitted_genes)


def _show(
    table: Rows, form: OutputFormat | None, fit: Callable[[Rows, int], tuple[str, list[str]]] | None
) -> None:
    """`fit` gives the text for a width, and the columns that had to go. It never cuts a value short."""
    if fit is None or form not in (None, "table") or not sys.stdout.isatty():
        show(table, form)
        return
    text, left_out = fit(table, shutil.get_terminal_size().columns)
    say(text)
    if left_out:
        note(f"No room for {', '.join(left_out)}. To see them, add --format tsv.")


def _fitted_genes(genes: Rows, width: int) -> tuple[str, list[str]]:
    minor = _beyond(genes, width, _MINOR_OF_GENES)
    return genes.without(minor).text(), minor[::-1]


def _fitted_calls(calls: Rows, width: int) -> tuple[str, list[str]]:
    calls = for_reading(calls)
    details = _beyond(calls, width, _DETAILS)
    calls = calls.without(details)
    if sum(_widths(calls).values()) <= width:
        return calls.text(), details
    calls = _with_short_changes(calls)
    minor = _beyond(calls.without(["patient"]), width, _MINOR)
    return _by_patient(calls.without(minor)), [*minor[::-1], *details[::-1]]


def _widths(table: Rows) -> dict[str, int]:
    """With the gap before each column but the first."""
    rules = table.text().split("\n", 2)[1].split()
    return {
        name: len(rule) + 2 * bool(at)
        for at, (name, rule) in enumerate(zip(table.columns, rules, strict=True))
    }


def _beyond(table: Rows, width: int, columns: tuple[str, ...]) -> list[str]:
    """As many of `columns` as must go, for the table to fit."""
    widths, gone = _widths(table), []
    for name in columns:
        if name in widths and sum(widths.values()) > width:
            gone.append(name)
            del widths[name]
    return gone


def _with_short_changes(calls: Rows) -> Rows:
    """One column, `change`, for all of a gene's alterations. A long one runs on into rows of its own."""
    rows = []
    names = [name for name in calls.columns if name not in ("protein_change", "other_changes", "alteration")]
    names.insert(names.index("gene") + 1, "change")
    for values in calls.rows:
        call = dict(zip(calls.columns, values, strict=True))
        changes = ",".join(filter(None, [call.get("protein_change"), call.get("other_changes")]))
        kinds = call.get("alteration") or ("mutation" if changes or call.get("mutated") else "")
        words = kinds.replace("mutation", changes or "mutation").replace(",", ", ")
        first, *more = textwrap.wrap(
            words, _LONGEST_CHANGE, break_long_words=False, break_on_hyphens=False
        ) or [""]
        rows += [call | {"change": first}, *({"patient": call["patient"], "change": line} for line in more)]
    return Rows(names, [[row.get(name) for name in names] for row in rows])


def _by_patient(calls: Rows) -> str:
    """Each patient's id on a line of its own, over that patient's rows."""
    header, rule, *rows = calls.without(["patient"]).text().split("\n")
    lines, previous = [header, rule], None
    for patient, row in zip(calls.column("patient"), rows, strict=True):
        lines += [row] if patient == previous else [patient, row]
        previous = patient
    return "\n".join(lines)
