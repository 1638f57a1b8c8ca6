"""What every script is asked, and how it answers. Import it after the libraries.

Usage: SCRIPT FILE RANK LOSS GOAL ITERATIONS

A fit stops once it reaches GOAL, or stalls. One that cannot watch for that is first run with 0
ITERATIONS, and says how many it needs. Each writes its results in binary and draws nothing.
"""

import json
import sys
import time

path, rank, loss = sys.argv[1:4]
goal, n_iterations = float(sys.argv[4]), int(sys.argv[5])
start = time.perf_counter()

MAX_ITERATIONS = 2000
STALL = 1e-6  # Of the objective, in ten iterations.


def is_done(objective: float, before: float) -> bool:
    return objective <= goal or before - objective < STALL * objective


def report(answer: float, **more: int) -> None:
    print(json.dumps({"answer": answer, "work_seconds": time.perf_counter() - start, **more}))
