"""Simulated cohorts with planted drivers, for the demo, tests and benchmarks."""

from drivergraph.analytics.simulator.simulation import Simulation, simulate

__all__ = ["Simulation", "simulate"]
