"""The record that describes a method. Its help, validation and provenance all follow from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import pydantic

from drivergraph.analytics.ranks import mark_mutated
from drivergraph.model.errors import InputError, MissingInputError, UsageError, unknown_name
from drivergraph.model.inputs import Inputs, Need
from drivergraph.model.ranking import Ranking

_SPOKEN: dict[Need, str] = {
    "mutations": "mutations",
    "copy_changes": "copy number",
    "fusions": "fusions",
    "expression": "tumour expression",
    "normal": "expression of normal samples",
    "network": "a network",
    "covariates": "gene covariates",
    "positions": "gene positions",
    "known": "known drivers to learn from",
    "pathways": "pathways",
    "personal_edges": "personal edges",
    "atlas": "an atlas",
}
# For a method that uses them, either is enough without mutations.
_OTHER_ALTERATIONS: frozenset[Need] = frozenset({"copy_changes", "fusions"})


class Parameters(pydantic.BaseModel):
    """A method's settings: each field has a default and a description."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Settings = TypeVar("Settings", bound=Parameters)


@dataclass(frozen=True)
class Method(Generic[Settings]):
    """`function` takes the inputs, the settings and a seed.

    It is never called without what it `needs`, and is also given what it `uses` where that exists.
    `preload` loads what the settings alone call for, so that a thread can do it while the inputs are fetched.
    """

    name: str
    summary: str
    help: str
    needs: tuple[Need, ...]
    uses: tuple[Need, ...]
    parameters: type[Settings]
    function: Callable[[Inputs, Settings, int], Ranking]
    revision: int = 1  # raised when a change gives other results, so that repeating an old run says so
    preload: Callable[[Settings], None] = lambda settings: None

    def settings(self, values: Mapping[str, Any]) -> Settings:
        """Check `values`, which may be text as typed, and fill in the defaults."""
        for key in values.keys() - self.parameters.model_fields.keys():
            raise unknown_name(f"{self.name} parameter", key, self.parameters.model_fields)
        try:
            return self.parameters.model_validate(dict(values))
        except pydantic.ValidationError as error:
            faults = "; ".join(
                f"{fault['loc'][0]}={fault['input']}: {fault['msg']}" if fault["loc"] else fault["msg"]
                for fault in error.errors()
            )
            raise UsageError(f"{faults}. `methods` lists the settings of {self.name}.") from None

    def run(self, inputs: Inputs, *, seed: int = 0, **values: Any) -> Ranking:
        """Rank the genes of data in memory.

        Args:
            inputs: The cohort and reference data, such as `read_inputs` gives.
            seed: The same seed gives the same result.
            values: The method's settings, by name.

        Returns:
            The ranking: `calls` has each patient's genes, and `genes` the cohort's.

        Example:
            >>> get_method("propagation").run(inputs, alpha=0.7).calls
        """
        settings = self.settings(values)
        for need in self.needs:
            stand_ins = _OTHER_ALTERATIONS.intersection(self.uses) if need == "mutations" else ()
            if not any(map(inputs.has, (need, *stand_ins))):
                raise lacking(self.name, need)
        ranking = self.function(inputs, settings, seed)
        if "mutations" in self.needs:
            unsaid = [note for note in inputs.design.notes if note not in ranking.notes]
            ranking = replace(ranking, notes=[*unsaid, *ranking.notes])
        return replace(ranking, calls=mark_mutated(ranking.calls, inputs.profiles))


def lacking(method: str, need: Need) -> InputError:
    return MissingInputError(f"{method} needs {_SPOKEN[need]}", need)


Present = TypeVar("Present")


def required(value: Present | None, method: str, need: Need) -> Present:
    """Return an input that must be there, or say how to supply it."""
    if value is None:
        raise lacking(method, need)
    return value
