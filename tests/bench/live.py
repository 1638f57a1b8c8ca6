"""One step of the default network outside a job: network.h, ONNX Runtime and generate --stream."""

import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from jobs import COLUMNS, EXAMPLES, make_row
from program import run_job
from table import Table

DRIVER = Path(__file__).with_name("live-step.c.in")


def time_header(folder, n_steps):
    program = folder / "step"
    subprocess.run(["cc", "-O2", f"-I{folder}", "-xc", DRIVER, "-lm", "-o", program], check=True)
    return float(subprocess.check_output([program, str(n_steps)]))


def read_state(folder):
    name, *numbers = (folder / "states.csv").read_text().splitlines()[1].split(",")
    return name, [float(number) for number in numbers]


def time_onnx(folder, n_steps):
    import numpy as np
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "network.onnx", settings)
    feed = {"x": np.float32([[0, 0]]), "state": np.float32([read_state(folder)[1]])}
    start = time.process_time()
    for _ in range(n_steps):
        feed["x"], _ = session.run(None, feed)
    return (time.process_time() - start) * 1e6 / n_steps


def time_stream(options, folder, n_steps):
    """Return the 99th percentile of the round trips, in ms."""
    command = [options.cli, "generate", folder / "network.safetensors", "--stream"]
    command += ["--state", read_state(folder)[0]]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    seconds = []
    with subprocess.Popen(command, **pipes) as process:

        def ask(line):
            process.stdin.write(line)
            process.stdin.flush()
            return process.stdout.readline()

        ask(b"x (cm),y (cm)\n")
        row = b",\n"
        for _ in range(n_steps):
            start = time.perf_counter()
            row = ask(row)
            seconds.append(time.perf_counter() - start)
    return sorted(seconds)[n_steps * 99 // 100] * 1000


def measure(options):
    n_steps = 100 if options.toy else 20_000
    brief = ["--iterations=2"] if options.toy else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = [*brief, "--after-end=run", f"--out={folder}", "--figures=none"]
        run_job(options, folder, "mtrnn", EXAMPLES / "strokes.csv", *flags)
        step = time_header(folder, 10 * n_steps)
        trip = time_stream(options, folder, n_steps)
        rows = [
            make_row("L1", step, 20, "µs", "A step through network.h"),
            make_row("L2", trip, 1, "ms", "A round trip through --stream, 99th percentile"),
        ]
        if not options.no_peers and find_spec("onnxruntime"):
            peer = {"key": "L1/onnx", "value": time_onnx(folder, n_steps), "unit": "µs"}
            rows.insert(1, peer | {"description": "The same in ONNX Runtime, from Python"})
    return Table("Running live", COLUMNS, rows, {})
