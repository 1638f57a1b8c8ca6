"""The summary table on a GPU by PyTorch: moments, quantiles, bulk and tail ESS, and rank-normalised
R-hat (Vehtari and others, 2021). The answer is the first variable's bulk ESS."""

import numpy as np
import torch
from torch import Tensor

import task  # isort: skip

VALUES_AT_ONCE = 50_000_000


def normalise(draws: Tensor) -> tuple[Tensor, Tensor]:
    """@draws is variable x half-chain x draw. Return their normal scores, and them in order."""
    ordered, places = draws.flatten(1).sort(dim=1)
    n = ordered.shape[1]
    ranks = torch.arange(1, n + 1, dtype=draws.dtype, device="cuda")
    scores = torch.special.ndtri((ranks - 0.375) / (n + 0.25)).expand_as(ordered)
    return torch.empty_like(ordered).scatter_(1, places, scores).view_as(draws), ordered


def variances(draws: Tensor) -> tuple[Tensor, Tensor]:
    within, n = draws.var(dim=2).mean(dim=1), draws.shape[2]
    return within, within * (n - 1) / n + draws.mean(dim=2).var(dim=1)


def rhat(draws: Tensor) -> Tensor:
    within, pooled = variances(draws)
    return (pooled / within).sqrt()


def ess(draws: Tensor) -> Tensor:
    _, n_chains, n = draws.shape
    length = 1 << (2 * n - 1).bit_length()
    spectra = torch.fft.rfft(draws - draws.mean(dim=2, keepdim=True), n=length)
    power = torch.view_as_real(spectra).square().sum(dim=(1, 3))
    covariances = torch.fft.irfft(power, n=length)[:, : n // 2 * 2] / (n * n_chains)
    within, pooled = variances(draws)
    pairs = (1 - (within[:, None] - covariances) / pooled[:, None]).view(len(draws), -1, 2).sum(2)
    n_positive = int((pairs <= 0).byte().argmax(dim=1).max()) + 1
    tau = 2 * pairs[:, :n_positive].cummin(dim=1).values.clamp_min(0).sum(dim=1) - 1
    return n * n_chains / tau


def summarise(draws: Tensor) -> Tensor:
    scores, ordered = normalise(draws)
    low, median, high = (
        ordered[:, int(q * ordered.shape[1]), None, None] for q in (0.05, 0.5, 0.95)
    )
    worst = rhat(scores).maximum(rhat(normalise((draws - median).abs())[0]))
    tail = ess((draws <= low).double()).minimum(ess((draws <= high).double()))
    sd = ordered.std(dim=1)
    columns = [ess(scores), tail, worst, ordered.mean(dim=1), sd, sd / ess(draws).sqrt()]
    return torch.stack(columns + [q.flatten() for q in (low, median, high)], dim=1)


chains = torch.from_numpy(np.load(task.path, mmap_mode="c")).cuda()
halves = chains.view(2 * len(chains), -1, chains.shape[2]).permute(2, 0, 1)
batches = halves.split(max(VALUES_AT_ONCE // halves[0].numel(), 1))
table = torch.cat([summarise(batch.contiguous()) for batch in batches]).cpu().numpy()
np.savetxt("summary.csv", table, delimiter=",")
task.report(float(table[0, 0]))
