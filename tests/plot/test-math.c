/* Formulas: what is one, how it reads, and where its parts go. */
#include "base/tex.h"
#include "figures/presenter.h"
#include "plot/math-text.h"
#include "plot/paragraph.h"
#include "plot/readout.h"
#include "plot/text-tests.h"
#include "plot/view-state-json.h"

#define EM 10.0

static const char *const readings[][2] = {
  { "Variance $\\sigma^2$", "Variance σ²" },
  { "$x_{i_j}^{-1}$", "x_i_j⁻¹" },
  { "$e^{-x^2/2}$", "e^(-x²/2)" },
  { "$H_0$ [${\\rm km\\,s^{-1}}$]", "H_0 [km s⁻¹]" },
  { "$\\frac{a+b}{2c}$", "(a+b)/(2c)" },
  { "$\\frac12 m v^2$", "(1/2)mv²" },
  { "$\\frac{dN}{dE} \\propto E$", "dN/dE∝E" },
  { "$\\sqrt{s}, \\sqrt{a-b}$", "√s,√(a-b)" },
  { "$\\bar x \\pm 3^\\circ$", "x\u0304±3°" },
  { "$\\text{a_b c}\\left(x\\right)$", "a_b c(x)" },
  { "\\$x^2\\$", "$x^2$" },
  { "In $ only", "In $ only" },
  { "$5 to $10", "$5 to $10" },
  { "$$ \\alpha_1", "$$ \\alpha_1" },
  { "$\\alpha\\sigam{x}$", "α\\sigam{x}" },
};

START_TEST (typed_text_reads_plainly_and_can_be_typed_again)
{
  g_autofree char *text = plt_math_from_typed (readings[_i][0]);
  g_autofree char *plain = plt_math_to_plain (text);
  g_autofree char *typed = plt_math_to_typed (text);
  g_autofree char *again = plt_math_from_typed (typed);

  ck_assert_str_eq (plain, readings[_i][1]);
  ck_assert_str_eq (again, text);
}

static const char *const root_labels[][2] = {
  { "sin^{2}#theta_{23}", "sin²θ_23" },
  { "Norm_CC #bar{#nu}_{#mu} 2p-2h", "Norm_CC ν\u0304_μ 2p-2h" },
  { "Norm_Param_1", NULL },
  { "Bin #one", NULL },
};

START_TEST (roots_notation_becomes_tex)
{
  g_autofree char *tex = plt_tex_from_root (root_labels[_i][0]);
  g_autofree char *plain = tex != NULL ? plt_tex_to_text (tex) : NULL;

  ck_assert_pstr_eq (plain, root_labels[_i][1]);
}

static const char *const faults[][2] = {
  { "$\\alpha$ and $\\sigam$", "\\sigam is not a known command" },
  { "$x^{2$", "not closed" },
  { "$x}$", "closes nothing" },
  { "$x_$", "Nothing follows _" },
  { "$\\frac{1}$", "Nothing follows \\frac" },
  { "${{{{{{{{{{{{{x}}}}}}}}}}}}}$", "nested 12 deep" },
};

START_TEST (a_fault_is_named)
{
  g_autoptr (GError) error = NULL;

  ck_assert (!plt_math_check (faults[_i][0], &error));
  plt_assert_contains (error->message, faults[_i][1]);
}

START_TEST (a_formula_past_the_limits_is_shown_as_typed)
{
  g_autofree char *braces = g_strnfill (_i == 0 ? PLT_TEX_MAX_BYTES : 1000000, '{');
  g_autofree char *plain = plt_tex_to_text (braces);

  ck_assert (g_str_equal (plain, braces));
  ck_assert (plt_math_check ("${{{{{{{{{{{{x}}}}}}}}}}}}$ \\sigam {", NULL));
}

