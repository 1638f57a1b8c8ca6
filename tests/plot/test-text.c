#include "plot/math-text.h"
#include "plot/text-tests.h"

PltFigure *
plt_sample_mathematics (void)
{
  static const double y[] = { 1, 4, 2, 3 };
  g_autofree char *title = plt_math_from_typed ("Fit of $\\chi^2_\\nu = \\sqrt{a + b}$ for \\$5");
  g_autofree char *x_title = plt_math_from_tex ("\\Omega_{\\rm b} h^2");
  g_autofree char *y_title = plt_math_from_typed ("$\\bar{x} \\pm \\hat\\sigma$ (km)");
  g_autofree char *name = plt_math_from_typed ("$\\log\\mathcal{L}$");
  const char *const names[] = { name, "$x^2$ <b>&amp; \\alpha", "\"a\" \ue000x^2\ue001 #surface7" };
  PltFigure *figure = plt_figure_new (title, 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = x_title },
                                          &(PltAxisSpec){ .title = y_title });

  for (int32_t i = 0; i < (int32_t) G_N_ELEMENTS (names); i++)
    plt_panel_add_line (
        panel,
        &(PltLineSpec){
            .name = names[i], .n_points = 2, .x = { .step = 1 }, .y = { y + i, 1 }, .colour = i });
  return figure;
}

const char *
plt_sample_export (const PltFigure *figure, PltExportFormat format, double width_mm)
{
  g_autofree char *name = g_strconcat ("figure.", plt_export_extension (format), NULL);
  const char *path = plt_test_scratch_path (name);
  g_autoptr (GError) error = NULL;

  plt_figure_export (figure, format, width_mm, path, &error);
  plt_assert_no_error (error);
  return path;
}

void
plt_test_register (void)
{
  plt_add_math_tests ();
  plt_add_svg_tests ();
  plt_add_report_tests ();
}
