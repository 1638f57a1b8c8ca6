"""Looking at the variables of a sampler, alone and together."""

import random

from screen import xdotool
from user import read_csv

LABELS = {"omegam": r"\Omega_m", "hubble": "H", "tilt": "n", "depth": "d"}


def open_chains(user):
    """A GetDist run, whose files are gone by the time that it is looked at."""
    source = random.Random(1)
    paths = [user.write("run.paramnames", "".join(f"{n}\t{l}\n" for n, l in LABELS.items()))]
    for chain in 1, 2:
        rows = (" ".join(str(source.gauss(i, 1)) for i in range(5)) for _ in range(400))
        paths.append(user.write(f"run_{chain}.txt", "".join(f"1 {row}\n" for row in rows)))
    user.launch(*paths[1:], corner="omegam,hubble")
    user.start()
    user.wait_for_status("Finished")
    for path in paths:
        path.unlink()


def click_at(user, left, top):
    xdotool("mousemove", "--window", user.window, round(left), round(top), "click", 1)


def name_in_list(user, label):
    def look():
        table = user.table()
        return next((w for w in table.search("label", f"^{label}$") if w.box[2] > 0), None)

    return user.wait_for(look, f"the row of {label}")


def tick(user, label):
    left, top, _, height = name_in_list(user, label).box
    click_at(user, left - 13, top + height / 2)


def panels_of_corner(user):
    user.find("image", "^Credible regions")
    rows = read_csv(user.export_plot("corner.csv", "Corner plot"))
    return list(dict.fromkeys(row["panel"] for row in rows))


def test_three_ticked_variables_give_their_corner_plot_in_that_order(user):
    open_chains(user)
    stored = user.stored_runs()
    user.click(name_in_list(user, "d"))
    user.find("image", "^Autocorrelation of d")
    tick(user, "H")
    user.find("image", "^H against d")
    user.find("image", "^Trace of H")
    tick(user, "n")
    assert panels_of_corner(user) == ["d", "H / d", "H", "n / d", "n / H", "n"]
    user.screenshot("corner")
    assert user.stored_runs() == stored


def test_three_variables_are_picked_by_keyboard_and_found_by_name(user):
    open_chains(user)
    user.press("ctrl+f")
    user.type("tilt")
    user.press("Return")
    user.find("image", "^Trace of n")
    user.type("omega")
    user.wait_for(lambda: "H" not in (names := user.table().labels()) and "Ω_m" in names, "Ω_m")
    user.press("shift+Return")
    user.find("image", "^Ω_m against n")
    user.type("depth")
    user.press("shift+Return")
    assert panels_of_corner(user) == ["n", "Ω_m / n", "Ω_m", "d / n", "d / Ω_m", "d"]


def show_figure(user, title):
    user.find("page tab", "Figures").activate()
    for _ in range(200):
        if (plot := user.sees("image", title)) and plot.is_focused:
            return plot
        user.press("Tab")
    raise AssertionError(f"The keyboard does not reach “{title}”")


def test_a_cell_of_the_correlations_opens_its_pair(user):
    open_chains(user)
    left, top, width, height = show_figure(user, "^Correlations").box
    user.screenshot("correlations")
