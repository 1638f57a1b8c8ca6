"""Making a figure for a paper: adding plots, editing them, and keeping and exporting the result."""

import json
import math
import re
import sqlite3
import subprocess

from samples import MATRIX, WAVES
from user import pdf_text, read_csv

BUTTON = "(push|toggle) button"
SMALL_NETWORK = "--fast", 8, "--slow", 4, "--threads", 1, "--device", "cpu"
DRAWS = "chain,mu,tau\n" + "".join(
    f"{chain},{math.sin(i * i + chain):.4f},{5 + math.cos(i * i * chain):.4f}\n"
    for chain in (1, 2)
    for i in range(200)
)


def check_chains(user):
    user.cli("mcmc", user.write("draws.csv", DRAWS), "--name", "Chains")


def train(user, name, iterations):
    path = user.write("waves.csv", WAVES)
    user.cli("mtrnn", path, "--iterations", iterations, "--name", name, *SMALL_NETWORK)


def add_plot(user, title, *keys):
    """The keys change the plot first."""
    user.click(user.find("image", title))
    user.press(*keys, "a")


def add_to_last_figure(user, title, letter, *keys):
    add_plot(user, title, *keys)
    user.focus("^Add to Figure$")
    user.press("Return")
    user.return_from("^Add to Figure$")
    user.find("label", f"as panel {letter}$")


def open_figure(user, name):
    user.click(user.find("list item", f"^{name}"))
    user.wait_for_title(name)
    user.find("label", " mm · ")


def click_figure(user, across, down):
    left, top, width, height = user.find("image", "^Preview$").box
    user.click_at(left + across * width, top + down * height)


def text_of(field):
    return field.ask("Text.GetText", "(ii)", 0, field.read("Text.CharacterCount"))[0]


def type_into(user, label, text):
    user.click(user.find("text", f"^{label}$"))
    user.press("ctrl+a")
    user.type(text)
    user.press("Return")


def wait_for_text(user, label, text):
    user.wait_for(lambda: text_of(user.find("text", f"^{label}$")) == text, f"{label}: {text}")


def save_as(user, keys, title, name):
    user.press(keys)
    user.choose_path(f"^{title}$", user.home / name)
    user.return_from(f"^{title}$")
    user.wait_for((user.home / name).exists, name)
    return user.home / name


def page_width_mm(path):
    info = subprocess.check_output(["pdfinfo", path], text=True)
    return round(float(re.search(r"Page size: +([\d.]+)", info)[1]) / 72 * 25.4)


