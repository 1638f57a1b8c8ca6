"""The MTRNN workloads' problem, and JAX's compiled scan over it, for either device."""

import jax
import jax.numpy as jnp
import numpy as np
import optax

from . import Work

# Input/output, fast and slow units; sequences; steps.
M0 = (2, 60, 20, 7, 100)
M1 = (16, 80, 32, 16, 200)
M2 = (64, 768, 192, 32, 200)
M3 = (256, 3072, 768, 64, 200)


def make_problem(sizes, toy):
    """Return the weights, their mask, each unit's 1 / time constant, and step x sequence x io."""
    n_io, n_fast, n_slow, n_sequences, n_steps = (2, 6, 4, 3, 10) if toy else sizes
    n_units = n_io + n_fast + n_slow
    random = np.random.default_rng(1)
    weights = random.normal(scale=n_units**-0.5, size=(n_units, n_units))
    mask = np.ones_like(weights)
    mask[:n_io, -n_slow:] = mask[-n_slow:, :n_io] = 0
    rates = 1 / np.repeat([2, 5, 70], [n_io, n_fast, n_slow])
    frames = random.random((n_steps + 1, n_sequences, n_io))
    return [array.astype(np.float32) for array in (weights, mask, rates, frames)]


def jax_scan(sizes, toy, activate=jax.nn.sigmoid, feedback=0, unroll=8, n_iterations=1):
    weights, mask, rates, frames = make_problem(sizes, toy)
    _, n_sequences, n_io = frames.shape
    adam = optax.adam(1e-3)

    def loss(model, mask, frames):
        connections, bias = model[0] * mask, model[1]

        def step(potential, frame):
            if feedback:
                frame = (1 - feedback) * frame + feedback * activate(potential[:, :n_io])
            activity = jnp.concatenate([frame, activate(potential[:, n_io:])], axis=1)
            potential += rates * (activity @ connections + bias - potential)
            return potential, activate(potential[:, :n_io])

        at_rest = jnp.zeros((n_sequences, len(rates)))
        _, outputs = jax.lax.scan(step, at_rest, frames[:-1], unroll=unroll)
        return jnp.mean(jnp.square(outputs - frames[1:]))

    @jax.jit
    def train(state, mask, frames):
        def iterate(state, _):
            model, moments = state
            change, moments = adam.update(jax.grad(loss)(model, mask, frames), moments)
            return (optax.apply_updates(model, change), moments), None

        return jax.lax.scan(iterate, state, length=n_iterations)[0]

    start = (jnp.asarray(weights), jnp.zeros(len(rates)))
    arguments = ((start, adam.init(start)), jnp.asarray(mask), jnp.asarray(frames))
    return Work(lambda: train(*arguments), n_iterations)
