"""Someone at the window, with a home folder of their own."""

import csv
import itertools
import json
import os
import re
import subprocess
from pathlib import Path
from unittest import SkipTest

import screen
from screen import xdotool

SHARED = Path(os.environ.get("PLATEAU_SHARED", Path(__file__).parents[3] / "shared"))
MOST_TAB_STOPS = 100
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
SETTINGS = """[Settings]
gtk-font-name=Cantarell 11
gtk-enable-animations=false
gtk-cursor-blink=false
"""


def shared(path):
    if not (SHARED / "data").is_dir():
        raise SkipTest("the real data is not here")
    return SHARED / path


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def pdf_text(path):
    return subprocess.check_output(["pdftotext", path, "-"], text=True)


class User:
    def __init__(self, build, home):
        self.build, self.home = build, home
        self.process = self.application = self.window = None
        self.log = home / "stderr.txt"
        self.environment = os.environ | {
            "HOME": str(home),
            "GDK_BACKEND": "x11",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "G_DEBUG": "fatal-warnings",
            "OMP_WAIT_POLICY": "passive",
        }
        self.write(".config/gtk-4.0/settings.ini", SETTINGS)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        """A journey ends with the window closing in good order."""
        try:
            if self.process is not None and error is None:
                self.wait_for(lambda: self.application.search("label"), "a last look at the text")
                self.quit()
        finally:
            if self.process is not None:
                self.screenshot(f"failure-{self.home.name}")
                self.kill()

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    # The programs

    def launch(self, *arguments, **settings):
        """The settings are parameters of the form."""
        for key, value in settings.items():
            arguments += ("--set", f"{key.replace('_', '-')}={value}")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [self.build / "plateau", *arguments],
                cwd=self.home,
                env=self.environment,
                stderr=log,
                restore_signals=False,  # A limit on file size is then an error, as a full disk is.
            )
        self.application = self.wait_for(lambda: screen.application(self.process.pid), "Plateau")
        self.window = self.focus(".")

    def quit(self):
        self.process.terminate()
        self.expect_exit()

    def expect_exit(self):
        status = self.process.wait(screen.PATIENCE_SECONDS)
        self.process = None
        assert status == 0, f"Plateau ended with status {status}\n{self.log.read_text()}"
        assert not re.search("WARNING|CRITICAL", self.log.read_text()), self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process = None

    def start_cli(self, *arguments):
        command = [self.build / "plateau-cli", *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.home, env=self.environment, stdout=subprocess.PIPE
        )

    def cli(self, *arguments):
        with self.start_cli(*arguments) as process:
            output = process.stdout.read()
        assert process.returncode == 0, f"plateau-cli {arguments} failed"
        return output

    def stored_runs(self):
        return json.loads(self.cli("runs", "--json"))

    # Looking

    def wait_for(self, condition, what, **options):
        def while_alive():
            assert self.process.poll() is None, f"Plateau died\n{self.log.read_text()}"
            return condition()

        return screen.wait_for(while_alive, what, **options)

    def sees(self, role, pattern=""):
        return next(iter(self.application.search(role, pattern)), None)

    def find(self, role, pattern="", **options):
        return self.wait_for(lambda: self.sees(role, pattern), f"{role} “{pattern}”", **options)

    def wait_until_gone(self, role, pattern):
        self.wait_for(lambda: not self.sees(role, pattern), f"{role} “{pattern}” to go")

    def wait_for_title(self, title):
        self.wait_for(lambda: xdotool("getwindowname", self.window) == title, f"the page {title}")

    def run_heading(self):
        return self.find("push button", "(Add|Remove) Star").parent

    def wait_for_status(self, pattern, **options):
        """Returns the line under the name of the run that is shown."""
        line = self.run_heading().children[0].children[0].children[1]

        def has_come():
            text = line.name
            assert re.match(pattern, text) or not re.match("Failed", text), "The run failed"
            return re.match(pattern, text) and text

        return self.wait_for(has_come, f"the status {pattern}", **options)

    def table(self):
        def look():
            return next((t for t in self.application.search("tree table") if t.labels()), None)

        return self.wait_for(look, "a table")

    def metric(self, label):
        """Returns the number under a label in a run's heading."""
        heading = self.run_heading()
        tiles = self.wait_for(lambda: heading.search("label", f"^{label}$"), f"the {label}")
        number = tiles[0].parent.children[1].name.split()[0]
        return float(number.replace("×10", "e").translate(PLAIN))

    def screenshot(self, name):
        if folder := os.environ.get("PLATEAU_SCREENSHOTS"):
            # Only for the picture's sake: no journey depends on it.
            xdotool("mousemove", 1919, 1079, "sleep", 1.5)
            size = re.findall(r"\d+x\d+", xdotool("getwindowgeometry", self.window))
            crop = ["-crop", f"{size[0]}+0+0", "+repage"] if size else []
            subprocess.run(["import", "-window", "root", *crop, f"{folder}/{name}.png"])

    # Acting

    def windows(self, title):
        return xdotool(
            "search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", title
        )

    def focus(self, title):
        """There is no window manager to do it."""

        def takes_focus():
            window = self.windows(title).split("\n")[0]
            return window and xdotool("windowfocus", window, "getwindowfocus") == window and window

        return self.wait_for(takes_focus, f"the window “{title}”")

    def return_from(self, title):
        self.wait_for(lambda: not self.windows(title), f"the window “{title}” to close")
        xdotool("windowfocus", "--sync", self.window)

    def press(self, *keys):
        xdotool("key", *keys)

    def type(self, text):
        """For a letter that the keyboard lacks, xdotool changes a key and changes it straight back,
        before a busy program has looked the key up. So GTK is given such a letter by its number."""
        for is_ascii, letters in itertools.groupby(text, str.isascii):
            if is_ascii:
                xdotool("type", "--", "".join(letters))
                continue
            for letter in letters:
                self.press("ctrl+shift+u", *f"{ord(letter):x}", "space")

    def enabled(self, role, pattern):
        def look():
            return next((w for w in self.application.search(role, pattern) if w.is_sensitive), 0)

        return self.wait_for(look, f"{role} “{pattern}” to be enabled")

    def push(self, pattern):
        self.enabled("push button", pattern).activate()

    def click(self, widget):
        self.wait_for(lambda: widget.box[2] > 0, "the widget to have a size")
        left, top, width, height = widget.box
        xdotool(
            "mousemove", "--window", self.window, left + width // 2, top + height // 2, "click", 1
        )

    def click_at(self, left, top):
        xdotool("mousemove", "--window", self.window, round(left), round(top), "click", 1)

    def open_run(self, name):
        """Clicks it in the sidebar, since a recent file may have the same name."""
        runs = self.find("list", "^Runs$")
        self.click(self.wait_for(lambda: runs.search("label", name), f"the run {name}")[0])

    def pick_item(self, name, keeps_others=False):
        """Picks the first match of a search on the Explore page."""
        self.press("ctrl+f", "ctrl+a")
        self.type(name)
        self.press("shift+Return" if keeps_others else "Return")

    def resize(self, width, height):
        xdotool("windowsize", "--sync", self.window, width, height)

    def field(self, label):
        """Finds the entry of a parameter by the title of its row."""

        def look():
            rows = self.application.search("list item", f"^{label}( {label})?$")
            fields = (field for row in rows for field in row.search("text|spin button"))
            return next(fields, None)

        return self.wait_for(look, f"the row “{label}”")

    def fill(self, label, value):
        self.field(label).set_text(str(value))

    def tab_to(self, widget):
        """The window answers only after it has taken the key, so no stop is missed."""
        for _ in range(MOST_TAB_STOPS):
            if widget.is_focused:
                return
            self.press("Tab")
        raise AssertionError(f"The keyboard does not reach “{widget.name}”")

    def choose(self, action):
        """Does what an item of the window's menus does."""
        frame = self.find("frame")
        names = [name for name, *_ in frame.ask("Action.GetActions")[0]]
        frame.ask("Action.DoAction", "(i)", names.index(action))

    def expand(self, title):
        self.tab_to(self.find("label", f"^{title}$").enclosing("list item"))
        self.press("Return")

    def pick(self, menu, steps_down):
        self.tab_to(menu.children[0])
        self.press("space", *["Down"] * steps_down, "Return")

    def open_example(self, title):
        self.push(title)
        self.wait_for_title("New Run")

    def start(self):
        self.enabled("push button", "Start")
        self.press("ctrl+Return")
        self.wait_until_gone("push button", "Start")

    def choose_path(self, title, path):
        """Types into the file chooser, which ignores Return until it has looked the path up."""
        self.focus(title)
        # With text after the cursor, it does not race the typing with completions of its own.
        self.press("ctrl+l", "ctrl+a", "numbersign", "Left")
        self.type(str(path))
        self.press("Delete")

        def has_closed():
            if window := self.windows(title):
                xdotool("key", "--window", window, "Return")
                xdotool("keyup", "Return")  # The above dies with it held if the window goes first.
            return not window

        self.wait_for(has_closed, "the file chooser to close")

    def export_results(self):
        """Returns the folder that they are in."""
        parent = self.home / f"export-{len(list(self.home.glob('export-*')))}"
        parent.mkdir()
        self.press("ctrl+shift+e")
        self.choose_path("^Export Results$", f"{parent}/")
        self.return_from("^Export Results$")
        whole = self.wait_for(lambda: [f for f in parent.iterdir() if not f.suffix], "the folder")
        return whole[0]

    def export_plot(self, name, label=None):
        """Saves the plot with that label, or the one in sight, in the format of the name."""
        path = self.home / name
        if label:
            self.push(f"^Export “{label}”")
        else:
            self.press("ctrl+e")
        self.focus("^Export Plot$")
        self.enabled("(push|toggle) button", path.suffix[1:].upper()).activate()
        self.screenshot("export")
        self.push("Export…")
        self.choose_path("^Save Plot$", path)
        self.return_from("^Export Plot$")
        return path
