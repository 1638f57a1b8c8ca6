"""What a user would run on the GPU instead of Plateau, each written to be as fast as we know how.

A peer is a function that puts its data on the GPU and returns one unit of work to be timed.
"""

import os
import statistics
import time

# Otherwise JAX takes most of the card as it starts, and leaves PyTorch too little.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
import numpy as np
import optax
import torch

WARM_UPS = 3
BATCHES = 7
CALLS_PER_BATCH = 10
GUARD = 1e-9

# Plateau's float32 is the real thing, so the peers may not round theirs to TF32.
torch.set_float32_matmul_precision("highest")
jax.config.update("jax_default_matmul_precision", "highest")


def versions():
    return {"torch": torch.__version__, "jax": jax.__version__}


def median_milliseconds(work):
    """Queue the calls of a batch without waiting between them, as a real loop would."""

    def time_batch(n_calls):
        start = time.perf_counter()
        for _ in range(n_calls):
            result = work()
        jax.block_until_ready(result)
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1000 / n_calls

    time_batch(WARM_UPS)
    return statistics.median(time_batch(CALLS_PER_BATCH) for _ in range(BATCHES))


def measure(peer, toy):
    torch.manual_seed(1)
    try:
        return median_milliseconds(peer(toy))
    finally:
        torch.cuda.empty_cache()


def m1_problem(toy):
    """Return the weights, their mask, each unit's 1 / time constant, and step x sequence x io."""
    n_io, n_fast, n_slow, n_sequences, n_steps = (2, 6, 4, 3, 10) if toy else (16, 80, 32, 16, 200)
    n_units = n_io + n_fast + n_slow
    random = np.random.default_rng(1)
    weights = random.normal(scale=n_units**-0.5, size=(n_units, n_units))
    mask = np.ones_like(weights)
    mask[:n_io, -n_slow:] = mask[-n_slow:, :n_io] = 0
    rates = 1 / np.repeat([2, 5, 70], [n_io, n_fast, n_slow])
    frames = random.random((n_steps + 1, n_sequences, n_io))
    return [array.astype(np.float32) for array in (weights, mask, rates, frames)]


def m1_jax(toy):
    weights, mask, rates, frames = m1_problem(toy)
    _, n_sequences, n_io = frames.shape
    adam = optax.adam(1e-3)

    def loss(model, mask, frames):
        connections, bias = model[0] * mask, model[1]

        def step(potential, frame):
            activity = jnp.concatenate([frame, jax.nn.sigmoid(potential[:, n_io:])], axis=1)
            potential += rates * (activity @ connections + bias - potential)
            return potential, jax.nn.sigmoid(potential[:, :n_io])

        at_rest = jnp.zeros((n_sequences, len(rates)))
        _, outputs = jax.lax.scan(step, at_rest, frames[:-1], unroll=8)
        return jnp.mean(jnp.square(outputs - frames[1:]))

    @jax.jit
    def iterate(model, moments, mask, frames):
        change, moments = adam.update(jax.grad(loss)(model, mask, frames), moments)
        return optax.apply_updates(model, change), moments

    start = (jnp.asarray(weights), jnp.zeros(len(rates)))
    arguments = (start, adam.init(start), jnp.asarray(mask), jnp.asarray(frames))
    return lambda: iterate(*arguments)


def m1_torch(toy):
    weights, mask, rates, frames = (torch.from_numpy(array).cuda() for array in m1_problem(toy))
    _, n_sequences, n_io = frames.shape
    bias = torch.zeros_like(rates, requires_grad=True)
    adam = torch.optim.Adam([weights.requires_grad_(), bias], fused=True, capturable=True)

    def iterate():
        adam.zero_grad(set_to_none=False)
        connections = weights * mask
        potential = rates.new_zeros(n_sequences, len(rates))
        activity = potential.sigmoid()
        outputs = []
        for frame in frames[:-1]:
            drive = torch.addmm(bias, torch.cat([frame, activity[:, n_io:]], dim=1), connections)
            potential = potential.lerp(drive, rates)
            activity = potential.sigmoid()
            outputs.append(activity[:, :n_io])
        torch.nn.functional.mse_loss(torch.stack(outputs), frames[1:]).backward()
        adam.step()

    return CudaGraph(iterate)


class CudaGraph:
    """Work that is recorded once and replayed with a single launch."""

    def __init__(self, work):
        self.work = work  # The graph holds only addresses, so this keeps its tensors alive.
        self.graph = torch.cuda.CUDAGraph()
        stream = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            for _ in range(WARM_UPS):
                work()
        torch.cuda.synchronize()
        with torch.cuda.graph(self.graph, stream=stream):
            work()

    def __call__(self):
        self.graph.replay()


def n1k_torch(toy):
    n_rows, n_columns, rank = (60, 40, 4) if toy else (20_000, 10_000, 32)

    def factors():
        return torch.rand(n_rows, rank, device="cuda"), torch.rand(rank, n_columns, device="cuda")

    def iterate(x, w, h):
        w = w * ((x / (w @ h + GUARD)) @ h.T) / h.sum(dim=1)
        return w, h * (w.T @ (x / (w @ h + GUARD))) / w.sum(dim=0)[:, None]

    arguments = (torch.poisson(torch.matmul(*factors())), *factors())
    return lambda: iterate(*arguments)


def b1_torch(toy):
    n_rows, n_columns, rank = (30, 20, 4) if toy else (2000, 2000, 32)

    @torch.compile
    def iterate(s, x):
        a = s.sum(dim=1) + 1
        minus = (a.sum(dim=0).digamma() - a.digamma())[:, None]
        plus = (s.sum(dim=0) + 1).digamma() - (s + 1).digamma()
        per_count = 1 / (x + GUARD)
        mean_minus = ((s * minus).sum(dim=2) * per_count)[..., None]
        mean_plus = ((s * plus).sum(dim=2) * per_count)[..., None]
        s = s * (plus + mean_minus) / (minus + mean_plus + GUARD)
        return s * (x / (s.sum(dim=2) + GUARD))[..., None]

    counts = torch.poisson(torch.full((n_rows, n_columns), 8.0, device="cuda"))
    shares = torch.rand(n_rows, n_columns, rank, device="cuda")
    allocation = shares * (counts / shares.sum(dim=2))[..., None]
    return lambda: iterate(allocation, counts)


def c1_torch(toy):
    n_variables, n_draws, max_lag = (4, 1000, 25) if toy else (200, 1_000_000, 25_000)
    draws = torch.randn(n_variables, n_draws, dtype=torch.float64, device="cuda")
    length = 1 << (n_draws + max_lag - 1).bit_length()  # No wanted lag wraps round.

    def autocorrelate():
        spectrum = torch.fft.rfft(draws - draws.mean(dim=1, keepdim=True), n=length)
        power = spectrum.real.square() + spectrum.imag.square()
        covariance = torch.fft.irfft(power, n=length)[:, : max_lag + 1]
        return covariance / covariance[:, :1]

    return autocorrelate


BY_WORKLOAD = {
    "M1": {"JAX, compiled scan": m1_jax, "PyTorch, CUDA graph": m1_torch},
    "N1k": {"PyTorch": n1k_torch},
    "B1": {"torch.compile": b1_torch},
    "C1": {"PyTorch FFT": c1_torch},
}
