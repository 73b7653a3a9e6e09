"""A study's design, checked against its calls: which samples are one person's, and what each was sequenced for."""

from drivergraph.model.design.check import Design, check_design

__all__ = ["Design", "check_design"]
