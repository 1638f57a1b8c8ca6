"""The window, through plateau-bench-window, on a display of its own that draws in software."""

import statistics
import tempfile
from pathlib import Path

from jobs import COLUMNS, EXAMPLES, make_row
from program import run_for_report, run_job
from table import Table

DISPLAY = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x900x24 -nolisten tcp"]
SETTINGS = ["GDK_BACKEND=x11", "GSK_RENDERER=cairo", "GTK_A11Y=none", "GSETTINGS_BACKEND=memory"]


class Window:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.n_repeats = 1 if options.toy else 3
        self.stalls = {}

    def size(self, n):
        return n // 100 if self.options.toy else n

    def play_once(self, scene, size, history=None):
        program = Path(self.options.program).with_name("plateau-bench-window")
        history = history or self.folder / f"{scene}.db"
        places = [f"XDG_DATA_HOME={self.folder}", f"XDG_STATE_HOME={self.folder}"]
        command = [*DISPLAY, "env", *SETTINGS, *places, f"PLATEAU_HISTORY={history}", program]
        return run_for_report([*command, scene, str(size)])

    def play(self, scene, size=0, history=None):
        """Return the median of each time."""
        reports = [self.play_once(scene, size, history) for _ in range(self.n_repeats)]
        times = {
            key: statistics.median(report[key] for report in reports)
            for key in reports[0]
            if key != "scene"
        }
        self.stalls |= {key: time for key, time in times.items() if key.startswith("stall")}
        return times

    def first_draw(self):
        time = self.play("first-draw")["first draw"]
        return make_row("W1", time, 500, "ms", "From the launch to the first frame")

    def history(self):
        n_runs = self.size(10_000)
        run_job(self.options, self.folder, "mcmc", EXAMPLES / "chains.csv")
        history = max(self.folder.glob("[0-9]*.db"))
        self.play_once("copy-run", n_runs, history)
        time = self.play("history", n_runs, history)["history"]
        return make_row("W2", time, 1000, "ms", f"From the launch to a table of {n_runs:,} runs")

    def stop(self):
        time = self.play("stop", self.size(1000))["stop"]
        return make_row("W3", time, 1000, "ms", "From Stop to the stored run on the screen")

    def training(self):
        n_iterations = self.size(20_000)
        arguments = (
            "mtrnn",
            EXAMPLES / "strokes.csv",
            f"--iterations={n_iterations}",
            "--device=cpu",
        )
        unwatched, watched = [], []
        for _ in range(3 * self.n_repeats):  # In turn, since a machine's speed drifts.
            job = run_job(self.options, self.folder, *arguments)
            unwatched.append(job.run["seconds"]["compute"] * 1000)
            watched.append(self.play_once("training", n_iterations)["computing"])
        ratio = statistics.median(watched) / statistics.median(unwatched)
        return make_row("W4", ratio, 1.05, "x", "The MTRNN example with live plots, over without")

    def busy_machine(self):
        times = self.play("busy-machine", 1 if self.options.toy else 10)
        what = "On a busy machine, from Start to the loss"
        yield make_row("W6", times["appearing"], 2000, "ms", what)
        yield make_row("W7", times["moving"], 1000, "ms", "The longest that it then stands still")

    def comparison(self):
        n_seeds = 2 if self.options.toy else 20
        sweep = [f"--sweep=seed={','.join(map(str, range(1, n_seeds + 1)))}"]
        sweep += ["--sweep=tau-slow=5,10,20,30,40,50,70,100,150,200"]
        settings = "--iterations=200", "--fast=10", "--slow=4", "--device=cpu"
        run_job(self.options, self.folder, "mtrnn", EXAMPLES / "strokes.csv", *settings, *sweep)
        self.play("comparison", 10 * n_seeds, max(self.folder.glob("[0-9]*.db")))

    def longest_stalls(self):
        self.play("tour")
        self.comparison()
        self.play("wide-table", self.size(50_000))
        self.play("many-variables", self.size(50_000))
        for key, time in self.stalls.items():
            yield make_row("W5", time, 50, "ms", f"The main loop's longest {key}")


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        window = Window(options, Path(folder))
        rows = [window.first_draw(), window.history(), window.stop(), window.training()]
        rows += [*window.longest_stalls(), *window.busy_machine()]
    return Table("The window", COLUMNS, rows, {})
