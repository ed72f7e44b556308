"""Evaluations a second of a like GA in float64, under jax.jit and in PyTorch.

Usage: gpu_peers.py jax|torch FILE [INDIVIDUALS]. It takes a card if the library sees one.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arrays import array_function
from peers.model import Model

ISLAND = 64
GENERATIONS_AT_ONCE = 16
SECONDS = 2

Step = Callable[..., tuple[Any, Any]]


def generation_of(model: Model, xp: Any, array: Any, gather: Any, whole: Any) -> Step:
    """Tournament, difference, crossover and survival. Genes are (variable, island, member)."""
    rows = array_function(model, [model.goal, *(node for node, _ in model.inequalities)], xp)
    low, high = (array(ends)[:, None, None] for ends in (model.low, model.high))

    def step(genes: Any, fitness: Any, uniform: Any) -> tuple[Any, Any]:
        a, b, plus, minus = (whole(uniform[k] * ISLAND) for k in range(4))
        mate = xp.where(gather(fitness, a) <= gather(fitness, b), a, b)
        mates, more, less = (gather(genes, who[None]) for who in (mate, plus, minus))
        moved = genes + (0.1 + 0.9 * uniform[4]) * (mates - genes + more - less)
        children = xp.clip(xp.where(uniform[6:] < uniform[5], moved, genes), low, high)
        cost, *excesses = rows(children)
        score = cost + 4 * sum(xp.clip(excess, 0, None) for excess in excesses)
        wins = score <= fitness
        return xp.where(wins, children, genes), xp.where(wins, score, fitness)

    return step


def with_jax(model: Model, shape: tuple[int, int, int]) -> tuple[Callable[[], float], str]:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    step = generation_of(
        model,
        jnp,
        jnp.array,
        lambda values, who: jnp.take_along_axis(values, who, -1),
        lambda values: values.astype(jnp.int32),
    )

    def one(_: int, state: Any) -> Any:
        key, own = jax.random.split(state[0])
        return key, *step(*state[1:], jax.random.uniform(own, (6 + shape[0], *shape[1:])))

    epoch = jax.jit(lambda state: jax.lax.fori_loop(0, GENERATIONS_AT_ONCE, one, state))
    key = jax.random.PRNGKey(1)
    state = key, jax.random.uniform(key, shape), jnp.full(shape[1:], jnp.inf, jnp.float64)

    def run() -> float:
        nonlocal state
        state = epoch(state)
        return float(state[2].min())

    return run, jax.devices()[0].device_kind


def with_torch(model: Model, shape: tuple[int, int, int]) -> tuple[Callable[[], float], str]:
    """As EvoX runs a workflow's step: under torch.compile."""
    import torch

    torch.set_default_dtype(torch.float64)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    step = generation_of(
        model,
        torch,
        torch.tensor,
        lambda values, who: torch.gather(values, -1, who.expand_as(values)),
        lambda values: values.long(),
    )
    one = torch.compile(lambda *state: step(*state, torch.rand(6 + shape[0], *shape[1:])))
    state = torch.rand(shape), torch.full(shape[1:], torch.inf)

    def run() -> float:
        nonlocal state
        for _ in range(GENERATIONS_AT_ONCE):
            state = one(*state)
        return float(state[1].min())

    return run, str(state[0].device)


def main(library: str, path: str, individuals: str = "65536") -> None:
    model = Model(Path(path))
    shape = (len(model.names), int(individuals) // ISLAND, ISLAND)
    start = time.perf_counter()
    run, device = {"jax": with_jax, "torch": with_torch}[library](model, shape)
    first, compiling = run(), time.perf_counter() - start
    epochs, last, start = 0, first, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        epochs, last = epochs + 1, run()
    rate = epochs * GENERATIONS_AT_ONCE * shape[1] * ISLAND / seconds
    print(
        json.dumps({library: rate, "device": device, "compiling": compiling, "best": [first, last]})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
