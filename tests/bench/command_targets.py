"""The whole commands that are timed: their inputs, their peers, and what each must reach."""

from typing import NamedTuple


class Input(NamedTuple):
    name: str  # With no writer, a path among the real files.
    writer: str = ""  # In command_inputs.py.
    sizes: tuple[int, int] = (0, 0)  # These shrink at toy size.
    settings: tuple[float, ...] = ()


class Command(NamedTuple):
    key: str
    kind: str
    input: Input
    peers: tuple[str, ...]  # In peers/scripts.
    rank: str = ""
    loss: str = ""
    least_ratio: float | None = None
    most_seconds: float | None = None  # On an H100 or H200 with 16 cores; on the CPU, with two.
    goal: float | None = None  # What both sides must reach; by default, our answer.
    counts_imports: bool = True
    flags: tuple[str, ...] = ()  # {input} stands for its path.


DENSE = Input("G1.npy", "write_dense_counts", (20_000, 10_000), (32,))
SPARSE = Input("G3.npz", "write_sparse_counts", (100_000, 20_000), (20, 0.04))
MUTATIONS = Input("data/nmf/pole_msi_counts.tsv")
WIDE_CHAINS = Input("G6.npy", "write_chains", (200, 250_000), (4,))
LONG_CHAIN = Input("G7.npy", "write_chains", (20, 10_000_000), (1,))
TASKS = Input("data/mtrnn/robot_tasks_all.csv")
MANY_VARIABLES = Input("H1.npy", "write_chains", (100, 10_000), (4,))
MANY_DRAWS = Input("H2.npy", "write_chains", (5, 1_000_000), (4,))
CELLS = Input("H3.mtx", "write_single_cells", (13_714, 2700), (10,))
SPECTRA = Input("H4.csv", "write_spectra", (156, 9025), (3,))
COUNTS = Input("H5.npz", "write_sparse_counts", (10_000, 2000), (10, 0.2))
COHORT = Input("H8.tsv", "write_cohort", (96, 2000), (80,))
LETTERS = Input("data/mtrnn/letters.csv")

REFIT = ("--init-w={input}.catalogue.tsv", "--fix-w", "--select", "--threads=2")

TORCH, SKLEARN, RCPPML = "nmf_torch.py", "nmf_sklearn.py", "nmf_rcppml.R"

BY_DEVICE = {
    "cuda": [
        Command("G1", "nmf", DENSE, (TORCH,), "32", "frobenius", least_ratio=3),
        Command("G2", "nmf", DENSE, (TORCH,), "32", "kl", most_seconds=3.5),
        Command("G3", "nmf", SPARSE, (TORCH,), "20", "frobenius", least_ratio=2.5),
        Command("G4", "nmf", SPARSE, (TORCH,), "20", "kl", most_seconds=3.5),
        Command("G5", "nmf", MUTATIONS, ("survey_torch.py",), "2:16", "kl", most_seconds=4),
        Command("G6", "mcmc", WIDE_CHAINS, ("mcmc_torch.py",), most_seconds=3),
        Command("G7", "mcmc", LONG_CHAIN, ("mcmc_torch.py",), most_seconds=3),
        Command("G8", "mtrnn", TASKS, ("mtrnn_jax.py",), most_seconds=1.5),
    ],
    "cpu": [
        Command(
            "H1", "mcmc", MANY_VARIABLES, ("mcmc_arviz.py",), least_ratio=3, counts_imports=False
        ),
        Command("H2", "mcmc", MANY_DRAWS, ("mcmc_arviz.py",), least_ratio=3, counts_imports=False),
        Command("H3", "nmf", CELLS, (SKLEARN, RCPPML), "10", "frobenius", least_ratio=2),
        Command("H4", "nmf", SPECTRA, (SKLEARN, RCPPML), "3", "frobenius", least_ratio=2),
        Command("H5/npz", "nmf", COUNTS, (SKLEARN,), "10", "kl", least_ratio=10),
        Command(
            "H5/csv", "nmf", COUNTS._replace(name="H5.csv"), (SKLEARN,), "10", "kl", least_ratio=10
        ),
        Command("H6", "mtrnn", LETTERS, ("mtrnn_jax.py",), least_ratio=5, goal=0.5),
        Command("H8", "nmf", COHORT, (), "80", "kl", most_seconds=60, flags=REFIT),
    ],
}

# These run again while other programs keep every core busy.
ON_A_BUSY_MACHINE = {"H7/mcmc": "H1", "H7/nmf": "H3", "H7/mtrnn": "H6"}
MOST_BUSY_SLOWDOWN = 1.25

KEYS = {command.key for commands in BY_DEVICE.values() for command in commands}
KEYS |= ON_A_BUSY_MACHINE.keys()
