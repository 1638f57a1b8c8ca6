"""A survey of ranks under the KL loss by PyTorch. All restarts of all ranks step as one batch, in
which a lower rank has components of zeros. The answer is the mean of each rank's best objective."""

import numpy as np
import torch
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

import task  # isort: skip

N_RESTARTS = 30
GUARD = 1e-9

with open(task.path, encoding="utf-8") as file:
    rows = [line.split("\t")[1:] for line in file][1:]
x = torch.from_numpy(np.array(rows, np.float32)).cuda()
lowest, highest = map(int, task.rank.split(":"))
ranks = torch.arange(lowest, highest + 1, device="cuda").repeat_interleave(N_RESTARTS)
is_used = torch.arange(highest, device="cuda") < ranks[:, None]

torch.manual_seed(1)
w = torch.rand(len(ranks), x.shape[0], highest, device="cuda") * is_used[:, None, :]
h = torch.rand(len(ranks), highest, x.shape[1], device="cuda")
ratios, guard = x.new_empty(len(ranks), *x.shape), x.new_full((), GUARD)


def divide_by_fit() -> torch.Tensor:
    return torch.div(x, torch.bmm(w, h, out=ratios).add_(guard), out=ratios)


objective = np.inf
for _period in range(task.MAX_ITERATIONS // 20):
    for _ in range(20):
        w *= divide_by_fit() @ h.mT / (h.sum(dim=2)[:, None, :] + GUARD)
        h *= w.mT @ divide_by_fit() / (w.sum(dim=1)[:, :, None] + GUARD)
    objectives = torch.xlogy(x, divide_by_fit()).sum(dim=(1, 2))  # W H now has the sum of X.
    before, objective = objective, float(objectives.view(-1, N_RESTARTS).amin(dim=1).mean())
    if task.is_done(objective, before):
        break

groups = (h * w.sum(dim=1)[:, :, None]).argmax(dim=1).view(-1, N_RESTARTS, x.shape[1])
consensus = (groups[..., None] == groups[..., None, :]).float().mean(dim=1).cpu().numpy()
distances = [squareform(1 - shares, checks=False) for shares in consensus]
cophenetic = [cophenet(linkage(pairs, "average"), pairs)[0] for pairs in distances]
best = objectives.view(-1, N_RESTARTS).argmin(dim=1) + torch.arange(0, len(w), N_RESTARTS).cuda()
np.savez("survey", w[best].cpu(), h[best].cpu(), consensus, cophenetic)
task.report(objective)
