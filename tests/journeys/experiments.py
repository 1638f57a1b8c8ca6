"""Many runs as one piece of work: sweeps, comparisons, tags, links and the table of all runs."""

import re

from samples import ENDLESS, MATRIX, WAVES, fit_on_the_command_line
from screen import Atspi, roles, xdotool
from user import pdf_text, read_csv

SMALL_NETWORK = "--iterations", 30, "--slow", 4, "--threads", 1, "--device", "cpu"


def sweep_networks(user):
    """Returns the runs, oldest first."""
    axes = "--sweep", "tau-slow=5,70", "--sweep", "fast=4,8"
    user.cli("mtrnn", user.write("waves.csv", WAVES), *SMALL_NETWORK, *axes)
    return user.stored_runs()[::-1]


def start_sweep(user, parameter_steps, values):
    user.expand("Sweep")
    user.pick(user.find("combo box", "Parameter to sweep"), parameter_steps)
    user.find("text", "Values to try").set_text(values)
    user.find("label", "^The sweep makes")
    user.start()


def in_table(user, role, pattern):
    """A table's cells are too many for the usual search."""

    def look():
        found = user.table().descendants(())
        return [w for w in found if roles[w] == role and re.search(pattern, w.name)]

    return user.wait_for(look, f"{role} “{pattern}” in the table")


def listed_ids(user, verb):
    return [int(box.name.split()[-1]) for box in in_table(user, "check box", f"^{verb} run")]


def shown_ids(user):
    boxes = in_table(user, "check box", "^Show run")
    return [int(b.name.split()[-1]) for b in boxes if b.has_state(Atspi.StateType.CHECKED)]


def compare_all(user, n_runs):
    user.launch()
    user.press("ctrl+h")
    user.find("label", f"^{n_runs} runs$")
    user.press("Down", "ctrl+a")
    user.find("label", f"^{n_runs} of {n_runs} selected$")
    user.press("ctrl+m")
    user.wait_for_title("Comparison")


def wait_for_ids(user, verb, ids):
    user.wait_for(lambda: listed_ids(user, verb) == ids, f"the rows {ids}")


def click_with(user, key, widget):
    xdotool("keydown", key)
    user.click(widget)
    xdotool("keyup", key)


def close(user):
    """Unlike a signal, this waits for what is yet to be stored or deleted."""
    user.press("ctrl+q")
    user.expect_exit()


def test_a_sweep_is_left_and_its_best_run_opened_later(user):
    user.launch("--job", "nmf", user.write("m.csv", MATRIX), rank=2)
    start_sweep(user, 1, "2,3,1")
    user.wait_for_title("Rank")
    user.find("label", "^3 runs · Finished")
    user.press("ctrl+n")
    user.wait_for_title("Plateau")
    assert not user.sees("label", "^rank 3$"), "The sweep is not folded"

    user.click(user.find("label", "^3 runs · m.csv$"))
    user.wait_for_title("Rank")
    best = min(user.stored_runs(), key=lambda run: run["metrics"]["relative_error"])
    user.find("label", rf"Best: run {best['id']} \(Relative error")
    user.find("image", "Results by parameter")
    user.screenshot("sweep-comparison")
    text = pdf_text(user.export_plot("curves.pdf", "Objective"))
    assert all(f"Rank {rank}" in text for rank in (1, 2, 3)) and "m.csv" not in text, text
    user.push("Open Best Run")
    user.wait_for_title(best["name"])
    user.find("label", "^rank 3$")
    user.press("alt+Left")
    user.wait_for_title("Rank")


def test_stop_all_stops_a_sweep(user):
    path = user.write("waves.csv", WAVES)
    user.launch("--job", "mtrnn", path, iterations=ENDLESS, slow=4, threads=1)
    start_sweep(user, 2, "4,6,8")
    user.find("label", "^0 of 3 runs done")
    user.find("image", "Loss")
    user.screenshot("sweep-running")
    user.press("ctrl+n")
    user.wait_for_title("Plateau")
    user.push("Stop All")
    user.wait_until_gone("push button", "Stop All")
    runs = user.stored_runs()[::-1]
    assert [run["status"] for run in runs] == ["stopped"] * 3
    assert [bool(run["metrics"]["iterations"]) for run in runs] == [True, False, False]
    user.press("ctrl+h")
    user.click(in_table(user, "label", "^waves.csv, ")[0])
    user.press("Return")
    user.find("label", "^This run was stopped before it began$")
    assert not user.sees("push button", "Use Result")


