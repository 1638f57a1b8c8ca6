"""Looking at the variables of a sampler, alone and together."""

import random
import shutil
from pathlib import Path

from screen import Atspi, xdotool
from user import pdf_text, read_csv

RELEASED_HISTORY = Path(__file__).parents[1] / "cli/releases/0.1.0/history.db"
LABELS = {"omegam": r"\Omega_m", "hubble": "H", "tilt": "n", "depth": "d"}


def open_chains(user):
    """A GetDist run, whose files are gone by the time that it is looked at."""
    source = random.Random(1)
    lines = (f"{name}\t{label}\n" for name, label in LABELS.items())
    paths = [user.write("run.paramnames", "".join(lines))]
    for chain in 1, 2:
        rows = (" ".join(str(source.gauss(i, 1)) for i in range(5)) for _ in range(400))
        paths.append(user.write(f"run_{chain}.txt", "".join(f"1 {row}\n" for row in rows)))
    user.launch(*paths[1:], corner="omegam,hubble")
    user.start()
    user.wait_for_status("Finished")
    user.wait_for_title("run")
    for path in paths:
        path.unlink()


def name_in_list(user, label):
    def look():
        table = user.table()
        return next((w for w in table.search("label", f"^{label}$") if w.box[2] > 0), None)

    return user.wait_for(look, f"the row of {label}")


def tick(user, label):
    left, top, _, height = name_in_list(user, label).box
    user.click_at(left - 13, top + height / 2)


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
    boxes = [w for w in user.table().descendants(()) if w.has_state(Atspi.StateType.CHECKED)]
    assert {box.name for box in boxes} == {"d", "H", "n"}
    next(box for box in boxes if box.name == "d").activate()  # As a screen reader does.
    user.find("image", "^n against H")
    user.click(name_in_list(user, "R-hat"))  # A sorted list must go in good order.
    user.press("ctrl+h")
    user.wait_for_title("All Runs")
    assert user.stored_runs() == stored


def test_variables_are_found_by_name_and_picked_by_keyboard(user):
    open_chains(user)
    user.pick_item("tilt")
    for plot in "Trace", "Autocorrelation", "Density", "Ranks":
        user.find("image", f"^{plot} of n")
    user.pick_item("omega", keeps_others=True)
    user.find("image", "^Ω_?m against n")
    user.pick_item("depth", keeps_others=True)
    assert panels_of_corner(user) == ["n", "Ω_m / n", "Ω_m", "d / n", "d / Ω_m", "d"]


def test_a_cell_of_the_correlations_opens_its_pair(user):
    open_chains(user)
    user.pick_item("hubble")
    user.find("image", "^Trace of H")
    xdotool("mousemove", 1919, 1079)  # Over the plot, it would choose the first cell.
    user.press("alt+2")
    plot = user.find("image", "^Correlations")
    user.tab_to(plot)
    user.press("period", "period")  # The middle cell, and then the one to its right.
    user.wait_for(lambda: plot.description.startswith("H\nn\n"), "the cell to be read out")
    user.press("Return")
    user.find("image", "^H against n")
    user.screenshot("pair")
    user.press("alt+Left")
    user.find("image", "^Correlations")
    user.press("alt+1")
    user.find("image", "^Autocorrelation of H")


def test_a_run_of_the_last_release_is_explored(user):
    user.launch("--history", shutil.copy(RELEASED_HISTORY, user.home))
    user.open_run("^Zürich")
    user.wait_for_status("Finished")
    user.pick_item("sigma")
    for plot in "Trace", "Autocorrelation", "Density", "Ranks":
        user.find("image", f"^{plot} of sigma")
    user.pick_item("mu", keeps_others=True)
    user.find("image", "^mu against sigma")
    assert "68 %" in pdf_text(user.export_plot("joint.pdf", "Joint plot"))


def test_questions_are_answered_in_place(user):
    """A funnel: theta has the sd tau, whose logarithm is a standard normal."""
    source = random.Random(1)
    taus = [source.lognormvariate(0, 1) for _ in range(2000)]
    rows = "".join(f"{i},{source.gauss(0, tau)},{tau}\n" for i, tau in enumerate(taus))
    user.launch(user.write("draws.csv", "draw,theta,tau\n" + rows))
    user.start()
    user.wait_for_status("Finished")
    user.push("^More")
    user.fill("Derive", "spread=log(tau)")
    name_in_list(user, "spread")
    user.fill("Probability of", "spread>1")
    user.find("label", r"^0\.1[4-7]\d*$")
    user.screenshot("probability")
    user.press("Escape")
    user.pick_item("theta")
    user.pick_item("spread", keeps_others=True)
    user.find("image", "^spread against theta")
    user.screenshot("funnel")
