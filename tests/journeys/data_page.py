"""Seeing what a file holds, and saying what its columns are, before a run starts."""

import math
import random
import re
import statistics
import struct
import zipfile
from xml.sax.saxutils import escape, quoteattr

from samples import MATRIX, WAVES, fit_on_the_command_line
from user import read_csv

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def write_workbook(path, sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def relations(*targets):
        items = "".join(
            f'<Relationship Id="r{i}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for i, (kind, target) in enumerate(targets, 1)
        )
        return f'<Relationships xmlns="{PACKAGE}">{items}</Relationships>'

    numbered = list(enumerate(sheets, 1))
    names = "".join(f'<sheet name={quoteattr(n)} sheetId="{i}" r:id="r{i}"/>' for i, n in numbered)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("_rels/.rels", relations(("officeDocument", "xl/workbook.xml")))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>',
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            relations(*(("worksheet", f"worksheets/sheet{i}.xml") for i, _ in numbered)),
        )
        for i, name in numbered:
            rows = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in sheets[name])
            book.writestr(
                f"xl/worksheets/sheet{i}.xml",
                f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>',
            )
    return path


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def role_of(user, column, role=""):
    return user.find("push button", f"^Role of {column}: {role}")


def give_role(user, column, role):
    user.click(role_of(user, column))
    user.find(".*menu item", f"^{role}").activate()


def pick_name(user, text):
    """A list of names has been opened."""
    user.wait_for(lambda: user.sees("text|entry", "^Search the names"), "the list of names")
    user.type(text)
    user.press("Return")


def test_a_workbook_runs_with_a_changed_role(user):
    """Without its blank, the second sheet is the product of two vectors."""
    source = random.Random(1)
    w, h = [source.randrange(5, 60) for _ in range(12)], {"liver": 2, "<b>a&b": 3, "lung": 7}
    rows = [[f"g{i}", 2 * x, source.randrange(20, 300), 3 * x, 7 * x] for i, x in enumerate(w)]
    sheets = {
        "Pilot": [["gene", "a", "b"], ["g1", 1, 2], ["g2", 4, 3], ["g3", 2, 2]],
        "Counts & more": [["gene", "liver", "blank", "<b>a&b", "lung"], *rows],
    }
    user.launch(write_workbook(user.home / "study.xlsx", sheets), rank=1)
    user.find("label", "2 sheets may hold the data")
    assert not user.find("push button", "Start").is_sensitive
    user.screenshot("sheets")
    user.click(user.find("push button", "^Sheet: Choose"))
    user.tab_to(user.find("list item", "^Pilot"))
    user.press("Down", "Return")
    user.find("label", "^12 rows; 5 columns → 4 data columns$")
    user.find("label", "^g0\ng1\ng2\n")
    role_of(user, "gene", "Label")

    give_role(user, "blank", "Left out")
    user.find("label", "^12 rows; 5 columns → 3 data columns$")
    user.find("label", "^12 × 3 matrix")
    user.find("label", "Leave out: blank")
    user.screenshot("workbook")
    user.start()
    user.wait_for_status("Finished")

    results = user.export_results()
    fitted_w, (fitted_h,) = read_csv(results / "W.csv"), read_csv(results / "H.csv")
    assert list(fitted_h)[1:] == list(h)
    for x, row in zip(w, fitted_w, strict=True):
        for name, y in h.items():
            product = float(list(row.values())[1]) * float(fitted_h[name])
            assert math.isclose(product, x * y, rel_tol=1e-4)


def test_start_waits_for_an_answer(user):
    source = random.Random(2)
    rows = [[f"g{i}", *(source.randrange(200, 900) for _ in range(4))] for i in range(30)]
    user.launch(user.write("m.csv", as_text([["site", "a", "b", "c", "length"], *rows])), rank=2)
    user.find("label", "^Column .length.*What is it")
    role_of(user, "length", "Undecided")
    assert not user.find("push button", "Start").is_sensitive
    user.screenshot("question")

    user.push("^It is data")
    user.find("label", "^30 × 4 matrix")
    give_role(user, "length", "Decide from the File")
    user.tab_to(user.find("push button", "^It only describes"))
    user.press("Return")
    user.find("label", "^30 × 3 matrix")
    user.start()
    user.wait_for_status("Finished")
    assert list(read_csv(user.export_results() / "H.csv")[0])[1:] == ["a", "b", "c"]