def test_a_figure_of_three_runs_is_edited_kept_and_drawn_again(user):
    check_chains(user)
    user.cli("nmf", user.write("m.csv", MATRIX), "--rank", 2, "--name", "Genes")
    train(user, "Short", 20)
    user.launch()
    user.resize(1366, 768)

    user.open_run("^Short$")
    add_plot(user, "^Loss")
    user.wait_for_title("Figure 1")
    user.open_run("^Chains$")
    user.find("image", "^Trace")
    user.pick_item("tau")
    add_to_last_figure(user, "^Trace of tau", "b", "2")
    add_to_last_figure(user, "^Density of tau", "c")
    user.open_run("^Genes$")
    add_to_last_figure(user, "^Profile", "d")
    open_figure(user, "Figure 1")

    type_into(user, r"Width \(mm\)", "9999")
    user.find("label", "^Give a number from 30 to 500")
    type_into(user, r"Width \(mm\)", "160")
    user.find("label", "^160 × .* true size")

    user.tab_to(user.find(BUTTON, "^Font$").children[0])
    user.press("space")
    user.find("label", "^Monospace$")
    user.type("Serif")
    user.press("Return")
    user.wait_until_gone("label", "^Monospace$")

    click_figure(user, 0.03, 0.25)
    user.find("label", "^Y Axis: Mean squared error")
    type_into(user, "Title", r"Error $\sigma^2$")
    type_into(user, "From", "-1")
    user.find("label", "^Panel a, From: A logarithmic axis needs a limit above 0")
    user.screenshot("editor-mistake")
    user.press("ctrl+z")
    user.wait_until_gone("label", "A logarithmic axis needs")
    user.press("ctrl+z")
    wait_for_text(user, "Title", "Mean squared error")
    user.press("ctrl+shift+z")
    wait_for_text(user, "Title", r"Error $\sigma^2$")

    user.find(BUTTON, "^Panel d").activate()
    user.push("^Remove Panel")
    user.wait_until_gone(BUTTON, "^Panel d")
    user.push("^Undo Edit")
    user.find(BUTTON, "^Panel d").activate()
    user.push("^Move Panel Earlier")
    user.find(BUTTON, "^Panel c: Profile")
    type_into(user, "Title", "Signature")
    wait_for_text(user, "Title", "Signature")
    user.screenshot("editor")
    user.quit()

    train(user, "Long", 60)
    user.launch()
    user.resize(1366, 768)
    open_figure(user, "Figure 1")
    user.tab_to(user.find(BUTTON, "^Replace “3. Short”"))
    user.press("space")
    user.find("label", r"^4\. Long$")
    user.type("Long")
    user.press("Return")
    user.find(BUTTON, "^Replace “4. Long”")

    pdf = save_as(user, "ctrl+e", "Export Figure", "figure.pdf")
    words = pdf_text(pdf).split()
    assert {"a", "b", "c", "d", "Signature", "tau", "Error"} <= set(words), words
    assert "σ" in pdf_text(pdf) and page_width_mm(pdf) == 160

    png = save_as(user, "ctrl+e", "Export Figure", "window.png")
    saved = save_as(user, "ctrl+s", "Save Recipe", "recipe.json")
    uuids = {run["name"]: run["uuid"] for run in user.stored_runs()}
    recipe = json.loads(saved.read_text())
    panels = recipe["panels"]
    assert recipe["font"] == "Serif", recipe
    assert [p["run"] for p in panels] == [uuids[n] for n in ("Long", "Chains", "Genes", "Chains")]
    assert panels[1]["series"] == {"Chain 2": {"shown": False}}, panels[1]
    user.cli("figure", saved, "--output", "command.png")
    assert png.read_bytes() == (user.home / "command.png").read_bytes()

    user.cli("figure", 1, "--output", "kept.csv")
    steps = [int(r["x"]) for r in read_csv(user.home / "kept.csv") if r["series"] == "Training"]
    assert max(steps) == 60, steps


def test_the_export_dialog_remembers_and_leads_to_the_editor(user):
    check_chains(user)
    user.launch()
    user.open_run("^Chains$")
    user.click(user.find("image", "^Trace"))
    user.press("ctrl+e")
    user.focus("^Export Plot$")
    user.push("^One Column")
    user.pick(user.find("combo box", "^Style"), 1)
    user.find("label", "^journal$")
    user.find("text", "^Title$").set_text("Mixing of $\\mu$")
    user.find(BUTTON, "SVG").activate()
    user.push("Cancel")
    user.return_from("^Export Plot$")
    user.press("ctrl+q")
    user.expect_exit()

    user.launch()
    user.open_run("^Chains$")
    user.click(user.find("image", "^Trace"))
    user.press("ctrl+e")
    user.focus("^Export Plot$")
    user.push("Export…")
    user.choose_path("^Save Plot$", user.home / "trace")
    user.return_from("^Export Plot$")
    svg = (user.home / "trace").read_text()
    assert "<svg" in svg and "Mixing of" in svg

    other = user.export_plot("density.pdf", "Density")
    assert page_width_mm(other) == 85 and "Mixing" not in pdf_text(other)

    user.push("^Export “Trace")
    user.focus("^Export Plot$")
    user.push("^Open in the E")
    user.return_from("^Export Plot$")
    user.wait_for_title("Figure 1")
    recipe = json.loads(save_as(user, "ctrl+s", "Save Recipe", "recipe.json").read_text())
    assert (recipe["width"], recipe["style"]) == (85, "journal"), recipe
    assert recipe["panels"][0]["title"] == "Mixing of $\\mu$", recipe


