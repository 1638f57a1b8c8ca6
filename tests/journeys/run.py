"""Runs one file of journeys through the real window: run.py BUILD_FOLDER FILE [NAME...]

It makes a display and a session bus of its own, and reports in TAP. Each test_ function gets a
User with an empty home folder. With PLATEAU_SCREENSHOTS=FOLDER, pictures of the pages are kept.
PLATEAU_PATIENCE is the seconds for which anything is awaited.
"""

import os
import runpy
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from unittest import SkipTest

from user import User

KEPT_VARIABLES = (
    "PATH",
    "LD_LIBRARY_PATH",
    "PLATEAU_PATIENCE",
    "PLATEAU_SCREENSHOTS",
    "PLATEAU_SHARED",
)
INSIDE = "PLATEAU_JOURNEY_HOME"


def start_display():
    reader, writer = os.pipe()
    options = ["-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    options += ["-r"]  # No auto-repeat, or a busy machine would turn one press into several.
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(writer), *options], pass_fds=[writer], stderr=subprocess.DEVNULL
    )
    os.close(writer)
    with os.fdopen(reader) as numbers:
        return server, ":" + numbers.readline().strip()


def enter_session():
    server, display = start_display()
    with server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        environment |= {INSIDE: folder, "HOME": folder, "XDG_RUNTIME_DIR": folder}
        environment |= {"DISPLAY": display, "LANG": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
        # The bus and its services talk on standard output, so the report takes another way.
        report = os.dup(sys.stdout.fileno())
        environment["PLATEAU_JOURNEY_REPORT"] = str(report)
        try:
            command = ["dbus-run-session", "--", sys.executable, "-B", *sys.argv]
            return subprocess.call(command, env=environment, stdout=sys.stderr, pass_fds=[report])
        finally:
            server.terminate()


def run_test(test, user):
    """Returns the start and the end of the test's line in the report."""
    try:
        with user:
            test(user)
    except SkipTest as reason:
        return "ok", f" # SKIP {reason}"
    except Exception:
        return "not ok", "".join(f"\n# {line}" for line in traceback.format_exc().splitlines())
    return "ok", ""


def run_tests(build, path, *wanted):
    tests = {
        name.removeprefix("test_"): test
        for name, test in runpy.run_path(path).items()
        if name.startswith("test_") and (not wanted or name.removeprefix("test_") in wanted)
    }
    has_failed = False
    with os.fdopen(int(os.environ["PLATEAU_JOURNEY_REPORT"]), "w", buffering=1) as report:
        print(f"1..{len(tests)}", file=report)
        for number, (name, test) in enumerate(tests.items(), 1):
            started = time.monotonic()
            outcome, remark = run_test(test, User(Path(build).resolve(), Path.home() / name))
            print(f"{outcome} {number} - {name}{remark}", file=report)
            print(f"# {time.monotonic() - started:.0f} s", file=report)
            has_failed |= outcome != "ok"
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(run_tests(*sys.argv[1:]) if INSIDE in os.environ else enter_session())
