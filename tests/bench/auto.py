"""Checks --device auto on jobs either side of where the GPU starts to pay."""

import sys
import tempfile
from pathlib import Path

from inputs import draw_counts, draw_noise, write_dense, write_sparse
from program import run_job
from table import Column, Table, judge

# The choice may be behind the better device by either of these.
MAX_SHARE_LOST = 0.25
MAX_SECONDS_LOST = 0.5

COLUMNS = [
    Column("", "key"),
    Column("CPU, s", "cpu", "{:.2f}"),
    Column("GPU, s", "cuda", "{:.2f}"),
    Column("Chosen", "chosen"),
    Column("", "verdict"),
]


def mtrnn(n_sequences, n_fast, n_iterations):
    flags = [f"--fast={n_fast}", f"--iterations={n_iterations}"]
    return "mtrnn", (n_sequences, 100, 4), flags, write_dense, draw_noise


def nmf(shape, *flags, write=write_dense, detail=draw_counts):
    return "nmf", shape, ["--tolerance=0", *flags], write, detail


def mcmc(n_draws, n_variables):
    return "mcmc", (4, n_draws, n_variables), [], write_dense, draw_noise


FROBENIUS = "--loss=frobenius"
JOBS = [
    mtrnn(7, 60, 2000),
    mtrnn(7, 60, 8000),
    mtrnn(64, 100, 1000),
    mtrnn(4, 400, 200),
    mtrnn(32, 700, 100),
    nmf((2000, 1000), "--rank=10", "--max-iterations=1000", FROBENIUS),
    nmf((6000, 3000), "--rank=30", "--max-iterations=300", "--loss=kl"),
    nmf((96, 2780), "--rank=10", "--max-iterations=500", "--loss=kl", "--restarts=100"),
    nmf(
        (20_000, 5000),
        *("--rank=16", "--max-iterations=500", FROBENIUS),
        write=write_sparse,
        detail=50,
    ),
    nmf((400, 400), "--rank=16", "--max-iterations=1000", "--solver=bld-mult"),
    mcmc(10_000, 200),
    mcmc(1_000_000, 2),
    mcmc(100_000, 150),
]


def compare_devices(options, folder, kind, shape, flags, write, detail):
    path, _ = write(folder / "input", shape, detail)
    automatic = run_job(options, folder, kind, path, *flags)
    chosen = automatic.run["device"].partition(":")[0]
    other = "cuda" if chosen == "cpu" else "cpu"
    other_seconds = run_job(options, folder, kind, path, *flags, f"--device={other}").seconds
    key = " ".join([kind, "x".join(map(str, shape)), *flags])
    row = {"key": key, "chosen": chosen, chosen: automatic.seconds, other: other_seconds}
    print(f"{key}: {chosen} {row[chosen]:.2f} s, {other} {row[other]:.2f} s", file=sys.stderr)
    allowed = max(MAX_SECONDS_LOST, MAX_SHARE_LOST * other_seconds)
    return judge(row, automatic.seconds - other_seconds <= allowed)


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        jobs = JOBS[:1] if options.toy else JOBS
        rows = [compare_devices(options, Path(folder), *job) for job in jobs]
    return Table("The automatic choice of device, from start to exit", COLUMNS, rows, {})