def kept_names(user):
    return [figure["name"] for figure in json.loads(user.cli("figures", "--json"))]


def test_a_recipe_is_opened_reported_and_outlives_its_run(user):
    check_chains(user)
    user.launch()
    user.find("label", "^Chains$")
    panel = {"run": 1, "figure": "trace", "title": "Wandering"}
    for recipe in {"panels": [panel], "widht": 90}, {"panels": [panel], "name": "<b>Walk & co"}:
        user.choose("win.open-recipe")
        user.choose_path("^Open Recipe$", user.write("recipe.json", json.dumps(recipe)))
        user.return_from("^Open Recipe$")
        user.find("label", "^recipe.json: widht: " if "widht" in recipe else "^<b>Walk & co$")
    user.wait_for_title("<b>Walk & co")

    user.press("F2")
    user.focus("^Rename Figure$")
    user.type("Walk")
    user.press("Return")
    user.return_from("^Rename Figure$")
    user.wait_for(lambda: kept_names(user) == ["Walk"], "the new name to be kept")
    user.choose("win.delete")
    user.wait_for(lambda: kept_names(user) == [], "the figure to be deleted")
    user.press("ctrl+z")
    user.wait_for(lambda: kept_names(user) == ["Walk"], "the figure to come back")

    user.open_run("^Chains$")
    user.find("image", "^Trace")
    user.choose("win.customise-report")
    user.focus("^Report Options$")
    user.press("Return")
    user.choose_path("^Save Report$", user.home / "report.pdf")
    user.return_from("^Save Report$")
    user.wait_for((user.home / "report.pdf").exists, "the report")
    assert "Wandering" in pdf_text(user.home / "report.pdf")

    user.choose("win.delete")
    user.find("label", "“Walk”")
    user.screenshot("editor-delete-warning")
    user.push("Cancel")
    user.wait_until_gone("label", "“Walk”")
    user.wait_for_title("Chains")
    user.choose("win.delete")
    user.push("^_?Delete( Delete)?$")
    user.find("label", "^“Chains” deleted")
    user.focus("^Plateau$")
    user.press("ctrl+q")
    user.expect_exit()

    user.launch()
    open_figure(user, "Walk")
    user.find("label", "^Panel a, Run: The history has no run")


def test_an_edit_that_cannot_be_stored_holds_up_closing_and_is_tried_again(user):
    history = user.home / "history.db"
    user.environment["PLATEAU_HISTORY"] = str(history)
    check_chains(user)
    recipe = {"name": "Walk", "panels": [{"run": 1, "figure": "trace"}]}
    user.launch(user.write("walk.json", json.dumps(recipe)))
    user.wait_for_title("Walk")
    user.resize(1366, 768)
    user.wait_for(lambda: kept_names(user) == ["Walk"], "the figure to be kept")

    database = sqlite3.connect(history, isolation_level=None)
    for change in "INSERT", "UPDATE":
        database.execute(
            f"CREATE TRIGGER no_{change} BEFORE {change} ON figures"
            " BEGIN SELECT RAISE (ABORT, 'disk full'); END"
        )
    user.click(user.find("text", r"^Width \(mm\)$"))
    user.press("ctrl+a", "9", "9", "ctrl+q")
    user.find("label", "^Close without Storing")
    user.push("Cancel")
    user.wait_until_gone("label", "^Close without Storing")

    def kept_width():
        user.cli("figure", 1, "--output", "kept.json")
        return json.loads((user.home / "kept.json").read_text()).get("width")

    database.executescript("DROP TRIGGER no_INSERT; DROP TRIGGER no_UPDATE")
    database.close()
    user.wait_for(lambda: kept_width() == 99, "the edit to be stored after all")
    user.focus("^Walk$")
    user.click(user.find("text", r"^Width \(mm\)$"))
    user.press("ctrl+a", "8", "8", "ctrl+q")
    user.expect_exit()
    assert kept_width() == 88
