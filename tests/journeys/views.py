"""How a run was being looked at is never lost: by a restart, by leaving it, or by a larger plot."""

import random
import re

from user import pdf_text

N_VARIABLES = 300


def check_chains(user, name):
    source = random.Random(1)
    header = ",".join(["chain", *(f"v{i}x" for i in range(N_VARIABLES))])
    rows = (
        ",".join([str(chain), *(f"{source.gauss(0, 1):.3f}" for _ in range(N_VARIABLES))])
        for chain in (1, 2)
        for _ in range(200)
    )
    user.cli("mcmc", user.write("draws.csv", "\n".join([header, *rows, ""])), "--name", name)


def test_each_view_is_as_it_was_after_a_restart(user):
    for name in "First", "Second":
        check_chains(user, name)
    user.launch()
    user.open_run("^First$")
    user.find("image", "^Trace")
    user.pick_item("v271x")
    user.tab_to(user.find("image", "^Trace of v271x"))  # The list is one stop on the way.
    user.press("2", "s", *["plus"] * 4)
    before = pdf_text(user.export_plot("before.pdf"))
    assert "Chain 2" not in before and "mean of" in before and not re.search(r"\b200\b", before)

    user.open_run("^Second$")
    user.wait_for_title("Second")
    user.find("image", "^Trace")
    user.pick_item("v12x")
    user.pick_item("v34x", keeps_others=True)
    user.find("image", "^v12x against v34x|^v34x against v12x")
    user.quit()

    user.launch()
    user.open_run("^Second$")
    user.find("image", "^v12x against v34x|^v34x against v12x")
    user.open_run("^First$")
    user.find("image", "^Trace of v271x")
    assert "v271x" in user.table().labels()
    assert pdf_text(user.export_plot("after.pdf", "Trace")) == before


def test_a_plot_fills_the_window_and_the_way_leads_back(user):
    for name in "First", "Second":
        check_chains(user, name)
    user.launch()
    user.open_run("^First$")
    user.click(user.wait_for(lambda: user.table().search("label", "^R-hat$"), "a heading")[0])
    user.push("^Enlarge “Autocorrelation”")
    width = user.find("frame").box[2]
    user.wait_for(lambda: user.find("image", "^Autocorrelation").box[2] > 0.95 * width, "its size")
    user.screenshot("enlarged")
    user.press("Escape")
    user.find("image", "^Trace")

    user.press("alt+3")
    user.find("label", "^plateau-cli mcmc")
    user.open_run("^Second$")
    user.wait_for_title("Second")
    user.press("ctrl+h")
    user.wait_for_title("All Runs")
    for title in "Second", "First":
        user.press("alt+Left")
        user.wait_for_title(title)
    user.find("label", "^plateau-cli mcmc")
    user.press("alt+Left")
    user.find("image", "^Trace")
