"""Two hundred runs in one window."""

import subprocess

from samples import MATRIX

# The store keeps the record of each run that it has seen, even of a deleted one.
MOST_BYTES_A_RUN = 8000


def test_runs_leave_nothing_behind(user):
    arguments = "nmf", user.write("m.csv", MATRIX), "rank", "2"
    environment = user.environment | {"G_SLICE": "always-malloc", "GTK_A11Y": "none"}
    program = user.build / "tests/journeys/many-runs"
    n_bytes = int(subprocess.check_output([program, *arguments], env=environment, timeout=900))
    assert n_bytes <= MOST_BYTES_A_RUN, f"Each run left {n_bytes} bytes behind"
