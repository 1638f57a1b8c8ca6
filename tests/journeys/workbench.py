"""Daily work: one's own files, changing and comparing runs, and finding them again."""

import contextlib
import math
import sqlite3
import subprocess
import uuid

from samples import ENDLESS, MATRIX, WAVES, fit_on_the_command_line
from user import pdf_text, read_csv


def stop(user):
    user.press("ctrl+period")
    user.wait_for_status("Stopped")


def use_decimal_commas(user):
    folder = user.home / "locales"
    folder.mkdir()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    user.environment |= {"LOCPATH": str(folder), "LC_NUMERIC": "de_DE.UTF-8"}


def numbers(rows):
    return [[float(cell) for cell in list(row.values())[1:]] for row in rows]


def test_a_messy_file_is_fixed_and_fitted(user):
    text = "gene\ta\tb\tc\nα\t1.5\t2\t3\n<b>a&b\t2\t{}\t7\ng3\t5\t1\t1\ng4\t0.5\t3\t2\n"
    data = [[1.5, 2, 3], [2, 4, 7], [5, 1, 1], [0.5, 3, 2]]
    use_decimal_commas(user)
    user.write("zählungen.csv", text.format(-4))
    user.launch()
    user.press("ctrl+o")
    user.choose_path("^Open Data$", user.home / "zählungen.csv")
    user.return_from("^Open Data$")
    user.find("label", r"zählungen\.csv.*line 3.*negative|negative.*<b>a&b")
    assert not user.find("push button", "Start").is_sensitive

    user.write("zählungen.csv", text.format(4))
    user.fill("Rank", 2)
    user.fill("Tolerance", "0.00001")
    user.push("Read Again")
    user.find("label", "^4 × 3 matrix")
    user.find("label", "^α\n<b>a&b\ng3\ng4$")
    user.find("label", r"^1\.5\n2\n5\n0\.5$")
    user.screenshot("data-preview")
    user.start()
    user.wait_for_status("Finished")

    results = user.export_results()
    w_rows, h_rows = read_csv(results / "W.csv"), read_csv(results / "H.csv")
    assert [next(iter(row.values())) for row in w_rows] == ["α", "<b>a&b", "g3", "g4"]
    assert list(h_rows[0])[1:] == ["a", "b", "c"]
    w, h = numbers(w_rows), numbers(h_rows)
    errors = (
        data[i][j] - w[i][0] * h[0][j] - w[i][1] * h[1][j] for i in range(4) for j in range(3)
    )
    assert math.isclose(sum(e * e for e in errors) / 2, user.metric("Objective"), rel_tol=2e-3)


def test_train_stop_and_compare_by_keyboard(user):
    user.launch()
    user.tab_to(user.find("list item", "Train an MTRNN"))
    user.press("Return")
    user.tab_to(user.field("Iterations"))
    user.type(str(ENDLESS))
    user.start()
    user.wait_for_status(r"Running · iteration")
    stop(user)
    user.press("ctrl+d")
    user.tab_to(user.field("Slow timescale"))
    user.type("33")
    user.start()
    user.wait_for_status(r"Running · iteration")
    stop(user)

    user.press("ctrl+h")
    user.find("label", "^2 runs$")
    user.press("Down", "ctrl+a")
    user.find("label", "^2 of 2 selected$")
    user.screenshot("all-runs")
    user.press("ctrl+m")
    user.wait_for_title("Comparison")
    user.wait_for(lambda: {"70", "33"} <= set(user.table().labels()), "both timescales")
    table = [label.replace("\n", " ") for label in user.table().labels()]
    assert "Slow timescale" in table and "Fast timescale" not in table, table
    user.find("image", "Loss")
    user.screenshot("comparison")

    rows = read_csv(user.export_plot("curves.csv", "Loss"))
    assert len(rows) >= sum(run["metrics"]["iterations"] for run in user.stored_runs())


