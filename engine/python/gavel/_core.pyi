"""The names and meanings are those of the C++ headers."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final, Literal, TypeAlias, TypedDict, overload, type_check_only

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

_Path: TypeAlias = str | os.PathLike[str]
_Number: TypeAlias = float | str | Fraction | Decimal
_Formula: TypeAlias = Expr | _Number | sympy.Expr
_Format: TypeAlias = Literal["json", "wolfram", "nl", "smtlib"] | None
_Backend: TypeAlias = Literal["auto", "cpu", "gpu", "reference"]
_Verdict: TypeAlias = Literal["feasible", "optimal", "infeasible", "unknown"]
_Callback: TypeAlias = Callable[[NDArray[np.float64]], Any]

@type_check_only
class _CommonOptions(TypedDict, total=False):
    seed: int
    time_limit: float
    max_evaluations: int | None
    target: float | None
    gap: float
    threads: int
    backend: _Backend
    prove: bool
    lemmas: bool
    explain: bool
    certificate: _Path | None
    certificate_limit: int
    starts: Sequence[Mapping[str, float]]
    center: bool
    evolution: bool
    repair: bool
    slsqp: bool
    population: int | None
    islands: int | None
    penalty: float
    penalty_growth: float
    restarts: int
    stop: threading.Event | None

@type_check_only
class _Options(_CommonOptions, total=False):
    checkpoint: _Path | None
    checkpoint_interval: float
    on_progress: Callable[[Progress], object] | None
    history: bool

class Error(Exception): ...
class InputError(Error, ValueError): ...
class BackendError(Error): ...

class Condition:
    def __and__(self, other: Condition, /) -> Condition: ...
    def __or__(self, other: Condition, /) -> Condition: ...

class Expr:
    """A formula. A float means its exact binary value, and text is as in a problem file."""

    def __init__(self, value: _Formula, /) -> None: ...
    def __neg__(self) -> Expr: ...
    def __pos__(self) -> Expr: ...
    def __abs__(self) -> Expr: ...
    def __floor__(self) -> Expr: ...
    def __ceil__(self) -> Expr: ...
    def __add__(self, other: _Formula, /) -> Expr: ...
    def __radd__(self, other: _Formula, /) -> Expr: ...
    def __sub__(self, other: _Formula, /) -> Expr: ...
    def __rsub__(self, other: _Formula, /) -> Expr: ...
    def __mul__(self, other: _Formula, /) -> Expr: ...
    def __rmul__(self, other: _Formula, /) -> Expr: ...
    def __truediv__(self, other: _Formula, /) -> Expr: ...
    def __rtruediv__(self, other: _Formula, /) -> Expr: ...
    def __pow__(self, other: _Formula, /) -> Expr: ...
    def __rpow__(self, other: _Formula, /) -> Expr: ...
    def __mod__(self, other: _Formula, /) -> Expr: ...
    def __rmod__(self, other: _Formula, /) -> Expr: ...
    def __lt__(self, other: _Formula, /) -> Condition: ...
    def __le__(self, other: _Formula, /) -> Condition: ...
    def __gt__(self, other: _Formula, /) -> Condition: ...
    def __ge__(self, other: _Formula, /) -> Condition: ...
    def __eq__(self, other: _Formula, /) -> Condition: ...  # type: ignore[override]
    def __ne__(self, other: _Formula, /) -> Condition: ...  # type: ignore[override]

pi: Final[Expr]

def sin(x: _Formula, /) -> Expr: ...
def cos(x: _Formula, /) -> Expr: ...
def tan(x: _Formula, /) -> Expr: ...
def cot(x: _Formula, /) -> Expr: ...
def sec(x: _Formula, /) -> Expr: ...
def csc(x: _Formula, /) -> Expr: ...
def asin(x: _Formula, /) -> Expr: ...
def acos(x: _Formula, /) -> Expr: ...
def atan(x: _Formula, /) -> Expr: ...
def sinh(x: _Formula, /) -> Expr: ...
def cosh(x: _Formula, /) -> Expr: ...
def tanh(x: _Formula, /) -> Expr: ...
def asinh(x: _Formula, /) -> Expr: ...
def acosh(x: _Formula, /) -> Expr: ...
def atanh(x: _Formula, /) -> Expr: ...
def exp(x: _Formula, /) -> Expr: ...
def log(x: _Formula, /) -> Expr: ...
def log10(x: _Formula, /) -> Expr: ...
def log2(x: _Formula, /) -> Expr: ...
def sqrt(x: _Formula, /) -> Expr: ...
def cbrt(x: _Formula, /) -> Expr: ...
def abs(x: _Formula, /) -> Expr: ...
def sign(x: _Formula, /) -> Expr: ...
def floor(x: _Formula, /) -> Expr: ...
def ceil(x: _Formula, /) -> Expr: ...
def erf(x: _Formula, /) -> Expr: ...
def atan2(y: _Formula, x: _Formula, /) -> Expr: ...
def hypot(a: _Formula, b: _Formula, /) -> Expr: ...
def min(a: _Formula, b: _Formula, /) -> Expr: ...
def max(a: _Formula, b: _Formula, /) -> Expr: ...
def pow(a: _Formula, b: _Formula, /) -> Expr: ...
def mod(a: _Formula, b: _Formula, /) -> Expr: ...
def where(condition: Condition, then: _Formula, otherwise: _Formula, /) -> Expr: ...

class Problem:
    variables: Final[list[str]]
    parameters: Final[list[str]]
    constraints: Final[list[str]]
    notes: Final[list[str]]
    def __init__(self, description: Mapping[str, Any] = ..., /) -> None: ...
    @staticmethod
    def load(path: _Path, format: _Format = None) -> Problem: ...
    @staticmethod
    def parse(text: str, origin: str = "<text>", format: _Format = None) -> Problem: ...
    def set(self, parameter: str, value: _Number) -> None: ...
    def add_variable(
        self, name: str, lower: _Formula = "-inf", upper: _Formula = "inf", *, integer: bool = False
    ) -> Expr: ...
    def add_parameter(self, name: str, value: _Formula) -> Expr: ...
    def minimize(self, objective: _Formula, /) -> None: ...
    def maximize(self, objective: _Formula, /) -> None: ...
    def require(
        self,
        condition: Condition | str | sympy.Basic,
        *,
        name: str = "",
        weight: float = 1.0,
        tolerance: float | str | Decimal | None = None,
    ) -> None: ...
    def load_point(self, path: _Path, /) -> dict[str, float]: ...

class BlackBox:
    """`function` takes a point, and `batch` a row for each. They return (objective, values)."""

    class Variable:
        def __init__(
            self, name: str, lower: float = ..., upper: float = ..., integer: bool = False
        ) -> None: ...

    class Constraint:
        def __init__(self, lower: float = ..., upper: float = ..., name: str = "") -> None: ...

    def __init__(
        self,
        variables: Iterable[Variable | tuple[Any, ...]],
        constraints: Iterable[Constraint | tuple[Any, ...]] = (),
        *,
        goal: Literal["minimize", "maximize", "feasibility"] = "minimize",
        function: _Callback | None = None,
        batch: _Callback | None = None,
        equality_tolerance: float = 1e-8,
    ) -> None: ...

class ParameterTable:
    columns: Final[list[str]]
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None: ...
    @staticmethod
    def load(path: _Path, problem: Problem) -> ParameterTable: ...
    def add_grid(self, parameter: str, first: str, last: str, count: int, /) -> None: ...
    def cell(self, row: int, column: int) -> str: ...
    def __len__(self) -> int: ...

class ConstraintReport:
    name: Final[str]
    excerpt: Final[str]
    value: Final[float | None]
    margin: Final[float | None]
    satisfied: Final[bool | None]

class BackendTimes:
    startup: Final[float]
    transfer: Final[float]
    compute: Final[float]

class VariableRange:
    name: Final[str]
    lower: Final[float]
    upper: Final[float]

class CertificateReport:
    written: Final[bool]
    bytes: Final[int]
    reason: Final[str]

class Progress:
    seconds: Final[float]
    evaluations: Final[int]
    restarts: Final[int]
    has_point: Final[bool]
    objective: Final[float | None]
    violation: Final[float]
    boxes: Final[int]
    excluded: Final[float]
    bound: Final[float | None]

class SweepProgress:
    rows: Final[int]
    feasible: Final[int]
    infeasible: Final[int]
    unknown: Final[int]
    seconds: Final[float]
    seconds_left: Final[float]

class Result:
    verdict: Final[_Verdict]
    rigorous: Final[bool]
    stopped_by: Final[str]
    has_point: Final[bool]
    point: Final[dict[str, float] | None]
    closest: Final[dict[str, float] | None]
    uses_tolerance: Final[bool]
    objective: Final[float | None]
    constraints: Final[list[ConstraintReport]]
    bound: Final[float | None]
    excluded: Final[float]
    open_region: Final[list[VariableRange]]
    conflict: Final[list[int]]
    conflict_needs_objective: Final[bool]
    conflict_is_minimal: Final[bool]
    certificate: Final[CertificateReport | None]
    gpu_fault: Final[str]
    checkpoint_fault: Final[str]
    history: Final[list[Progress]]
    boxes: Final[int]
    evaluations: Final[int]
    restarts: Final[int]
    seconds: Final[float]
    setup_seconds: Final[float]
    times: Final[BackendTimes]
    backend: Final[_Backend]
    device: Final[str]
    seed: Final[int]

class Evaluation:
    solution: Final[bool]
    uses_tolerance: Final[bool]
    point: Final[dict[str, float]]
    objective: Final[float | None]
    constraints: Final[list[ConstraintReport]]
    faults: Final[list[str]]

class Verification:
    holds: Final[bool]
    reason: Final[str]
    verdict: Final[_Verdict]
    point: Final[dict[str, float] | None]
    bound: Final[float | None]
    gap: Final[float | None]
    boxes: Final[int]
    enclosed_boxes: Final[int]
    seconds: Final[float]

class Comparison:
    class Run:
        result: Final[Result]
        disagreement: Final[float]
        within_rounding: Final[bool]

    class Omission:
        backend: Final[_Backend]
        reason: Final[str]

    runs: Final[list[Run]]
    left_out: Final[list[Omission]]
    agree: Final[bool]

class Sweep:
    table: Final[ParameterTable]
    parameters: Final[list[str]]
    is_complete: Final[bool]
    def result(self, row: int, /) -> Result | None: ...
    def __len__(self) -> int: ...
    def to_csv(self) -> str: ...
    def to_pandas(self) -> Any: ...

def solve(problem: Problem | BlackBox, **options: Unpack[_Options]) -> Result: ...
def compare(problem: Problem, **options: Unpack[_Options]) -> Comparison: ...
def sweep(
    problem: Problem,
    table: _Path | ParameterTable | Any = None,
    *,
    grid: Mapping[str, tuple[_Number, _Number, int]] | None = None,
    out: _Path | None = None,
    resume: bool = False,
    on_progress: Callable[[SweepProgress], object] | None = None,
    **options: Unpack[_CommonOptions],
) -> Sweep: ...
def verify(problem: Problem, certificate: _Path, threads: int = 0) -> Verification: ...
def evaluate(problem: Problem, point: Mapping[str, float]) -> Evaluation: ...
def evaluate_batch(
    problem: Problem, points: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def to_json(
    answer: Problem | Result | Evaluation | Verification | Comparison | Sweep, /
) -> str: ...
def to_text(answer: Result | Evaluation | Verification | Comparison, /) -> str: ...
def to_html(problem: Problem, answer: Result | Comparison | Sweep, /) -> str: ...
def to_wolfram(problem: Problem, result: Result, /) -> str: ...
def save_report(path: _Path, page: str, /) -> None: ...
def version() -> str: ...
