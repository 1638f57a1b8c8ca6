"""Two hundred runs in one window."""

import json
import subprocess

from samples import MATRIX

# The store keeps a small entry for each run that it has seen, even a deleted one.
MOST_OBJECTS_A_RUN = 1.5
MOST_BYTES_A_RUN = 10_000


def test_runs_leave_nothing_behind(user):
    command = [user.build / "tests/journeys/many-runs", "nmf", user.write("m.csv", MATRIX), "rank", "2"]
    settings = {"GOBJECT_DEBUG": "instance-count", "G_SLICE": "always-malloc", "GTK_A11Y": "none"}
    left = json.loads(subprocess.check_output(command, env=user.environment | settings))
    assert left["objects_before"] > 0, "GLib does not count objects"
    assert left["objects"] <= MOST_OBJECTS_A_RUN * left["runs"], left
    assert left["bytes"] <= MOST_BYTES_A_RUN * left["runs"], left
