"""The solvers' rows: which device each is timed on, what it must reach, and its floor."""

import os
from pathlib import Path
from typing import NamedTuple

HAS_ARROW = Path(os.getenv("PLATEAU_MODULE_DIR", "build"), "plateau-arrow.so").exists()


class Floor(NamedTuple):
    """What no implementation can avoid. The slowest of the three sets the floor."""

    operations: float = 0
    bytes_moved: float = 0
    waiting_ms: float = 0  # On an H100: for steps that must follow each other.


class Target(NamedTuple):
    key: str
    reach: float | None = None  # The least ratio that is acceptable.
    floor: Floor = Floor()
    baseline: str | None = None  # Another of our workloads, which stands in for a peer.
    workload: str | None = None  # What is timed, if the key is not its own.
    n_threads: int = 0  # 0 for all.


def mtrnn(n_units, n_sequences, n_steps, step_ms=0):
    return Floor(6 * n_units**2 * n_sequences * n_steps, waiting_ms=2 * n_steps * step_ms)


def nmf(n_entries, rank, n_products, entry_bytes=4):
    return Floor(2 * n_products * n_entries * rank, bytes_moved=entry_bytes * n_entries)


def in_both_precisions(key, reach, floor):
    return [Target(key, reach, floor), Target(f"{key}/tf32", reach, floor)]


def with_feedback(key):
    """Feedback may cost a tenth more than teacher forcing."""
    return Target(f"{key}r", 1 / 1.1, baseline=key)


BLOCK_STEP_MS = 0.00025
GRID_BARRIER_MS = 0.0011

BY_DEVICE = {
    "cuda": [
        *in_both_precisions("M1", 10, mtrnn(128, 16, 200, BLOCK_STEP_MS)),
        with_feedback("M1"),
        *in_both_precisions("M2", 2, mtrnn(1024, 32, 200, GRID_BARRIER_MS)),
        with_feedback("M2"),
        Target("M3", 1.4, mtrnn(4096, 64, 200, GRID_BARRIER_MS)),
        Target("M3/tf32", 2.2, mtrnn(4096, 64, 200, GRID_BARRIER_MS)),
        with_feedback("M3"),
        Target("N1f", 1.4, nmf(20_000 * 10_000, 32, n_products=2, entry_bytes=2)),
        Target("N1h", 1.4, nmf(20_000 * 10_000, 32, n_products=2, entry_bytes=2)),
        Target("N1r", None, nmf(20_000 * 10_000, 32, n_products=2)),
        Target("N1f/tf32", 1, nmf(20_000 * 10_000, 32, n_products=2, entry_bytes=2)),
        *in_both_precisions("N1k", 2.2, nmf(20_000 * 10_000, 32, n_products=4)),
        Target("N2", 2, nmf(40e6, 32, n_products=4)),
        Target("N3", 4.5, nmf(96 * 2780, 100 * 10, n_products=4)),
        Target("B1", 3, Floor(bytes_moved=2 * 4 * 2000 * 2000 * 32)),
        Target("C1", 1.5, Floor(bytes_moved=8 * 200e6)),
        Target("F1", 1, workload="C1", baseline="C1x"),
        Target("F2", 1, workload="M3", baseline="M3/plain"),
        Target("C2", 0.6, Floor(bytes_moved=8 * 200e6)),
    ],
    "cpu": [
        Target("M0", 2, mtrnn(82, 7, 100)),
        Target("M1d", 1.3, mtrnn(128, 16, 200)),
        Target("N4h", 1, nmf(5000 * 2000, 16, n_products=2)),
        Target("N4k", 1.5, nmf(5000 * 2000, 16, n_products=4)),
        Target("N5h", 3, nmf(2e6, 16, n_products=2)),
        Target("N5k", 15, nmf(2e6, 16, n_products=4)),
        Target("B2", 8, baseline="B2p", n_threads=1),
        Target("C3", 10),
        Target("R1", 1),
        Target("R2", 1.5),
        *([Target("R3", 1)] if HAS_ARROW else []),
        Target("R4", 1),
    ],
}
