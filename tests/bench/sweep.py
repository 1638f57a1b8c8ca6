"""Times the solvers over odd sizes, to reveal cliffs: a slightly larger job that is far slower.

Sizes come in pairs on either side of the powers of two and of the other places where a kernel is
likely to give way to another.
"""

import math
from itertools import pairwise

from program import time_workloads
from table import Column, Table, judge

# A step from one size to the next may cost this many times what the added work explains.
CLIFF = 2

COLUMNS = [
    Column("", "key"),
    Column("ms", "milliseconds", "{:.3f}"),
    Column("Step", "step", "{:.2f}x"),
    Column("", "verdict"),
]

UNITS = [100, 128, 129, 192, 193, 256, 257, 401, 512, 513, 769, 1024, 1025, 1501]
SEQUENCES = [1, 2, 5, 8, 9, 16, 17, 33, 64, 65, 133, 256]
RANKS = [2, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 192, 193, 200]
LENGTHS = [250, 257, 1024, 1025, 4096, 4097, 16_385, 40_001, 250_001]
LAGS = [100, 512, 513, 2048, 2049, 8192, 8193, 25_000]

# A key with a gap, the sizes that fill it, and the power of the size by which the work grows.
LINES = {
    "cpu": [
        ("mtrnn:{},7,50", [*UNITS, 2049, 5000], 2),
        ("mtrnn:100,{},50", SEQUENCES, 1),
        ("mtrnn:601,{},20", SEQUENCES, 1),
        ("hals:2001,1003,{}", RANKS, 1),
        ("kl:2001,1003,{}", RANKS, 1),
        ("sparse-hals:5001,2003,{},50", RANKS, 1),
        ("sparse-kl:5001,2003,{},50", RANKS, 1),
        ("bld:151,{}", RANKS, 1),
        ("summary:6,{}", [*LENGTHS, 2_500_001], 1),
        ("acf:6,100003,{}", LAGS, 0),
    ],
    "cuda": [
        ("mtrnn:{},16,50", [*UNITS, 2048, 2049, 5000], 2),
        ("mtrnn:100,{},50", SEQUENCES, 1),
        ("mtrnn:1001,{},20", SEQUENCES, 1),
        ("hals:4001,2003,{}", RANKS, 1),
        ("kl:4001,2003,{}", RANKS, 1),
        ("hals:4001,2003,{}/tf32", RANKS, 1),
        ("kl:4001,2003,{}/tf32", RANKS, 1),
        ("sparse-hals:20001,5003,{},50", RANKS, 1),
        ("sparse-kl:20001,5003,{},50", RANKS, 1),
        ("bld:201,{}", RANKS, 1),
        ("summary:10,{}", [*LENGTHS, 2_500_001], 1),
        ("acf:20,100003,{}", LAGS, 0),
    ],
}


def judge_line(results, pattern, sizes, power):
    """A step is the growth of the time over that of the work."""
    rows = [results[pattern.format(size)] for size in sizes]
    for (smaller, before), (size, row) in pairwise(zip(sizes, rows, strict=True)):
        if before.get("milliseconds") and "milliseconds" in row:
            growth = row["milliseconds"] / before["milliseconds"]
            row["step"] = growth / math.pow(size / smaller, power)
    return [judge(row, row.get("step", 1) < CLIFF) for row in rows]


def measure(options, device):
    lines = [
        (key, sizes[:2] if options.toy else sizes, power) for key, sizes, power in LINES[device]
    ]
    keys = [pattern.format(size) for pattern, sizes, _ in lines for size in sizes]
    model, results = time_workloads(options, device, keys, "--hurry")
    rows = [row for line in lines for row in judge_line(results, *line)]
    return Table(f"Sweep on {device}: {model}", COLUMNS, rows, {"model": model})
