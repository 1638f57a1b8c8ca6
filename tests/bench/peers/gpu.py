"""The peers on an NVIDIA GPU, with their data resident."""

import warnings
from functools import partial

import jax
import torch

from . import Work, median_milliseconds, mtrnn

VERSIONS = {"torch": torch.__version__, "jax": jax.__version__}
GUARD = 1e-9


def wait(result):
    jax.block_until_ready(result)
    torch.cuda.synchronize()


def measure(peer, toy=False, tf32=False):
    torch.manual_seed(1)
    torch.set_float32_matmul_precision("high" if tf32 else "highest")
    try:
        with (
            jax.default_matmul_precision("tensorfloat32" if tf32 else "highest"),
            warnings.catch_warnings(action="ignore"),
        ):
            return median_milliseconds(peer(toy), wait, n_batches=5, calls_per_batch=5)
    finally:
        torch.cuda.empty_cache()


def rates():
    """Return the bytes that the card moves, and the operations that it does, in a millisecond."""
    n_values, side = 1 << 29, 8192
    values, square = torch.rand(n_values, device="cuda"), torch.rand(side, side, device="cuda")
    copy = partial(torch.empty_like(values).copy_, values)

    def multiply(_):
        return Work(lambda: square @ square)

    return {
        "bytes": 2 * values.nbytes / measure(lambda _: Work(copy)),
        "exact": 2 * side**3 / measure(multiply),
        "tf32": 2 * side**3 / measure(multiply, tf32=True),
    }


def mtrnn_torch(sizes, toy):
    problem = mtrnn.make_problem(sizes, toy)
    weights, mask, rates, frames = (torch.from_numpy(array).cuda() for array in problem)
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

    return Work(CudaGraph(iterate))


class CudaGraph:
    """Work that is recorded once and replayed with a single launch."""

    def __init__(self, work):
        self.work = work  # The graph holds only addresses, so this keeps its tensors alive.
        self.graph = torch.cuda.CUDAGraph()
        stream = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            work()  # Whatever is allocated on first use cannot be recorded.
        torch.cuda.synchronize()
        with torch.cuda.graph(self.graph, stream=stream):
            work()

    def __call__(self):
        self.graph.replay()


def step_frobenius(x, w, h):
    w = w * (x @ h.mT) / (w @ (h @ h.mT) + GUARD)
    return w, h * (w.mT @ x) / ((w.mT @ w) @ h + GUARD)


def step_kl(x, w, h):
    w = w * ((x / (w @ h + GUARD)) @ h.mT) / h.sum(-1)[..., None, :]
    return w, h * (w.mT @ (x / (w @ h + GUARD))) / w.sum(-2)[..., None]


def step_hals(x, w, h):
    def sweep(factor, wanted, products):
        """The factor's components are its rows."""
        for k in range(len(factor)):
            change = (wanted[k] - products[k] @ factor) / (products[k, k] + GUARD)
            factor[k] = (factor[k] + change).clamp_min(0)

    sweep(w.mT, h @ x.mT, h @ h.mT)
    sweep(h, w.mT @ x, w.mT @ w)
    return w, h


def make_nmf(sizes, toy, restarts):
    n_rows, n_columns, rank = (60, 40, 4) if toy else sizes
    x = torch.poisson(torch.full((n_rows, n_columns), 8.0, device="cuda"))
    w = torch.rand(*restarts, n_rows, rank, device="cuda")
    h = torch.rand(*restarts, rank, n_columns, device="cuda")
    return x, w, h


def nmf_torch(step, sizes, toy, restarts=()):
    return Work(CudaGraph(partial(step, *make_nmf(sizes, toy, restarts))))


def nmf_compiled(step, sizes, toy, restarts=()):
    return nmf_torch(torch.compile(step), sizes, toy, restarts)


def nmf_jax(step, sizes, toy, restarts=()):
    arrays = [jax.numpy.asarray(array.cpu().numpy()) for array in make_nmf(sizes, toy, restarts)]
    return Work(partial(jax.jit(step), *arrays))