static PltFormula *
set (const char *tex)
{
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans");
  PltParagraph paragraph;

  plt_paragraph_init (&paragraph);
  pango_layout_set_font_description (paragraph.piece_layout, font);

  PltFormula *formula = plt_formula_new (tex, paragraph.piece_layout, EM, false);
  plt_paragraph_clear (&paragraph);
  return formula;
}

static const PltMathPiece *
find_piece (const PltFormula *formula, const char *text)
{
  for (guint i = 0; i < formula->pieces->len; i++)
    if (g_str_equal (g_array_index (formula->pieces, PltMathPiece, i).text, text))
      return &g_array_index (formula->pieces, PltMathPiece, i);
  ck_abort_msg ("No piece is “%s”", text);
  return NULL;
}

static double
gap_between (const PltFormula *formula, const char *left, const char *right)
{
  const PltMathPiece *first = find_piece (formula, left);

  return (find_piece (formula, right)->place.x - first->place.x - first->width) / EM;
}

START_TEST (scripts_stack_and_nest)
{
  g_autoptr (PltFormula) formula = set ("\\Omega^{2}_{m_{\\rm c}} x");
  const PltMathPiece *base = find_piece (formula, "Ω"), *above = find_piece (formula, "2");
  const PltMathPiece *below = find_piece (formula, "m"), *nested = find_piece (formula, "c");

  ck_assert (above->place.y < -0.3 * EM && below->place.y > 0.1 * EM
             && nested->place.y > below->place.y);
  ck_assert_double_eq_tol (above->place.x, below->place.x, 0.1 * EM);
  ck_assert (base->size > below->size && below->size > nested->size);
  ck_assert (!base->italic && !above->italic && below->italic && !nested->italic);
  ck_assert (find_piece (formula, "x")->place.y == 0 && gap_between (formula, "c", "x") > 0);
}

/* The TeXbook, chapter 18: thick, medium and thin spaces are 5, 4 and 3 eighteenths of an em. */
START_TEST (spaces_are_those_of_tex)
{
  g_autoptr (PltFormula) formula = set ("1=-2\\times3\\log4^{5+6}");

  ck_assert_double_eq_tol (gap_between (formula, "1", "="), 5 / 18.0, 0.01);
  ck_assert_double_eq_tol (gap_between (formula, "=", "−"), 5 / 18.0, 0.01);
  ck_assert_double_eq_tol (gap_between (formula, "−", "2"), 0, 0.01);
  ck_assert_double_eq_tol (gap_between (formula, "2", "×"), 4 / 18.0, 0.01);
  ck_assert_double_eq_tol (gap_between (formula, "log", "4"), 3 / 18.0, 0.01);
  ck_assert_double_eq_tol (gap_between (formula, "5", "+"), 0, 0.01);
}

START_TEST (a_formula_keeps_within_its_width)
{
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  g_autofree char *text =
      plt_math_from_tex ("\\alpha + \\beta + \\gamma + \\delta = \\epsilon_{total}");

  for (int32_t width = 20; width < 140; width += 10)
    ck_assert_double_le (plt_canvas_measure (canvas, text, (PltTextStyle){ .max_width = width }).x,
                         width + 0.01);
}

START_TEST (a_pdf_embeds_its_fonts_and_has_every_label)
{
  g_autoptr (PltFigure) figure = plt_sample_mathematics ();
  const char *path = plt_sample_export (figure, PLT_EXPORT_PDF, PLT_TWO_COLUMNS_MM);
  g_autofree char *text = plt_pdf_text (path);
  g_autofree char *fonts = plt_test_output (PLT_LIST ("pdffonts", path));
  g_auto (GStrv) lines = g_strsplit (g_strchomp (fonts), "\n", -1);

  for (const char *const *label =
           PLT_LIST ("Fit of χ2ν=√a+b for $5", "Ωbh2", "x\u0304±σ\u0302 (km)", "logℒ",
                     "$x^2$ <b>&amp; \\alpha");
       *label != NULL; label++)
    plt_assert_pdf_has (text, *label);
  ck_assert_uint_ge (g_strv_length (lines), 2 + 3);
  for (char **line = lines + 2; *line != NULL; line++)
    ck_assert_msg (g_regex_match_simple (" yes +yes +yes ", *line, 0, 0), "%s", *line);
}

