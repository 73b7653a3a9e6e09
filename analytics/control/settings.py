"""The settings of the control family. PNC and WMDS.netP fix some of them and offer the rest."""

from typing import Annotated, Literal

from pydantic import Field

from drivergraph.analytics.lpdriver.pipeline import (
    LeaveOneOutSettings,
    ListSettings,
    NetworkSettings,
    RankingSettings,
)
from drivergraph.analytics.method import Parameters

NormalCount = Annotated[int, Field(ge=0, description="Normals, drawn by the seed, behind an SSN; 0 for all.")]


class _BuilderSettings(LeaveOneOutSettings):
    builder: Literal["leave-one-out", "ssn", "paired-ssn", "lioness"] = Field(
        "leave-one-out", description="How each patient's network is made."
    )
    normals: NormalCount = 0
    selector: Literal["matching", "ncua", "mds", "mms", "wmds"] = Field(
        "matching", description="How genes are chosen from it."
    )


class _WeightSettings(Parameters):
    gamma: float = Field(
        0.01, ge=0, le=2, description="In a weighted MDS, a gene costs its evidence ^ -gamma."
    )


class _SolverSettings(Parameters):
    exact_genes: int = Field(
        200, ge=0, description="Solve exactly if the reductions leave at most this many genes; else greedily."
    )
    time_limit: float = Field(
        10.0,
        gt=0,
        description="Seconds per patient for an exact solve. A run that meets it is not repeatable.",
    )


class ControlSettings(RankingSettings, _SolverSettings, _WeightSettings, _BuilderSettings):
    pass


class PNCSettings(ListSettings, _SolverSettings, NetworkSettings):
    pass


class _FortyNormals(NetworkSettings):
    normals: NormalCount = 40


class WMDSSettings(ListSettings, _SolverSettings, _WeightSettings, _FortyNormals):
    pass
