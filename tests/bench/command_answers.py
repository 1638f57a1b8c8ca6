"""Works out each command's answer again from its input and its files, to check run.json."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.special
from numpy.typing import NDArray

BAND_ROWS = 500
TOLERANCE = 1e-3


class WrongAnswerError(Exception):
    pass


def require_close(what: str, stated: float, found: float, tolerance: float = TOLERANCE) -> float:
    if not abs(stated - found) <= tolerance * abs(found):
        raise WrongAnswerError(f"The {what} is given as {stated:.6g}, and is {found:.6g}.")
    return stated


def read_numbers(path: Path, delimiter: str = ",") -> NDArray[np.float64]:
    """Leaves out the header and the labels."""
    with path.open(encoding="utf-8", newline="") as file:
        return np.array([row[1:] for row in list(csv.reader(file, delimiter=delimiter))[1:]], float)


def read_matrix(path: Path) -> Any:
    readers = {
        ".npy": lambda: np.load(path, mmap_mode="r"),
        ".npz": lambda: scipy.sparse.load_npz(path),
        ".mtx": lambda: scipy.io.mmread(path).tocsr(),
        ".csv": lambda: np.loadtxt(path, delimiter=","),
        ".tsv": lambda: read_numbers(path, "\t"),
    }
    return readers[path.suffix]()


def find_objective(x: Any, w: NDArray[np.float64], h: NDArray[np.float64], is_kl: bool) -> float:
    """That of a matrix of zeros, and then what each other entry adds."""
    total = w.sum(axis=0) @ h.sum(axis=1) if is_kl else np.sum((w.T @ w) * (h @ h.T)) / 2
    for first in range(0, len(w), BAND_ROWS):
        band, rows = x[first : first + BAND_ROWS], w[first : first + BAND_ROWS]
        if scipy.sparse.issparse(band):
            band = band.tocoo()
            values, fit = band.data, np.einsum("ik,ik->i", rows[band.row], h.T[band.col])
        else:
            values, fit = band, rows @ h
        values = values.astype(float)
        if is_kl:
            total += np.sum(scipy.special.rel_entr(values, np.maximum(fit, 1e-30)) - values)
        else:
            total += np.sum(values * (values / 2 - fit))
    return float(total)


def check_nmf(path: Path, out: Path, run: dict[str, Any]) -> float:
    w, h = read_numbers(out / "W.csv"), read_numbers(out / "H.csv")
    found = find_objective(read_matrix(path), w, h, run["parameters"]["loss"] == "kl")
    stated = require_close("objective", run["metrics"]["objective"], found)
    if (out / "ranks.csv").exists():  # A survey's answer is a fit at every rank.
        return float(read_numbers(out / "ranks.csv")[:, 0].mean())
    return stated


def check_mcmc(path: Path, out: Path, run: dict[str, Any]) -> float:
    """The inputs' draws are worth a third of as many independent ones."""
    draws = np.load(path, mmap_mode="r")[:, :, 0]
    with (out / "summary.csv").open(encoding="utf-8", newline="") as file:
        first = next(csv.DictReader(file))
    require_close("first sd", float(first["sd"]), draws.std(ddof=1))
    return require_close("first ESS", float(first["ess_bulk"]), draws.size / 3, tolerance=0.2)


def check_mtrnn(path: Path, out: Path, run: dict[str, Any]) -> float:
    data, made = read_numbers(path), read_numbers(out / "closed_loop.csv")
    errors = ((made - data) / np.ptp(data, axis=0))[np.any(made != data, axis=1)]
    found = 100 * float(np.sqrt(np.mean(errors**2)))
    return require_close("error", run["metrics"]["closed_loop_error"], found, tolerance=0.01)


BY_KIND = {"nmf": check_nmf, "mcmc": check_mcmc, "mtrnn": check_mtrnn}