def hals_jax(x, w, h):
    def sweep(factor, wanted, products):
        for k in range(len(factor)):
            change = (wanted[k] - products[k] @ factor) / (products[k, k] + GUARD)
            factor = factor.at[k].set(jax.numpy.maximum(factor[k] + change, 0))
        return factor

    w = sweep(w.mT, h @ x.mT, h @ h.mT).mT
    return w, sweep(h, w.mT @ x, w.mT @ w)


def n2_torch(toy):
    n_rows, n_columns, rank = (200, 100, 4) if toy else (100_000, 20_000, 32)
    n_values = n_rows * n_columns // 50
    places = torch.stack(
        [torch.randint(n, (n_values,), device="cuda") for n in (n_rows, n_columns)]
    )
    values = torch.rand(n_values, device="cuda")
    x = torch.sparse_coo_tensor(places, values, (n_rows, n_columns))
    by_row, by_column = x.coalesce().to_sparse_csr(), x.t().coalesce().to_sparse_csr()
    w, h = torch.rand(n_rows, rank, device="cuda"), torch.rand(n_columns, rank, device="cuda")

    def update(x, factor, other):
        quotient = torch.sparse.sampled_addmm(x, factor, other.T, beta=0)
        torch.div(x.values(), quotient.values().add_(GUARD), out=quotient.values())
        return factor * (quotient @ other) / other.sum(dim=0)

    return Work(lambda: update(by_column, h, update(by_row, w, h)))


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
    return Work(lambda: iterate(allocation, counts))


def c1_torch(toy):
    n_variables, n_draws, max_lag = (4, 1000, 25) if toy else (200, 1_000_000, 25_000)
    draws = torch.randn(n_variables, n_draws, dtype=torch.float64, device="cuda")
    length = 1 << (n_draws + max_lag - 1).bit_length()  # No wanted lag wraps round.

    def autocorrelate():
        spectrum = torch.fft.rfft(draws - draws.mean(dim=1, keepdim=True), n=length)
        power = spectrum.real.square() + spectrum.imag.square()
        covariance = torch.fft.irfft(power, n=length)[:, : max_lag + 1]
        return covariance / covariance[:, :1]

    return Work(autocorrelate)


def c2_torch(toy):
    """The two sorts that rank-normalised R-hat needs, which are only a part of a summary."""
    draws = torch.randn((4, 1000) if toy else (200, 1_000_000), dtype=torch.float64, device="cuda")
    return Work(lambda: (draws.sort(dim=1), draws.abs().sort(dim=1)))


def mtrnn_peers(sizes):
    return {
        "JAX, compiled scan": partial(mtrnn.jax_scan, sizes),
        "PyTorch, CUDA graph": partial(mtrnn_torch, sizes),
    }


def nmf_peers(step, sizes, restarts=()):
    ways = {"PyTorch, CUDA graph": nmf_torch, "torch.compile": nmf_compiled, "jax.jit": nmf_jax}
    return {name: partial(way, step, sizes, restarts=restarts) for name, way in ways.items()}


N1 = (20_000, 10_000, 32)

BY_WORKLOAD = {
    "M1": mtrnn_peers(mtrnn.M1),
    "M2": mtrnn_peers(mtrnn.M2),
    "M3": mtrnn_peers(mtrnn.M3),
    "N1f": nmf_peers(step_frobenius, N1),
    "N1r": nmf_peers(step_frobenius, N1),
    "N1h": {
        "PyTorch, CUDA graph": partial(nmf_torch, step_hals, N1),
        "jax.jit": partial(nmf_jax, hals_jax, N1),
    },
    "N1k": nmf_peers(step_kl, N1),
    "N2": {"PyTorch, cuSPARSE": n2_torch},
    "N3": nmf_peers(step_kl, (96, 2780, 10), restarts=(100,)),
    "B1": {"torch.compile": b1_torch},
    "C1": {"PyTorch, FFT": c1_torch},
    "C2": {"PyTorch, two sorts": c2_torch},
}
