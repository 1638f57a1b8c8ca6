/* X in any units gives the same components, at the default precision and with the default stop. */
#include "nmf/jobs.h"

#define MAX_POWER 12

typedef enum
{
  POSITIVE,
  WITH_GAPS,
  SPARSE,
} Form;

static const struct
{
  double beta;
  Form form;
  const char *settings[7];
} methods[] = {
  { 2, POSITIVE, { NULL } },
  { 2, POSITIVE, { "init", "nndsvd" } },
  { 2, POSITIVE, { "init", "random" } },
  { 2, WITH_GAPS, { NULL } },
  { 2, SPARSE, { NULL } },
  { 2, POSITIVE, { "solver", "mu" } },
  { 1, SPARSE, { "loss", "kl" } },
  { 1, WITH_GAPS, { "loss", "kl", "init", "random" } },
  { 0, POSITIVE, { "loss", "is" } },
  { 0.5, POSITIVE, { "loss", "0.5" } },
  { 4, POSITIVE, { "loss", "4" } },
  { -2, POSITIVE, { "loss", "-2" } },
};

static PltRun *
fit_in_units (Form form, int32_t power, const char *const *settings)
{
  g_autoptr (PltMatrix) x = plant_counts (16, 12, 2);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (size_t i = 0; i < x->n_rows * x->n_columns; i++)
    x->values[i] = form == WITH_GAPS && i % 17 == 3
                       ? NAN
                       : (x->values[i] + (form == POSITIVE)) * pow (10, power);
  g_strv_builder_add_many (builder, "rank", "2", NULL);
  g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  return finish_on_device (form == SPARSE ? write_market ("x.mtx", x) : write_table ("x.csv", x),
                           (const char *const *) all);
}

/* Rounding may put off the stop by a few periods, in each of which a component moves by up to 1e-3.
 */
static void
assert_same_in_all_units (Form form, double beta, const char *const *settings)
{
  g_autoptr (PltRun) plain = fit_in_units (form, 0, settings);

  for (int32_t power = -MAX_POWER; power <= MAX_POWER; power++)
    {
      g_autoptr (PltRun) scaled = fit_in_units (form, power, settings);
      g_autoptr (PltMatrix) h = plt_matrix_copy (chosen (scaled, PLT_NMF_FACTOR_H));

      for (size_t i = 0; i < h->n_rows * h->n_columns; i++)
        h->values[i] /= pow (10, power);
      assert_same_matrix (chosen (scaled, PLT_NMF_FACTOR_W), chosen (plain, PLT_NMF_FACTOR_W),
                          5e-3);
      assert_same_matrix (h, chosen (plain, PLT_NMF_FACTOR_H), 5e-3);
      ck_assert_double_eq_tol (metric (scaled, "objective") / metric (plain, "objective")
                                   / pow (10, beta * power),
                               1, 4e-4);
      ck_assert_double_le (fabs (metric (scaled, "iterations") - metric (plain, "iterations")), 30);
      ck_assert_str_eq (scaled->record->ending, "converged");
    }
}

START_TEST (a_fit_is_the_same_in_all_units)
{
  assert_same_in_all_units (methods[_i].form, methods[_i].beta, methods[_i].settings);
}
END_TEST

START_TEST (a_refit_is_the_same_in_all_units)
{
  g_autoptr (PltMatrix) w = plant_counts (16, 2, 2);

  for (size_t i = 0; i < w->n_rows * w->n_columns; i++)
    w->values[i] = (w->values[i] + 1) * (_i < 2 ? 1 : 1e-30);
  assert_same_in_all_units (POSITIVE, _i % 2 ? 1 : 2,
                            PLT_LIST ("init-w", write_table ("w.csv", w), "fix-w", "true", "loss",
                                      _i % 2 ? "kl" : "frobenius"));
}
END_TEST

/* Some hidden counts are predicted as 0, where the divergence depends on its floor. */
START_TEST (held_out_error_scales_with_x)
{
  const char *const *settings =
      PLT_LIST ("rank", "3:4", "rank-by", "held-out", "loss", "kl", "init", "nndsvda");
  g_autoptr (PltRun) plain = fit_in_units (SPARSE, 0, settings),
                     scaled = fit_in_units (SPARSE, -7, settings);

  ck_assert_double_eq_tol (metric (scaled, "held_out") / metric (plain, "held_out") / 1e-7, 1,
                           1e-3);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (a_fit_is_the_same_in_all_units, N_CASES (methods), false);
  plt_test_add_for_jobs (a_refit_is_the_same_in_all_units, 4, false);
  plt_test_add_for_jobs (held_out_error_scales_with_x, 1, false);
}
