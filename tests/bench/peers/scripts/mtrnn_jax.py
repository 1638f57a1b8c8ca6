"""The default MTRNN in JAX, trained by Adam in one compiled loop, on sequences of one length. The
answer is the closed-loop error, in % of each channel's range."""

import csv
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

import task  # isort: skip

N_FAST, N_SLOW, SPAN = 60, 20, 1.6
TRIED_ITERATIONS = [round(500 * 2 ** (i / 2)) for i in range(7)]

with open(task.path, encoding="utf-8", newline="") as file:
    rows = list(csv.reader(file))[1:]
values = np.array([row[1:] for row in rows], np.float32)
scaled = ((values - values.min(axis=0)) / np.ptp(values, axis=0) - 0.5) * SPAN
n_sequences, n_io = len({row[0] for row in rows}), values.shape[1]
data = scaled.reshape(n_sequences, -1, n_io).swapaxes(0, 1)

rates = 1 / np.repeat(np.float32([2, 5, 70]), [n_io, N_FAST, N_SLOW])
mask = np.ones((len(rates), len(rates)), np.float32)
mask[:n_io, -N_SLOW:] = mask[-N_SLOW:, :n_io] = 0
random = np.random.default_rng(1)
first_model = (
    np.float32(random.uniform(-1, 1, mask.shape) / len(rates) ** 0.5),
    np.zeros_like(rates),
    np.float32(random.uniform(-1, 1, (n_sequences, N_SLOW))),
)


def mean_square_error(model: Any, feedback: float) -> jax.Array:
    weights, bias, slow = model[0] * mask, model[1], model[2]

    def step(potential: jax.Array, row: jax.Array) -> tuple[jax.Array, jax.Array]:
        activity = jnp.tanh(potential)
        fed = (1 - feedback) * row + feedback * activity[:, :n_io]
        potential += rates * (jnp.hstack([fed, activity[:, n_io:]]) @ weights + bias - potential)
        return potential, jnp.tanh(potential[:, :n_io])

    start = jnp.hstack([np.arctanh(data[0]), jnp.zeros((n_sequences, N_FAST)), slow])
    unroll = 1 if jax.default_backend() == "cpu" else 4
    return jnp.mean((jax.lax.scan(step, start, data[:-1], unroll=unroll)[1] - data[1:]) ** 2)


@jax.jit
def train(n_iterations: int) -> tuple[Any, jax.Array]:
    def schedule(done: jax.Array) -> jax.Array:
        return 0.01 * (0.505 + 0.495 * jnp.cos(jnp.pi * done / n_iterations))

    adam = optax.chain(optax.clip_by_global_norm(0.1), optax.adam(schedule))

    def iterate(_: int, state: Any) -> Any:
        change, moments = adam.update(jax.grad(mean_square_error)(state[0], 0.9), state[1])
        return optax.apply_updates(state[0], change), moments

    model, _ = jax.lax.fori_loop(0, n_iterations, iterate, (first_model, adam.init(first_model)))
    return model, 100 * mean_square_error(model, 1.0) ** 0.5 / SPAN


if task.n_iterations:
    model, error = train(task.n_iterations)
    np.savez("network", *model)
    task.report(float(error))
else:
    n_needed = next((n for n in TRIED_ITERATIONS if train(n)[1] <= task.goal), TRIED_ITERATIONS[-1])
    task.report(task.goal, needed_iterations=n_needed)
