"""What a user would run instead of Plateau, each written to be as fast as we know how.

A peer is a function that makes its data, at toy size or not, and returns the Work to be timed.
The modules cpu and gpu each list theirs in BY_WORKLOAD, and offer measure(), rates() and VERSIONS.
"""

import os
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

# Otherwise JAX takes most of the card as it starts, and leaves PyTorch too little.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Work(NamedTuple):
    call: Callable
    n_units: int = 1  # The iterations, say, that one call does.


def median_milliseconds(work, wait, n_batches, calls_per_batch):
    """Queue the calls of a batch without waiting between them, as a real loop would."""

    def time_batch():
        start = time.perf_counter()
        for _ in range(calls_per_batch):
            result = work.call()
        wait(result)
        return (time.perf_counter() - start) * 1000 / calls_per_batch / work.n_units

    time_batch()
    return statistics.median(time_batch() for _ in range(n_batches))
