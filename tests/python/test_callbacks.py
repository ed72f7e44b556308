"""Black boxes, and the SciPy adapter over them."""

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, OptimizeResult

import gavel
from gavel.scipy import minimize


def distance(x, to):
    return (x[0] - to) ** 2 + (x[1] - to) ** 2


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    "constraints",
    [
        NonlinearConstraint(lambda x: [x[0] + x[1], x[0]], -np.inf, [2, 5]),
        [LinearConstraint([[1, 1]], 2, 2), Bounds(-1, 4)],
        {"type": "ineq", "fun": lambda x, most: most - x[0] - x[1], "args": (2,)},
    ],
)
def test_each_kind_of_constraint(constraints, vectorized):
    bounds = [(0, None), (-5, 5)]
    found = minimize(
        distance, bounds, (3,), constraints=constraints, vectorized=vectorized, restarts=1
    )
    assert isinstance(found, OptimizeResult)
    assert (found.success, found.maxcv, found.result.rigorous) == (True, 0, False)
    assert found.x == pytest.approx([1, 1], abs=1e-5)
    assert found.fun == distance(found.x, 3)


def test_integers_and_a_start():
    options = {"integrality": [True, False], "vectorized": True}
    assert minimize(distance, Bounds([0, 0], 9), (2.4,), **options).x == pytest.approx([2, 2.4])
    needle = minimize(lambda x: float(x[0] != 0.123), [(0, 1)], x0=[0.123], max_evaluations=500)
    assert needle.fun == 0


def test_a_miss_is_no_success():
    never = NonlinearConstraint(lambda x: x[0], 2, 3)
    found = minimize(lambda x: x[0], [(0, 1)], constraints=never, max_evaluations=2000)
    assert (found.success, found.result.verdict, found.x, found.maxcv) == (False, "unknown", 1, 1)


def test_a_complex_value_is_undefined():
    root = {"type": "ineq", "fun": lambda x: float(x[0]) ** 0.5}
    assert 0 <= minimize(lambda x: x[0], [(-1, 1)], constraints=root, restarts=1).x[0] < 1e-6


def test_an_exception_comes_out_as_it_is():
    fault = LookupError("mine")

    def fail(_):
        raise fault

    with pytest.raises(LookupError) as caught:
        gavel.solve(gavel.BlackBox([("x", 0, 1)], function=fail))
    assert caught.value is fault


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        (lambda p: p[:, 0], "objective, values"),
        (lambda p: (p[:, 0], p.T), "shape"),
        (lambda p: (0.0, p), "shape"),
        (lambda p: (None, p), "objective"),
    ],
)
def test_a_wrong_answer_is_named(batch, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        gavel.solve(gavel.BlackBox([("x", 0, 1), ("y", 0, 1)], [(0, 1), (0, 1)], batch=batch))