def test_a_comparison_is_found_as_it_was_left(user):
    runs = sweep_networks(user)
    by_loss = [run["id"] for run in sorted(runs, key=lambda run: -run["metrics"]["loss"])]
    user.launch()
    user.click(user.find("label", "^4 runs · waves.csv$"))
    user.wait_for_title("Fast units × slow timescale")
    wait_for_ids(user, "Show", [1, 2, 3, 4])
    assert "Weight range" not in user.table().labels()
    marked = [cell for cell in in_table(user, "label", r"\d") if cell.description == "Best"]
    least = min(run["metrics"]["loss"] for run in runs)
    assert any(abs(float(cell.name) / least - 1) < 5e-3 for cell in marked)

    heading = in_table(user, "label", "^Loss$")[0]
    user.click(heading)
    wait_for_ids(user, "Show", by_loss[::-1])
    user.tab_to(heading.parent.parent)
    user.press("Return")
    wait_for_ids(user, "Show", by_loss)
    user.click(in_table(user, "check box", "^Show run 2$")[0])
    user.press("F2")
    user.focus("^Rename Sweep$")
    user.type("Sizes <b>")
    user.press("Return")
    user.return_from("^Rename Sweep$")
    user.wait_for_title("Sizes <b>")
    user.pick(user.find("combo box", "What colour follows"), 2)
    menu = user.find("push button", "^What colour follows$")  # The part that has the focus.
    user.wait_for(lambda: menu.description == "Slow timescale", "the choice to be read out")
    plot = user.find("image", "Results by parameter")
    user.tab_to(plot)
    user.press("period", "greater")
    point = user.wait_for(
        lambda: re.match(r"Slow timescale (\d+)\D+Fast units\D+8\b", plot.description), "a point"
    )
    user.press("Return")
    user.wait_for_title(f"waves.csv, tau-slow {point[1]}, fast 8")
    close(user)

    user.launch()
    user.click(user.find("label", "^Sizes <b>$"))
    wait_for_ids(user, "Show", by_loss)
    user.find("image", "Loss")
    curves = {row["series"] for row in read_csv(user.export_plot("curves.csv", "Loss"))}
    assert curves == {
        "Slow timescale 5: Fast units 4",
        "Slow timescale 70: Fast units 4",
        "Slow timescale 70: Fast units 8",
    }, curves

    user.click(in_table(user, "label", "^Finished|Warning$")[0])
    user.press("Return")
    user.wait_for_title(runs[by_loss[0] - 1]["name"])


def test_a_sweep_folds_by_keyboard_and_is_deleted_whole(user):
    sweep_networks(user)
    fit_on_the_command_line(user, "--rank", 1)
    user.launch()
    user.click(user.find("label", "^4 runs · waves.csv$"))
    user.press("Right")
    user.find("label", "^fast 8, slow 70$")
    user.screenshot("sweep-unfolded")
    user.press("Left")
    user.wait_until_gone("label", "^fast 8, slow 70$")

    user.press("Delete")
    user.wait_until_gone("label", "^4 runs · waves.csv$")
    user.press("ctrl+z")
    user.wait_for_title("Fast units × slow timescale")
    user.choose("win.delete")
    user.wait_until_gone("label", "^4 runs · waves.csv$")
    close(user)
    assert [run["kind"] for run in user.stored_runs()] == ["nmf"]