START_TEST (descriptions_and_csv_are_plain)
{
  g_autoptr (PltFigure) figure = plt_sample_mathematics ();
  g_autofree char *description = plt_figure_describe (figure);
  g_autofree char *csv = NULL;

  ck_assert (
      g_file_get_contents (plt_sample_export (figure, PLT_EXPORT_CSV, 85), &csv, NULL, NULL));
  plt_assert_contains (description, "x\u0304±σ\u0302 (km) against Ω_bh². logL ends at 4");
  plt_assert_contains (csv, "(km) / Ω_bh²,logL,0,1\n");
  plt_assert_contains (csv, ",\"$x^2$ <b>&amp; \\alpha\",0,4\n");
  ck_assert (!plt_math_is_marked (csv) && !plt_math_is_marked (description));
}

START_TEST (a_hidden_formula_is_remembered_without_its_mark)
{
  g_autoptr (PltFigure) figure = plt_sample_mathematics ();
  g_autoptr (PltViewState) before = plt_view_state_new (), after = plt_view_state_new ();
  g_autoptr (JsonObject) memory = json_object_new ();
  const char *name = plt_panel_series (plt_figure_panel (figure, 0), 0)->name;

  plt_view_state_toggle (before, name);
  plt_view_state_remember (before, figure, memory);
  plt_view_state_recall (after, figure, memory);
  ck_assert_str_eq (
      json_array_get_string_element (json_object_get_array_member (memory, "hidden"), 0), "logL");
  ck_assert (plt_view_state_is_hidden (after, name));
}

static char *
type_density_title (const PltRun *run, size_t variable)
{
  g_autoptr (PltFigure) figure =
      plt_presenter_find_figure (run->record->kind, "density")->build (run, variable);

  return plt_math_to_typed (plt_figure_axis_title (figure, PLT_AXIS_X));
}

START_TEST (a_samplers_tex_is_typeset_and_its_names_are_not)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (int32_t i = 0; i < 200; i++)
    g_string_append_printf (rows, "1 9 %f %f\n", sin (i * i), cos (i * i / 7.0));
  plt_test_write ("c.paramnames", "omegab \\Omega_b h^2\n$x^2$\n");

  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (plt_test_write ("c_1.txt", rows->str)),
                    PLT_LIST ("variables", "Ω_bh²,$x^2$"));
  g_autofree char *labelled = type_density_title (run, 0), *named = type_density_title (run, 1);
  ck_assert_str_eq (labelled, "$\\Omega_b h^2$");
  ck_assert_str_eq (named, "\\$x^2\\$");

  /* As a run that was stored without it. */
  ck_assert (g_hash_table_remove (run->matrices, "tex-labels"));
  g_autofree char *old = type_density_title (run, 0);
  ck_assert_str_eq (old, "Ω_bh²");
}

void
plt_add_math_tests (void)
{
  plt_test_add (typed_text_reads_plainly_and_can_be_typed_again, G_N_ELEMENTS (readings));
  plt_test_add (roots_notation_becomes_tex, G_N_ELEMENTS (root_labels));
  plt_test_add (a_fault_is_named, G_N_ELEMENTS (faults));
  plt_test_add (a_formula_past_the_limits_is_shown_as_typed, 2);
  plt_test_add (scripts_stack_and_nest, 1);
  plt_test_add (spaces_are_those_of_tex, 1);
  plt_test_add (a_formula_keeps_within_its_width, 1);
  plt_test_add (a_pdf_embeds_its_fonts_and_has_every_label, 1);
  plt_test_add (descriptions_and_csv_are_plain, 1);
  plt_test_add (a_hidden_formula_is_remembered_without_its_mark, 1);
  plt_test_add (a_samplers_tex_is_typeset_and_its_names_are_not, 1);
}
