"""Picking a network's sequences and channels, and playing them."""

import math

from screen import xdotool
from user import read_csv

N_STEPS = 41
NAMES = [f"{task}_{take}" for task in ("box", "cup") for take in range(1, 9)]


def grip(name, step):
    return round(math.sin(step / 7 + NAMES.index(name)), 4)


def open_network(user):
    rows = [
        f"{name},{step + index},{math.cos(step / 6 + index // 8):.4f},{grip(name, step)}\n"
        for index, name in enumerate(NAMES)
        for step in range(N_STEPS)
    ]
    path = user.write("tasks.csv", "sequence,x,y,grip\n" + "".join(rows))
    user.launch("--job", "mtrnn", path, iterations=30, fast=8, slow=4, keep="x", threads=1)
    user.start()
    user.wait_for_status("Finished")
    user.find("image", "^Activity")


def playhead(user):
    return int(user.find("label", r"^Step \d+ of \d+$").name.split()[1])


def wait_for_playhead(user, low, high):
    user.wait_for(lambda: low <= playhead(user) <= high, f"a step from {low} to {high}")


def test_a_late_sequence_and_a_third_channel_are_scrubbed(user):
    open_network(user)
    user.pick_item("cup_7")
    user.find("image", "^Activity: “cup_7”")
    user.click(user.find("label", "^Channels$"))
    user.wait_for(lambda: "grip" in user.table().labels(), "the list of channels")
    user.pick_item("grip", keeps_others=True)
    plot = user.find("image", "^Closed loop: “cup_7”")
    user.wait_for(lambda: "grip against Step" in plot.description, "the third channel")

    rows = read_csv(user.export_plot("channels.csv", "Channels"))
    assert {row["panel"] for row in rows} == {"x / Step", "y / Step", "grip / Step"}
    shown = {"Target": [], "Closed loop": []}
    for row in rows:
        if row["panel"] == "grip / Step":
            shown[row["series"].removesuffix(": cup_7")].append(float(row["y"]))
    assert shown["Target"] == [grip("cup_7", step) for step in range(N_STEPS)]
    stored = read_csv(user.export_results() / "closed_loop.csv")
    assert shown["Closed loop"] == [float(r["grip"]) for r in stored if r["sequence"] == "cup_7"]

    user.tab_to(user.find("slider", "^Playhead$"))
    user.press("Right", "Right", "Right", "Page_Up")
    wait_for_playhead(user, 13, 13)

    # The axis takes up some of the width, so the steps are only roughly where the shares say.
    left, top, width, height = plot.box
    middle, right, level = left + width // 2, left + width * 7 // 8, top + height // 2
    user.click_at(middle, level)
    wait_for_playhead(user, 15, 21)
    xdotool("mousedown", 1, "mousemove_relative", 20, 0)
    xdotool("mousemove_relative", right - middle - 20, 0)
    wait_for_playhead(user, 32, 37)
    xdotool("mouseup", 1)
    user.screenshot("scrubbed")

    user.push("^Play$")
    wait_for_playhead(user, N_STEPS - 1, N_STEPS - 1)
    user.find("push button", "^Play$")
