"""A newcomer's first runs."""

from samples import ENDLESS, MATRIX
from user import pdf_text, read_csv

MARK = "^The files were refused"
YEARS = "2001,2002,2003,2004\n1,2,3,5\n2,4,7,1\n5,1,1,2\n0,3,2,8\n"  # Names of columns, or data?


def test_an_example_ends_as_a_pdf(user):
    user.launch()
    user.wait_for_title("Plateau")
    user.screenshot("welcome")
    user.open_example("Factorise a matrix")
    user.find("label", r"^576 × 160 matrix")
    user.screenshot("form")
    user.start()
    user.wait_for_status("Finished")
    user.find("image", "^Profile")
    user.screenshot("nmf-explore")

    user.press("alt+2")
    user.find("image", r"\bW\b")
    user.screenshot("nmf-figures")
    text = pdf_text(user.export_plot("objective.pdf", "Objective"))
    assert all(words in text for words in ("Iteration", "divergence", "Best restart")), text
    curve = [float(row["objective"]) for row in read_csv(user.export_results() / "objective.csv")]
    assert curve[-1] < curve[0] / 2

    user.press("ctrl+p")
    user.choose_path("^Save Report$", user.home / "report.pdf")
    user.return_from("^Save Report$")
    user.wait_for((user.home / "report.pdf").exists, "the report")
    assert "Faces" in pdf_text(user.home / "report.pdf")

    user.press("alt+3")
    user.find("label", "^plateau-cli nmf .*faces.csv")
    user.screenshot("details")


def test_stop_keeps_the_curve_for_the_next_launch(user):
    user.launch()
    user.open_example("Train an MTRNN")
    user.fill("Iterations", ENDLESS)
    user.start()
    user.wait_for_status(rf"Running · iteration [\d,]+ of {ENDLESS:,} · about .* left")
    first_loss = user.metric("Loss")
    user.wait_for(lambda: user.metric("Loss") < first_loss, "the loss to fall")
    plot = user.find("image", "Loss")
    first_values = plot.description
    user.wait_for(lambda: plot.description != first_values, "the plot to move")
    user.screenshot("running")

    user.push("Stop")
    user.wait_for_status("Stopped")
    loss = user.metric("Loss")
    user.quit()

    user.launch()
    user.click(user.find("label", "^Synthetic strokes$"))
    user.wait_for_status("Stopped")
    user.find("image", "Loss")
    assert user.metric("Loss") == loss
    iterations = [int(row["iteration"]) for row in read_csv(user.export_results() / "loss.csv")]
    assert iterations == list(range(iterations[0], iterations[-1] + 1)) and len(iterations) > 1


def test_a_second_run_waits_its_turn(user):
    user.launch()
    user.open_example("Train an MTRNN")
    user.fill("Iterations", ENDLESS)
    user.start()
    user.wait_for_status("Running")
    user.press("ctrl+n")
    user.open_example("Check MCMC chains")
    user.start()
    user.wait_for_status("Queued")

    user.click(user.find("label", "^Synthetic strokes$"))
    user.wait_for_status("Running")
    user.press("ctrl+period")
    user.wait_for_status("Stopped")
    user.click(user.find("label", "^Four chains"))
    user.wait_for_status("Finished")
    user.find("label", "^Not converged")
    user.find("image", "Trace")
    user.screenshot("mcmc-explore")
    user.press("alt+2")
    user.screenshot("mcmc-figures")


def test_the_command_line_fills_the_form(user):
    user.launch("--job", "nmf", user.write("m.csv", MATRIX), rank=2, name="<b>a&b")
    user.start()
    user.wait_for_status("Finished")
    user.wait_for_title("<b>a&b")
    user.find("label", "^<b>a&b$")
    assert user.metric("Rank") == 2


def test_a_wrong_value_keeps_start_off(user):
    user.launch("--job", "nmf", user.write("m.csv", MATRIX), rank=2)
    start = user.enabled("push button", "Start")
    user.fill("Tolerance", "tiny")
    user.find("label", "^Tolerance: Give a number")
    assert not start.is_sensitive
    user.fill("Tolerance", "1e-4")
    user.start()
    user.wait_for_status("Finished")
    assert user.stored_runs()[0]["parameters"]["tolerance"] == 1e-4


def test_a_refused_file_names_its_line(user):
    user.launch("--job", "mtrnn", user.write("ragged.csv", "x,y\n1,2\n3,4\n5\n6,7\n8,9\n"))
    user.find("label", r"ragged\.csv.*line 4")
    assert not user.find("push button", "Start").is_sensitive
    user.screenshot("refused")
    user.press("ctrl+Return")
    user.quit()
    assert user.stored_runs() == []


def test_the_encoding_is_chosen_in_the_preview(user):
    path = user.home / "old.csv"
    path.write_text(MATRIX.replace("g1", "Müller"), encoding="cp1252")
    user.launch("--job", "nmf", path, rank=2)
    user.find("label", r"old\.csv.*UTF-8.*“Encoding”")
    user.pick(user.find("list item", "^Encoding").search("combo box")[0], 2)
    user.find("label", "^4 × 3 matrix")
    user.screenshot("reading")
    user.find("label", "^Müller\ng2\n")


def test_a_refusal_marks_the_field_that_it_names(user):
    user.launch("--job", "nmf", user.write("years.csv", YEARS), rank=2)
    refusal = user.find("label", r"years\.csv.*“Header: Yes”.*“Header: No”").name
    assert "--" not in refusal, refusal
    row = user.find("label", MARK).enclosing("list item")
    assert row.name.startswith("Header") and len(user.application.search("label", MARK)) == 1
    height = user.find("frame").box[3]
    user.wait_for(lambda: 0 < row.box[1] < height - row.box[3] / 2, "the row to be in sight")
    user.screenshot("marked-field")

    user.pick(row.search("combo box")[0], 1)
    user.wait_until_gone("label", MARK)
    user.start()
    user.wait_for_status("Finished")
    assert user.stored_runs()[0]["parameters"]["header"] == "yes"


def test_a_verdict_names_a_parameter_by_its_label(user):
    user.launch("--job", "nmf", user.write("m.csv", MATRIX), rank=2, max_iterations=2)
    user.start()
    user.wait_for_status("Finished")
    assert "--max-iterations" in user.stored_runs()[0]["verdict"]
    user.find("label", "“Most iterations")
    assert not user.sees("label", "--")
    user.screenshot("verdict")


def test_help_is_at_hand(user):
    user.launch()
    for key, title, text in (
        ("F1", "^Help$", "^Burn-in$"),
        ("ctrl+question", "^Shortcuts$", "^Run again with changes$"),
    ):
        user.press(key)
        user.focus(title)
        user.find("label", text)
        user.screenshot(title.strip("^$").lower())
        user.press("Escape")
        user.return_from(title)
    user.press("F10")
    user.find("menu item", "About Plateau").activate()
    user.find("label", r"^\d+\.\d+\.\d+$")
    user.screenshot("about")
