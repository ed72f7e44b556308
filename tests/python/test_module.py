"""The Python module adds no meaning of its own, and loses none."""

import ast
import copy
import json
import math
import os
import signal
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas
import pytest
import sympy

import gavel

ROOT = Path(__file__).parents[2]
ENDLESS = ROOT / "bench/problems/trig8/mixing-near.json"


def on_unit_interval(**more):
    return gavel.Problem({"variables": {"x": [0, 1]}} | more)


@pytest.mark.parametrize(
    ("tenth", "verdict"),
    [
        (0.1, "feasible"),
        (np.float32(0.1), "feasible"),
        (np.nextafter(np.longdouble("0.1"), 0), "infeasible"),
        ("0.1", "infeasible"),
        (Fraction(1, 10), "infeasible"),
        (Decimal("0.1"), "infeasible"),
    ],
)
def test_a_number_means_the_same_by_every_road(tenth, verdict):
    by_dict = on_unit_interval(parameters={"a": tenth}, constraints=["10*a > 1"])
    by_set = on_unit_interval(parameters={"a": 0}, constraints=["10*a > 1"])
    assert gavel.sweep(by_set, {"a": [tenth]}).result(0).verdict == verdict
    by_set.set("a", tenth)
    by_formula = on_unit_interval()
    by_formula.require(gavel.Expr(10) * tenth > 1)
    assert {gavel.solve(each).verdict for each in (by_dict, by_set, by_formula)} == {verdict}


def test_a_dict_takes_arrays_and_infinities():
    variables = {"x[i in 1..2]": (np.int64(1), math.inf)}
    problem = {"variables": variables, "parameters": {"c": np.array([2.0, 3.0])}, "meta": object()}
    result = gavel.solve(gavel.Problem(problem | {"minimize": "c[1]*x[1] + c[2]*x[2]"}))
    assert result.objective == pytest.approx(5)


def test_each_function_agrees_with_sympy():
    x, y = sympy.symbols("x y")
    names = "sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh atanh exp log sqrt erf"
    formulas = [getattr(sympy, name)(x) for name in [*names.split(), "cbrt", "sign", "floor"]]
    formulas += [sympy.acosh(x + 1), abs(y), sympy.ceiling(y), sympy.Mod(y, x), sympy.atan2(y, x)]
    formulas += [sympy.Min(x, y, 0), sympy.Max(x, y), sympy.E * sympy.pi / x**3 + 0.1 - x**y]
    formulas += [sympy.Piecewise((x, (x > 1) | sympy.Eq(x, y)), (y, (x < 1) & (y < 0)), (0, True))]
    for formula in formulas:
        problem = gavel.Problem({"variables": {"x": [0, 1], "y": [-2, 2]}})
        problem.minimize(formula)
        objectives, _ = gavel.evaluate_batch(problem, [[0.3, -1.7]])
        assert objectives[0] == pytest.approx(float(formula.subs({x: 0.3, y: -1.7}))), formula
    with pytest.raises(gavel.InputError, match="gamma"):
        problem.minimize(sympy.gamma(x))


def test_operators_and_numpy_trace_what_they_compute():
    def formulas(v):
        a, b = v
        plain = [2 - a, 2 / b, 2**a, a**2, b % 0.5, 3 % a, -a, +b, abs(b), np.float64(2) * a]
        return [*plain, *np.arcsin(v / 2), np.arctan2(a, b), np.linalg.norm(v), np.log2(a)]

    problem = gavel.Problem()
    for formula in formulas(np.array([problem.add_variable("a"), problem.add_variable("b")])):
        problem.require(0 <= formula)  # noqa: SIM300
    points = np.asfortranarray([[0.3, -1.7], [1.1, 0.2], [0.9, 0.6]])
    objectives, margins = gavel.evaluate_batch(problem, points)
    assert objectives.size == 0
    assert margins == pytest.approx(np.array([formulas(point) for point in points]))


