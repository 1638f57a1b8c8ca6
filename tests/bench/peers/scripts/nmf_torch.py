"""NMF on a GPU by PyTorch: HALS for least squares, and multiplicative updates for KL."""

import numpy as np
import torch
from torch import Tensor

import task  # isort: skip

GUARD = 1e-9


def read() -> tuple[Tensor, Tensor]:
    """Return X and its transpose."""
    if task.path.endswith(".npy"):
        x = torch.from_numpy(np.load(task.path, mmap_mode="c")).cuda()
        return x, x.T
    file = np.load(task.path)
    parts = (torch.from_numpy(file[name]).cuda() for name in ("indptr", "indices", "data"))
    x = torch.sparse_csr_tensor(*parts, tuple(file["shape"]))
    return x, x.t().to_sparse_csr()


def entries(x: Tensor) -> Tensor:
    return x.values() if x.is_sparse_csr else x


def divide_by_fit(x: Tensor, own: Tensor, other: Tensor) -> Tensor:
    fit = torch.sparse.sampled_addmm(x, own, other.T, beta=0) if x.is_sparse_csr else own @ other.T
    torch.div(entries(x), entries(fit).add_(GUARD), out=entries(fit))
    return fit


def step(x: Tensor, own: Tensor, other: Tensor) -> None:
    if task.loss == "kl":
        own *= divide_by_fit(x, own, other) @ other / other.sum(dim=0)
        return
    products = other.T @ other
    scale = products.diagonal().clamp_min(GUARD)
    wanted, products = (x @ other) / scale, products / scale
    for k in range(own.shape[1]):
        own[:, k].add_(torch.addmv(wanted[:, k], own, products[:, k], alpha=-1)).clamp_min_(0)


def find_objective(x: Tensor, w: Tensor, h: Tensor) -> float:
    values = entries(x)
    if task.loss == "kl":
        terms = torch.xlogy(values, entries(divide_by_fit(x, w, h))) - values
        return float(terms.sum(dtype=torch.float64) + w.double().sum(0) @ h.double().sum(0))
    of_fit = ((w.T @ w).double() * (h.T @ h)).sum() - 2 * ((x @ h).double() * w).sum()
    return float(values.square().sum(dtype=torch.float64) + of_fit) / 2


torch.manual_seed(1)
x, transposed = read()
size = 2 * (float(entries(x).sum()) / x.numel() / int(task.rank)) ** 0.5
w, h = (size * torch.rand(n, int(task.rank), device="cuda") for n in x.shape)
objective = np.inf
for n_done in range(10, task.MAX_ITERATIONS + 1, 10):
    for _ in range(10):
        step(x, w, h)
        step(transposed, h, w)
    before, objective = objective, find_objective(x, w, h)
    if (n_done > 50 and task.is_done(objective, before)) or objective <= task.goal:
        break
np.savez("factors", w.cpu(), h.cpu())
task.report(objective, iterations=n_done)