def test_a_run_is_renamed_starred_and_found(user):
    for rank in 1, 2:
        fit_on_the_command_line(user, "--rank", rank, "--name", f"Fit {rank}")
    user.launch()
    user.click(user.find("label", "^Fit 1$"))
    user.push("Add Star")
    user.press("alt+3")
    user.find("text", "^Notes$").set_text("Keep for the appendix")
    user.press("F2")
    user.focus("^Rename Run$")
    user.type("=1+1")
    user.press("Return")
    user.return_from("^Rename Run$")
    user.wait_for_title("=1+1")
    user.wait_for(lambda: user.stored_runs()[1]["name"] == "=1+1", "the name to be stored")
    user.quit()

    user.launch()
    user.press("ctrl+f")
    user.find("label", "^2 runs$")
    user.type("APPENDIX")
    user.find("label", "^1 run$")
    assert "=1+1 ★" in user.table().labels()


def test_a_search_of_thousands_of_runs_finds_them(user):
    path = user.home / "long.db"
    fit_on_the_command_line(user, "--rank", 1, "--history", path)
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.executemany(
            "INSERT INTO runs (uuid, name, kind, created_us, version, status)"
            " SELECT ?, ?, kind, created_us, version, status FROM runs WHERE id = 1",
            [(str(uuid.uuid4()), "needle" if i % 10 == 0 else "hay") for i in range(2500)],
        )

    user.launch("--history", path)
    user.press("ctrl+f")
    user.find("label", "^2,501 runs$")
    user.type("needle")
    user.find("label", "^250 runs$")


def test_runs_of_the_command_line_appear_live(user):
    user.launch()
    user.find("label", "^Your runs will be kept here$")
    arguments = "--iterations", ENDLESS, "--fast", 8, "--slow", 4, "--name", "From afar"
    with user.start_cli("mtrnn", user.write("waves.csv", WAVES), *arguments) as process:
        try:
            user.click(user.find("label", "^From afar$"))
            plot = user.find("image", "Loss")
            first_values = plot.description
            user.wait_for(lambda: plot.description != first_values, "the plot to move")
        finally:
            process.kill()
    user.wait_for_status("Interrupted")


def test_a_survey_opens_any_rank(user):
    rows = (
        ",".join(str(1 + 9 * (i % 3 == j % 3) + i * j % 2) for j in range(9)) for i in range(12)
    )
    user.launch(
        "--job", "nmf", user.write("blocks.csv", "\n".join(rows) + "\n"), rank="2:4", restarts=4
    )
    user.start()
    user.wait_for_status("Finished")
    user.find("image", "Choice of rank")
    assert "Recommended" in user.table().labels()
    user.screenshot("survey")
    user.click(next(cell for cell in user.table().descendants(()) if cell.name == "2"))
    user.find("image", r"^Components \(W\), rank 2")
    user.screenshot("survey-results")
    text = pdf_text(user.export_plot("w.pdf", r"Components \(W\).*"))
    assert "C2" in text and "C3" not in text, text


def test_a_changed_input_is_pointed_out(user):
    fit_on_the_command_line(user, "--rank", 2, "--name", "Fit")
    user.write("m.csv", MATRIX + "g5,1,1,1\n")
    user.launch()
    user.click(user.find("label", "^Fit$"))
    user.find("label", r"m\.csv.*changed")
    user.find("image", "^Profile")


def test_labels_stay_text(user):
    names = "<b>a&b", "A[C>A]A", "=1+1"
    rows = "".join(f"{i % 3},{math.sin(i)},{math.cos(i * i)}\n" for i in range(40))
    user.launch("--job", "mcmc", user.write("<i>&.csv", ",".join(names) + "\n" + rows))
    user.find("label", r"^<i>&\.csv$")
    user.find("label", "^Column “<b>a&b” counts up")
    user.push("^It is data")
    user.start()
    user.wait_for_status("Finished")
    user.wait_for(lambda: set(names) <= set(user.table().labels()), "the names")
    user.click(next(cell for cell in user.table().descendants(()) if cell.name == names[0]))
    user.find("image", "Trace of <b>a&b")
    assert "<b>a&b" in pdf_text(user.export_plot("trace.pdf"))
    user.press("Delete")
    user.find("label", "^“<i>&.csv” deleted$")