def test_any_of_50000_columns_is_reached_by_keyboard(user):
    source = random.Random(3)
    names = [f"cell_{i}" for i in range(50_000)]
    rows = [[source.randrange(1000) for _ in names] for _ in range(6)]
    user.launch(user.write("wide.csv", as_text([names, *rows])))
    user.tab_to(role_of(user, "cell_0"))
    user.press("End")
    user.wait_for(lambda: role_of(user, "cell_49999").is_focused, "the last column")
    user.press("ctrl+f")
    pick_name(user, "cell_43210")
    user.wait_for(lambda: role_of(user, "cell_43210").is_focused, "the column that was sought")
    user.find("label", "^" + "\n".join(str(row[43210]) for row in rows) + "$")
    user.press("Right")
    user.wait_for(lambda: role_of(user, "cell_43211").is_focused, "its neighbour")
    user.press("space")
    user.find(".*menu item", "^Left out")
    user.press("Up", "Return")
    role_of(user, "cell_43211", "Left out")
    user.find("label", "^6 × 49,999 matrix")
    user.screenshot("wide-table")


def test_an_array_shows_its_corner(user):
    header = "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }".ljust(117) + "\n"
    start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode()
    with zipfile.ZipFile(user.home / "both.npz", "w") as archive:
        archive.writestr("raw.npy", start + struct.pack("<6d", 1, 2, 3, 4, 5, 6))
        archive.writestr("scaled.npy", start + struct.pack("<6d", 0.5, 1, 1.5, 2, 2.5, 3))
    user.launch(user.home / "both.npz")
    user.click(user.find("push button", ": Choose"))
    pick_name(user, "scaled")
    user.find("label", r"^0\.5\n1\.5\n2\.5$")
    assert not user.sees("push button", "^Role of")


def test_variables_are_picked_derived_and_cut(user):
    source = random.Random(4)
    rows = [[source.gauss(0, 1) for _ in range(3)] for _ in range(200)]
    path = user.write("draws.csv", as_text([["alpha", "beta", "gamma"], *rows]))
    user.launch("--job", "mcmc", path, burn_in=0)
    user.expand("Reading")
    user.tab_to(user.find("push button", "^Pick for “Variables to leave out”"))
    user.press("space")
    pick_name(user, "gam")
    user.find("label", "200 draws, 2 variables")
    role_of(user, "gamma", "Left out")

    user.fill("Derive", "total=alpha+betta")
    user.wait_for(
        lambda: any("`beta`" in text for text in user.find("list item", "^Derive").labels()),
        "the nearest name, at the field",
    )
    assert not user.find("push button", "Start").is_sensitive
    user.screenshot("mistake")
    user.fill("Derive", "total=alpha+beta")
    user.fill("Keep rows where", "alpha>0")
    user.find("label", "3 variables")
    role_of(user, "total", "Derived")
    user.find("label", "^" + re.escape("".join(f"{a + b:.6g}\n" for a, b, _ in rows[:5])))
    user.screenshot("derived")
    user.start()
    user.wait_for_status("Finished")
    summary = {row["variable"]: row for row in read_csv(user.export_results() / "summary.csv")}
    assert set(summary) == {"alpha", "beta", "total"}
    expected = statistics.fmean(a + b for a, b, _ in rows if a > 0)
    assert math.isclose(float(summary["total"]["mean"]), expected, rel_tol=1e-9)


def test_an_expression_needs_no_name_typed(user):
    rows = [[round(math.sin(t / 3), 2), round(math.cos(t / 5), 2)] for t in range(30)]
    path = user.write("arm.csv", as_text([["x (mm)", "y"], *rows]))
    user.launch("--job", "mtrnn", path, derive="d=y")
    give_role(user, "d", "Change “Derive”")
    field = user.field("Derive")
    user.wait_for(lambda: field.is_focused, "the field of the expression")
    user.type("-")
    user.press("Tab", "space")
    pick_name(user, "mm")
    user.wait_for(lambda: field.is_focused, "the field again")
    user.type("*2")
    user.find("label", "^" + re.escape("".join(f"{y - 2 * x:g}\n" for x, y in rows[:4])))


