"""NMF by scikit-learn, on a sparse matrix wherever most entries are 0."""

from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from sklearn.decomposition import NMF

import task  # isort: skip


def read() -> Any:
    if task.path.endswith(".npz"):
        return scipy.sparse.load_npz(task.path)
    if task.path.endswith(".mtx"):
        return scipy.io.mmread(task.path).tocsr().astype(np.float32)
    x = np.loadtxt(task.path, np.float32, delimiter=",")
    return scipy.sparse.csr_matrix(x) if np.count_nonzero(x) < x.size / 4 else x


def fit(x: Any, n_iterations: int, **start: Any) -> tuple[float, dict[str, Any]]:
    method = {"solver": "mu", "beta_loss": "kullback-leibler"} if task.loss == "kl" else {}
    init = "custom" if start else "nndsvda"
    model = NMF(int(task.rank), init=init, max_iter=n_iterations, tol=0, random_state=1, **method)
    w = model.fit_transform(x, **start)
    return float(model.reconstruction_err_) ** 2 / 2, {"W": w, "H": model.components_}


x = read()
objective, factors = fit(x, task.n_iterations or 10)
if task.n_iterations:
    np.savez("factors", **factors)
    task.report(objective)
else:
    before, n_done = np.inf, 10
    while not task.is_done(objective, before) and n_done < task.MAX_ITERATIONS:
        before, (objective, factors), n_done = objective, fit(x, 10, **factors), n_done + 10
    task.report(objective, needed_iterations=n_done)
