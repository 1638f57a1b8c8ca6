"""Exploring a plot, by keyboard and by pointer. What is in view is read from its exported PDF."""

import re

from screen import xdotool
from user import pdf_text

N_DRAWS = 1000


def open_trace(user):
    """Draw i of chain c is c times i, so a value that is read out shows where it came from."""
    rows = (f"{chain},{chain * i}\n" for chain in (1, 2) for i in range(1, N_DRAWS + 1))
    user.launch("--job", "mcmc", user.write("draws.csv", "chain,mu\n" + "".join(rows)))
    user.start()
    user.wait_for_status("Finished")
    return user.find("image", "Trace")


def read_out(user, plot, *keys):
    """Returns the last two numbers that the plot tells a screen reader after the keys."""
    before = plot.description
    user.press(*keys)
    user.wait_for(lambda: plot.description != before, "a value to be read out")
    return [int(number) for number in re.findall(r"\d+", plot.description.replace(",", ""))[-2:]]


def test_a_plot_is_explored_by_keyboard(user):
    plot = open_trace(user)
    user.tab_to(plot)
    draw, value = read_out(user, plot, "period")
    chain = value // draw
    assert value == chain * draw and chain in (1, 2), plot.description
    assert read_out(user, plot, "greater") == [draw + 50, chain * (draw + 50)]
    assert read_out(user, plot, "n") == [draw + 50, (3 - chain) * (draw + 50)]

    user.press("2", "s", "s", *["plus"] * 6, *["Right"] * 10)
    text = pdf_text(user.export_plot("zoomed.pdf"))
    assert "Chain 1" in text and "Chain 2" not in text and "mean of 25" in text, text
    ticks = [int(number) for number in re.findall(r"\b\d{3,}\b", text)]
    assert ticks and all(540 <= tick <= 640 for tick in ticks), text

    user.press("0", "2", "l", "ctrl+c")
    user.find("label", "^Plot copied$")
    text = pdf_text(user.export_plot("whole.pdf"))
    assert "Chain 2" in text and "1000" in text and "10³" in text, text


def test_a_plot_is_zoomed_by_pointer(user):
    plot = open_trace(user)
    user.wait_for(lambda: plot.box[2] > 0, "the plot to have a size")
    left, top, width, height = plot.box

    def move_to(share):
        return "mousemove", "--window", user.window, int(left + share * width), top + height // 2

    xdotool(*move_to(0.5), "mousedown", 1, *move_to(0.55), *move_to(0.6), "mouseup", 1)
    user.screenshot("plot-zoomed")
    draw, _ = read_out(user, plot, "period")
    assert 420 < draw < 600, plot.description
    assert "\n200\n" not in pdf_text(user.export_plot("zoomed.pdf"))

    xdotool(*move_to(0.5), "click", "--repeat", 2, "--delay", 10, 1)
    assert "\n200\n" in pdf_text(user.export_plot("whole.pdf"))
