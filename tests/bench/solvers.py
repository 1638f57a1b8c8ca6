"""Times the solvers and readers beside their peers."""

import importlib
import os
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

from program import time_workloads
from table import Column, Table, judge
from targets import BY_DEVICE, Target

PLAIN = "/plain"  # The path for older cards, on which cuBLAS takes a large MTRNN's steps.

COLUMNS = [
    Column("", "key"),
    Column("Ours, ms", "milliseconds", "{:.3f}"),
    Column("Peer, ms", "peer_milliseconds", "{:.3f}"),
    Column("Ratio", "ratio", "{:.2f}x"),
    Column("Reach", "reach", "{:.2g}x"),
    Column("", "verdict"),
    Column("Floor", "share_of_floor", "{:.0%}"),
    Column("Fastest peer", "peer"),
    Column("Workload", "description"),
]


def choose_targets(device, keys):
    """A key that has no target on this device, such as hals:500,300,7, is timed all the same."""
    known = {target.key: target for target in BY_DEVICE[device]}
    return [known.get(key, Target(key)) for key in keys or known]


def time_plateau(options, device, targets):
    results = {}
    for n_threads in sorted({target.n_threads for target in targets}, reverse=True):
        alike = [target for target in targets if target.n_threads == n_threads]
        wanted = (
            key for target in alike for key in (target.workload or target.key, target.baseline)
        )
        keys = [key for key in dict.fromkeys(wanted) if key]
        tuned = [key for key in keys if not key.endswith(PLAIN)]
        model, found = time_workloads(options, device, tuned, f"--threads={n_threads}")
        results |= found
        for key in set(keys) - set(tuned):
            plain = os.environ | {"PLATEAU_CUDA_PLAIN": "1"}
            _, found = time_workloads(options, device, [key.removesuffix(PLAIN)], environment=plain)
            results[key] = found.popitem()[1]
    return model, results


def import_peers(device):
    name = "gpu" if device == "cuda" else "cpu"
    try:
        return importlib.import_module(f"peers.{name}")
    except ImportError as error:
        sys.exit(f"{error}. Install tests/bench/requirements-{name}.txt, or pass --no-peers.")


def time_peers(peers, row, toy):
    """One that fails does not cost the others their times."""
    workload, _, products = row["key"].partition("/")
    for name, peer in peers.BY_WORKLOAD.get(workload, {}).items():
        start = time.perf_counter()
        try:
            row["peers"][name] = milliseconds = peers.measure(peer, toy, products == "tf32")
        except RuntimeError as error:
            traceback.print_exc()
            row["error"] = f"{name}: {str(error).splitlines()[0]}"
        else:
            seconds = time.perf_counter() - start
            print(
                f"{row['key']}, {name}: {milliseconds:.3f} ms ({seconds:.0f} s in all)",
                file=sys.stderr,
            )


def floor_milliseconds(target, rates):
    operations, bytes_moved, waiting_ms = target.floor
    arithmetic = operations / rates["tf32" if target.key.endswith("/tf32") else "exact"]
    return max(arithmetic, bytes_moved / rates.get("bytes", float("inf")), waiting_ms)


def compare(row, target, rates):
    ours = row.get("milliseconds")
    if ours and row["peers"]:
        name, fastest = min(row["peers"].items(), key=lambda peer: peer[1])
        row |= {"peer": name, "peer_milliseconds": fastest, "ratio": fastest / ours}
        row["reach"] = target.reach
    if ours and rates:
        row["share_of_floor"] = floor_milliseconds(target, rates) / ours or None
    if target.reach and "ratio" not in row:
        return judge(row, None)
    return judge(row, not target.reach or row["ratio"] >= target.reach)


def measure(options, device, keys=()):
    targets = choose_targets(device, keys)
    with ThreadPoolExecutor() as threads:
        timing = threads.submit(time_plateau, options, device, targets)
        if device == "cpu":  # On a GPU, the slow import can pass meanwhile without disturbing.
            timing.result()
        peers = None if options.no_peers else import_peers(device)
    model, results = timing.result()
    rates = peers.rates() if peers and not options.toy else None
    rows = []
    for target in targets:
        row = results[target.workload or target.key] | {"key": target.key, "peers": {}}
        if "milliseconds" in results.get(target.baseline, ()):
            row["peers"][f"our {target.baseline}"] = results[target.baseline]["milliseconds"]
        if peers:
            time_peers(peers, row, options.toy)
        rows.append(compare(row, target, rates))
    facts = {"model": model, "rates_per_ms": rates, "versions": peers and peers.VERSIONS}
    return Table(f"Solvers on {device}: {model}", COLUMNS, rows, facts)