def test_posteriors_open_on_a_variable_that_all_runs_have(user):
    for name, header in ("a.csv", "only_a,mu"), ("b.csv", "only_b,mu"):
        draws = "".join(f"{i / 7 + i * i % 5},{i * i % 17}\n" for i in range(200))
        user.cli("mcmc", user.write(name, f"{header}\n{draws}"))
    compare_all(user, 2)
    user.find("label", "different data")
    user.find("image", "Posteriors")
    rows = read_csv(user.export_plot("posterior.csv", "Posteriors"))
    assert {row["series"] for row in rows} == {"a.csv", "b.csv"}
    assert not user.sees("push button", "Open Best Run")

    user.click(in_table(user, "check box", "^Show run 1$")[0])
    user.wait_for(lambda: shown_ids(user) == [2], "one check")
    close(user)
    compare_all(user, 2)
    assert shown_ids(user) == [2]


def test_tags_and_links_outlast_a_restart(user):
    fit_on_the_command_line(user, "--rank", 1, "--name", "First")
    user.cli("rerun", 1, "--name", "Second")
    user.launch()
    user.click(user.find("label", "^First$"))
    user.wait_for_status("Finished")
    user.press("ctrl+d")
    user.fill("Rank", 2)
    user.start()
    user.wait_for_status("Finished")
    user.press("alt+3")
    user.push("Tag This Run")
    user.tab_to(user.find("text", "New tag"))
    user.type("paper, <b>&")
    user.press("Return", "Escape")
    user.find("label", "^<b>&, paper$")
    close(user)
    assert [run["tags"] for run in user.stored_runs()] == [["<b>&", "paper"], [], []]

    user.launch()
    user.click(user.find("label", "^<b>&, paper$"))
    user.wait_for_status("Finished")
    user.press("alt+3")
    user.find("label", "^From run$")
    user.screenshot("tags-and-links")
    user.push("^Open run 1,")
    user.press("alt+3")
    user.find("label", "^Led to$")
    user.find("push button", "^Open run 3,")
    user.push("^Open run 2,")
    user.wait_for_title("Second")


def test_runs_are_selected_in_every_way_and_tagged(user):
    sweep_networks(user)
    user.launch()
    user.press("ctrl+h")
    wait_for_ids(user, "Select", [4, 3, 2, 1])
    names = in_table(user, "label", "^waves.csv, ")
    user.click(names[0])
    click_with(user, "ctrl", names[2])
    user.find("label", "^2 of 4 selected$")
    user.click(names[1])
    user.find("label", "^1 of 4 selected$")
    click_with(user, "shift", names[3])
    user.find("label", "^3 of 4 selected$")
    user.click(in_table(user, "check box", "^Select run 2$")[0])
    user.find("label", "^2 of 4 selected$")
    user.press("space")
    user.find("label", "^1 of 4 selected$")
    user.screenshot("all-runs")

    user.push("Tag the Selected Runs")
    user.tab_to(user.find("text", "New tag"))
    user.type("kept")
    user.press("Return", "Escape")
    user.pick(user.find("combo box", "Filter by Tag"), 1)
    wait_for_ids(user, "Select", [3])


def test_runs_are_filtered_and_exported(user):
    runs = sweep_networks(user)
    fit_on_the_command_line(user, "--rank", 1, "--name", "=1+1")
    user.launch()
    user.press("ctrl+h")
    user.find("label", "^5 runs$")

    def export(name):
        user.push("Export Table")
        user.choose_path("^Export Table$", user.home / name)
        user.return_from("^Export Table$")
        user.wait_for((user.home / name).exists, "the table")
        return read_csv(user.home / name)

    assert export("all.csv")[0]["name"] == "'=1+1"
    condition = user.find("text", "Filter by an expression")
    condition.set_text("los < 1")
    user.find("label", "At character 1.*nearest name is `loss`")
    user.screenshot("filter-mistake")

    worst = max(run["metrics"]["loss"] for run in runs if run["parameters"]["tau-slow"] == 70)
    condition.set_text(f"tau_slow > 20 && loss < {worst!r}")
    wanted = [r for r in runs if r["parameters"]["tau-slow"] == 70 and r["metrics"]["loss"] < worst]
    wait_for_ids(user, "Select", [run["id"] for run in wanted])
    (row,) = export("some.csv")
    assert float(row["loss"]) == wanted[0]["metrics"]["loss"] and int(row["bytes"]) > 30 * 8
