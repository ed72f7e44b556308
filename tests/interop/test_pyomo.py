"""Pyomo calls the program as it calls any AMPL solver."""

import math
from pathlib import Path

import pyomo.environ as pyo
import pytest

GAVEL = Path(__file__).parents[2] / "build" / "gavel"
Ending = pyo.TerminationCondition


def solve(model, **options):
    results = pyo.SolverFactory("asl:gavel", executable=GAVEL).solve(
        model, options=options, load_solutions=False
    )
    if results.solver.termination_condition != Ending.infeasible:
        model.solutions.load_from(results)
    return results.solver.termination_condition


@pytest.fixture
def model():
    """It has a variable of each kind that the format orders apart."""
    m = pyo.ConcreteModel()
    m.both = pyo.Var(bounds=(0, 10), initialize=0.5)
    m.whole_in_both = pyo.Var(within=pyo.Integers, bounds=(-5, 5))
    m.whole_in_row = pyo.Var(within=pyo.Integers, bounds=(0, 9))
    m.whole_in_cost = pyo.Var(within=pyo.Integers, bounds=(0, 9))
    m.in_cost = pyo.Var(bounds=(-1, 1))
    m.linear = pyo.Var(within=pyo.NonNegativeReals)
    m.switch = pyo.Var(within=pyo.Binary)
    m.wave = pyo.Expression(expr=pyo.sin(m.both) - m.both / 100)
    m.squares = pyo.Constraint(expr=m.whole_in_row**2 + m.whole_in_both**2 <= 14.5)
    m.height = pyo.Constraint(expr=(-2, m.wave, 2))
    m.supply = pyo.Constraint(expr=m.linear <= 2.5 * m.switch)
    misses = (m.whole_in_both - 1.4) ** 2 + (m.whole_in_cost - 2.6) ** 2 + (m.in_cost - 0.25) ** 2
    m.gain = pyo.Objective(
        expr=m.wave + m.whole_in_row + m.linear - m.switch - misses, sense=pyo.maximize
    )
    return m


def test_an_optimum_reaches_the_model(model):
    assert solve(model, time_limit=60, seed=3) == Ending.optimal
    whole = [model.whole_in_both, model.whole_in_row, model.whole_in_cost, model.switch]
    assert [variable.value for variable in whole] == [1, 3, 3, 1]
    assert model.both.value == pytest.approx(math.acos(0.01), abs=1e-2)
    assert model.in_cost.value == pytest.approx(0.25, abs=1e-2)
    assert model.linear.value == pytest.approx(2.5)


def test_a_point_without_a_proof_is_not_called_optimal(model):
    assert solve(model, no_proof=1) == Ending.maxIterations
    assert model.whole_in_row.value == 3


def test_an_infeasible_model_is_called_so(model):
    model.too_high = pyo.Constraint(expr=model.wave >= 0.995)
    assert solve(model) == Ending.infeasible
