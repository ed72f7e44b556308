"""SciPy's differential evolution, vectorized. The problem is compiled; SciPy's loop is Python."""

import ctypes
from collections.abc import Callable
from typing import Any

from peers.native import Native


def scipy_de(native: Native) -> Callable[[int], None]:
    import numpy as np  # Optional, as SciPy is.
    from scipy.optimize import NonlinearConstraint, differential_evolution

    inequalities = len(native.model.inequalities)

    def evaluate(columns: Any) -> Any:
        points = np.ascontiguousarray(columns.T).reshape(-1, len(native.bounds))
        outputs = np.empty((len(points), inequalities + 1))
        pointers = (ctypes.c_void_p(array.ctypes.data) for array in (points, outputs))
        native.library.evaluate_batch(len(points), *pointers)
        return outputs.T if columns.ndim > 1 else outputs[0]

    def search(seed: int) -> None:
        random = np.random.default_rng(seed)
        constraint = NonlinearConstraint(lambda x: evaluate(x)[1:], -np.inf, 0)
        while not native.library.run_is_over():
            differential_evolution(
                lambda x: evaluate(x)[0],
                native.bounds,
                constraints=[constraint] if inequalities else [],
                vectorized=True,
                updating="deferred",
                seed=random,
                recombination=0.9,
                tol=1e-9,
                polish=False,
                callback=lambda _, convergence: bool(native.library.run_is_over()),
            )

    return search
