"""Picking a network's sequences and channels, and playing them."""

import math
import re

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


def pick_by_search(user, name):
    user.press("ctrl+f")
    user.type(name)
    user.press("Return")


def playhead(user):
    return int(re.search(r"\d+", user.find("label", r"^Step \d+( of \d+)?$").name)[0])


def click_within(widget, across, down):
    left, top, width, height = widget.box
    xdotool("mousemove", int(left + across * width), int(top + down * height), "click", 1)