@pytest.mark.parametrize(
    ("misuse", "error", "cause"),
    [
        (lambda p, x: p.require(0 < x < 1), TypeError, "gavel.where"),
        (lambda p, x: math.sin(x), TypeError, "math"),
        (lambda p, x: p.require(True), TypeError, "not a comparison"),
        (lambda p, x: p.minimize(x + math.nan), gavel.InputError, "no real number"),
        (lambda p, x: p.require("x < y"), ValueError, "unknown name 'y'"),
        (lambda p, x: gavel.solve(p, timelimit=1), TypeError, "timelimit"),
        (lambda p, x: gavel.solve(p, seed=-1), TypeError, "seed"),
        (lambda p, x: gavel.solve(p, backend="fast"), gavel.InputError, "reference"),
        (lambda p, x: gavel.solve(p, on_progress=lambda _: 1 / 0), ZeroDivisionError, "zero"),
        (lambda p, x: gavel.evaluate_batch(p, [[1, 2]]), gavel.InputError, "1 values"),
        (lambda p, x: gavel.Problem.load("absent.json"), gavel.InputError, "absent.json"),
        (lambda p, x: gavel.Problem("can.json"), TypeError, "load"),
    ],
)
def test_misuse_raises_with_its_cause(misuse, error, cause):
    with pytest.raises(error, match=cause):
        misuse(on_unit_interval(minimize="sin(9*x)"), gavel.Expr("x"))


def test_a_certificate_and_a_report(tmp_path):
    problem = on_unit_interval()
    wider = copy.copy(problem)
    problem.require(gavel.sin("x") > "0.9")
    result = gavel.solve(problem, certificate=tmp_path / "proof")
    assert (result.verdict, result.point, result.conflict) == ("infeasible", None, [0])
    assert gavel.verify(problem, tmp_path / "proof").holds
    assert not gavel.verify(wider, tmp_path / "proof").holds
    assert json.loads(gavel.to_json(result))["verdict"] == "infeasible"
    assert "infeasible" in gavel.to_html(problem, result)
    assert gavel.compare(problem).agree


def test_a_start_is_tried_first():
    problem = on_unit_interval(constraints=["floor(1e9 * x) == 123456789"])
    assert gavel.solve(problem, starts=[{"x": 0.1234567895}]).point == {"x": 0.1234567895}


def test_a_frame_comes_back_as_it_went_in():
    table = pandas.DataFrame(
        {"label": ["=A1", "NA", "θ,\n"], "a": [0.1, 1e-7, 2.0], "n": [1, 2, 3]}
    )
    results = gavel.sweep(on_unit_interval(parameters={"a": 0}, constraints=["x > a"]), table)
    frame = results.to_pandas()
    assert frame[list(table)].to_dict() == table.to_dict()
    assert list(frame["verdict"]) == ["feasible", "feasible", "infeasible"]
    assert frame["x"][0] == results.result(0).point["x"]
    with pytest.raises(IndexError):
        results.result(3)


def test_columns_are_read_by_value_and_labels_stay():
    problem = on_unit_interval(parameters={"a": 0}, constraints=["x > a"])
    table = {sympy.Symbol("a"): {0: 5.0, 1: 0.1}, "label": ["007", "1e3"]}
    results = gavel.sweep(problem, table)
    assert Fraction(results.table.cell(1, 0)) == Fraction(0.1)
    assert list(results.to_pandas()["a"]) == [5, 0.1]
    assert list(results.to_pandas()["label"]) == ["007", "1e3"]
    with pytest.raises(TypeError, match="sequence"):
        gavel.sweep(problem, {"a": "12"})


def test_another_thread_can_stop_a_run():
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    assert gavel.solve(gavel.Problem.load(ENDLESS), stop=stop).stopped_by == "interrupted"


def test_ctrl_c_raises():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    problem, seen = gavel.Problem.load(ENDLESS), []

    def press_once(progress):
        seen.append(progress.excluded)
        if len(seen) == 1:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        gavel.solve(problem, on_progress=press_once)
    assert seen[-1] < 0.9


def test_the_stubs_name_what_the_module_has():
    def names(nodes):
        found = (
            getattr(n, "name", None) or getattr(getattr(n, "target", n), "id", "_") for n in nodes
        )
        return {name for name in found if not name.startswith("_")}

    stubs = ast.parse(Path(gavel.__file__).with_name("_core.pyi").read_text()).body
    assert names(stubs) == {name for name in vars(gavel._core) if not name.startswith("_")}
    for node in stubs:
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and node.name != "Expr":
            members = vars(getattr(gavel, node.name))
            assert names(node.body) == {name for name in members if not name.startswith("_")}
