"""DriverGraph's methods that make reports, figures and exports."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pandas as pd

from drivergraph.analytics.integrated.saved import FittedModel
from drivergraph.arguments import CheckedMethods
from drivergraph.loaders.reference.knowledge import Sources
from drivergraph.loaders.tables.files import Source
from drivergraph.workflows.core.names import Names
from drivergraph.workflows.reporting import export, networks, plot, report
from drivergraph.workflows.reporting.export import TableName
from drivergraph.workflows.reporting.plot import PlotKind

if TYPE_CHECKING:
    import networkx as nx

    from drivergraph.reports.figures import Plot


class ReportingMethods(CheckedMethods):
    """Reports, figures and exports"""

    def report(
        self,
        cohort: str | None,
        out: str | Path,
        *,
        run: str | None = None,
        patient: str | None = None,
        track: Names = None,
        truth: Names = None,
        pathways: str | None = None,
        mutations: Source | None = None,
        expression: Source | None = None,
        copy_number: Source | None = None,
        fusions: Source | None = None,
        samples: Source | None = None,
        panels: str | Path | Sequence[str | Path] | None = None,
        columns: Mapping[str, str] | None = None,
        keep_filters: str | Sequence[str] | None = None,
        cancer: str | None = None,
        disease: str | None = None,
        atlas: str | Path | None = None,
        model: str | Path | FittedModel | None = None,
        gene_tables: Sources = None,
        gene_sets: Sources = None,
        hotspots: Sources = None,
        variants: Sources = None,
        drugs: Sources = None,
    ) -> Path:
        """Write an HTML report on a cohort, on one of its patients or on a new tumour.

        Args:
            cohort: A loaded cohort, or None for a new tumour that the atlas is to judge.
            out: The file to write, ending in .html.
            run: The run to report. Default: the latest computed one.
            patient: Report on this patient.
            track: Clinical columns to draw under the oncoplot.
            truth: Gene sets to evaluate the run against.
            pathways: The collection to test for enrichment. Default: every loaded one.
            mutations, expression, copy_number, fusions, samples, panels, columns, keep_filters: Report on this
                new tumour, as `score` ranks it.
            cancer, atlas, model, gene_tables, gene_sets, hotspots, variants, drugs: As in `score`.
            disease: For one patient or tumour: drug evidence in this disease comes first.

        Returns:
            The path of the report. It holds patient data.

        Example:
            >>> graph.report("demo", "patient.html", patient="SIM-P0001")
        """
        return self._call(report.report, locals())

    def plot(
        self,
        kind: PlotKind,
        cohort: str,
        out: str | Path | None = None,
        *,
        run: str | None = None,
        top: int | None = None,
        gene: Names = None,
        track: Names = None,
        sort_by: str | None = None,
        alteration: Names = None,
        confident: bool = False,
        patient: str | None = None,
        pathways: str | None = None,
        truth: Names = None,
    ) -> "Plot":
        """Draw one figure of the reports.

        Args:
            kind: The figure. Those named drivers and network are of one patient, the rest of the cohort.
            cohort: A loaded cohort.
            out: Also save it in this .svg, .pdf or .png file, with its data beside it.
            run: The run to draw. Default: the latest computed one.
            top: How many of the run's best genes, or of its peaks of each kind.
            gene: Draw these genes instead, in an oncoplot or a lollipop plot.
            track: Clinical columns to draw under the oncoplot.
            sort_by: A clinical column to order the oncoplot's patients by.
            alteration, confident: What makes a carrier in genes and oncoplot, as in `cooccurrence`.
            patient: The patient of drivers and network.
            pathways: The collection that pathways tests. Default: the only one.
            truth: The known drivers that evaluation judges by.

        Returns:
            A plot that a notebook shows, with matplotlib's `figure`, its `data` and a method `save`.

        Example:
            >>> graph.plot("oncoplot", "demo", track=["subtype"]).save("oncoplot.svg")
        """
        return self._call(plot.plot, locals())

    def table(
        self,
        what: TableName,
        cohort: str,
        *,
        run: str | None = None,
        patient: str | None = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """Give a stored table whole, with every column.

        Args:
            what: A run's calls per patient (drivers), its cohort ranking (genes) or its personal edges
                (edges); or the cohort's own data.
            cohort: A loaded cohort.
            run: The run to read. Default: the latest computed one.
            patient: Only this patient.
            top: Only down to this rank.

        Returns:
            The table that `export` writes.

        Example:
            >>> graph.table("mutations", "demo", patient="SIM-P0001")
        """
        return self._call(export.table, locals())

    def export(
        self,
        what: Literal[TableName, "network", "model"],
        cohort: str,
        out: str | Path,
        *,
        run: str | None = None,
        patient: str | None = None,
        gene: str | None = None,
        top: int | None = None,
        network: str | None = None,
    ) -> Path:
        """Write a table as TSV or Parquet, a network as GraphML, or a run's model for `score`.

        Args:
            what, cohort, run, patient, top: As in `table`. The network is the patient's, or else that of
                the cohort's top genes.
            out: The file to write, ending in .tsv or .parquet; for a network, in .graphml; for a model,
                in .model.
            gene, network: As in `patient_network`.

        Returns:
            The path of the file.

        Example:
            >>> graph.export("drivers", "demo", "drivers.tsv", top=10)
        """
        return self._call(export.export, locals())

    def patient_network(
        self,
        cohort: str,
        patient: str,
        *,
        run: str | None = None,
        gene: str | None = None,
        network: str | None = None,
    ) -> "nx.Graph":
        """Give a patient's personal edges if the run has any, or else the reference edges among their genes.

        Args:
            cohort: A loaded cohort.
            patient: A patient's id, or a sample's.
            run: The run to read. Default: the latest computed one.
            gene: Keep only this gene and its neighbours.
            network: Take the edges from this reference network.

        Returns:
            A networkx graph. Its nodes carry the run's evidence, and its edges a `kind`.

        Example:
            >>> graph.patient_network("demo", "SIM-P0001").degree
        """
        return self._call(networks.patient_network, locals())

    def cohort_network(
        self, cohort: str, *, run: str | None = None, top: int = 50, network: str | None = None
    ) -> "nx.Graph":
        """Give the cohort's top genes and the reference edges among them.

        Args:
            cohort: A loaded cohort.
            run: The run to read. Default: the latest computed one.
            top: How many genes.
            network: The network to take the edges from. Default: the run's.

        Returns:
            A networkx graph whose nodes carry the run's evidence.

        Example:
            >>> graph.cohort_network("demo", top=20).edges
        """
        return self._call(networks.cohort_network, locals())
