"""A study's design, checked against its calls: which samples are one person's, and what each was sequenced for."""

from drivergraph.model.design.check import Design, as_declared, check_design

__all__ = ["Design", "as_declared", "check_design"]