def test_a_sequence_is_held_out_from_a_list(user):
    user.launch(user.write("waves.csv", WAVES), iterations=1, fast=8, slow=4)
    user.tab_to(user.find("push button", "^Pick for “Held-out sequences”"))
    user.press("space")
    pick_name(user, "s2")
    user.wait_until_gone("text|entry", "^Search the names")
    user.start()
    user.wait_for_status("Finished")
    assert user.stored_runs()[0]["parameters"]["hold-out-names"] == "s2"


def test_only_what_the_file_has_is_offered(user):
    user.launch(user.write("m.csv", MATRIX), rank=1, delimiter="comma")
    user.find("label", "^4 × 3 matrix")
    user.find("label", "^Delimiter: Commas$")
    user.expand("Reading")
    for title in "Delimiter", "Header", "Decimal mark", "Leave out", "Column roles":
        user.find("label", f"^{title}$")
    assert not user.sees("label", "^(Sheet|Array|Layer|Feature types)$")
    user.quit()

    user.launch(write_workbook(user.home / "m.xlsx", {"One": [["a", "b"], [1, 5], [4, 2]]}), rank=1)
    user.find("label", "^2 × 2 matrix")
    user.expand("Reading")
    for title in "Sheet", "Decimal mark", "Column roles":
        user.find("label", f"^{title}$")
    assert not user.sees("label", "^(Delimiter|Encoding|Array)$")


def test_long_numbers_keep_what_tells_them_apart(user):
    text = "time;force\n" + "".join(
        f"1700000000,{t}2500001;{3 + t % 3},12345678901e-09\n" for t in range(10)
    )
    user.launch("--job", "mtrnn", user.write("log.csv", text))
    user.find("label", "^1700000000,025\n1700000000,125\n")
    user.find("label", "^3,12346e-09\n4,12346e-09\n")


def test_a_plot_misses_nothing_between_its_samples(user):
    """Every sample of the wave falls on a zero."""
    rows = [[[0, 1, 0, -1][t % 4], 9 if t == 333 else t * t % 3] for t in range(64 * 8)]
    user.launch("--job", "mcmc", user.write("d.csv", as_text([["wave", "spike"], *rows])))
    user.find("image", "values, from [-−]1 to 1$")
    user.find("image", "values, from 0 to 9$")


def test_a_model_that_the_data_cannot_take_shows_before_start(user):
    user.launch(user.write("m.csv", MATRIX), rank=2, init="nndsvd")
    user.find("label", "^4 × 3 matrix")
    user.fill("Rank", 4)
    user.find("label", "at most 3 components")
    assert not user.find("push button", "Start").is_sensitive


def test_a_draft_survives_a_look_at_another_run(user):
    fit_on_the_command_line(user, "--rank", 1, "--name", "Earlier")
    user.launch(user.write("other.csv", MATRIX))
    user.fill("Rank", 2)
    give_role(user, "b", "Left out")
    user.click(user.find("label", "^Earlier$"))
    user.wait_for_status("Finished")
    user.push("^Draft Run")
    role_of(user, "b", "Left out")
    user.start()
    user.wait_for_status("Finished")
    user.wait_until_gone("push button", "^Draft Run")
    parameters = user.stored_runs()[0]["parameters"]
    assert (str(parameters["rank"]), parameters["leave-out"]) == ("2", "b"), parameters


def test_a_recent_file_is_read_as_it_was(user):
    user.cli("mtrnn", user.write("gone.csv", WAVES), "--iterations", 1)
    (user.home / "gone.csv").unlink()
    fit_on_the_command_line(user, "--rank", 1, "--leave-out", "c", "--name", "Earlier")
    user.launch()
    recent = user.find("list item", r"^m\.csv")
    assert recent.box[1] < user.find("list item", "^Train an MTRNN").box[1]
    assert not user.sees("label", "^MTRNN · [/~]")
    user.screenshot("recent")
    user.push(r"m\.csv")
    role_of(user, "c", "Left out")
    user.find("label", "^4 × 2 matrix")
