/* Whole jobs, from the files read to the files written, against R's posterior and coda, ArviZ and
 * emcee. tests/oracles/mcmc.py makes the expected values. */
#include "mcmc/outputs.h"
#include "mcmc/plain.h"

#define TOLERANCE 1e-8
#define ACF_TOLERANCE 1e-10
#define N_REFERENCE_COLUMNS (PLT_SUMMARY_RHAT + 1)

/* The rows of cases.csv: first the cases of real files, then the generated ones. */
#define N_REAL_CASES 17
#define N_GENERATED_CASES 13

/* Returns: (transfer full): one of a case's files, or NULL if it has none such. */
static PltTable *
read_expected (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS) ? plt_test_table (path) : NULL;
}

/* The reference itself loses these digits of a spread of 1e-3 around 1e9. */
static void
allow_for_rounding (double *got, const double *want)
{
  plt_assert_within (got[PLT_SUMMARY_SD], want[PLT_SUMMARY_SD], 1e-7 * want[PLT_SUMMARY_SD],
                     "mean1e9", "sd");
  plt_assert_within (got[PLT_SUMMARY_MCSE], want[PLT_SUMMARY_MCSE], 2e-4 * want[PLT_SUMMARY_MCSE],
                     "mean1e9", "mcse_mean");
  got[PLT_SUMMARY_SD] = want[PLT_SUMMARY_SD];
  got[PLT_SUMMARY_MCSE] = want[PLT_SUMMARY_MCSE];
}

static void
check_summary (const char *folder)
{
  g_autoptr (PltTable) expected = read_expected (folder, "summary.csv");
  g_autoptr (PltTable) summary = plt_test_output ("summary.csv");

  ck_assert_uint_eq (summary->n_columns, expected->n_columns);
  ck_assert_uint_eq (summary->n_rows, expected->n_rows);
  for (size_t row = 0; row < expected->n_rows; row++)
    {
      g_autofree char *name = plt_table_cell_text (expected, row, 0);
      double got[N_REFERENCE_COLUMNS], want[N_REFERENCE_COLUMNS];

      for (size_t i = 0; i < N_REFERENCE_COLUMNS; i++)
        {
          got[i] = plt_test_cell (summary, name, expected->columns[i + 1].name);
          want[i] = expected->columns[i + 1].numbers[row];
        }
      if (g_str_equal (name, "mean1e9"))
        allow_for_rounding (got, want);

      const ptrdiff_t i = plt_summary_mismatch (got, want, N_REFERENCE_COLUMNS);
      if (i >= 0)
        ck_abort_msg ("%s: %s, %s: got %.17g, want %.17g", folder, name,
                      expected->columns[i + 1].name, got[i], want[i]);
    }
}

static void
check_autocorrelations (const char *folder)
{
  g_autoptr (PltTable) expected = read_expected (folder, "acf.csv");
  g_autoptr (PltTable) acf = plt_test_output ("acf.csv");

  ck_assert_uint_ge (acf->n_rows, expected->n_rows);
  ck_assert_double_eq (plt_test_column (acf, "chain")[expected->n_rows - 1], 1);
  for (const PltColumn *want = expected->columns; want < expected->columns + expected->n_columns;
       want++)
    for (size_t lag = 0; lag < expected->n_rows; lag++)
      plt_assert_within (plt_test_column (acf, want->name)[lag], want->numbers[lag], ACF_TOLERANCE,
                         folder, want->name);
}

/* Compares each labelled row of a file that the case may have, but for MaCh3's own figures. */
static void
check_rows (const char *folder, const char *expected_name, const char *output_name)
{
  g_autoptr (PltTable) expected = read_expected (folder, expected_name);
  g_autoptr (PltTable) output = expected != NULL ? plt_test_output (output_name) : NULL;

  for (size_t row = 0; expected != NULL && row < expected->n_rows; row++)
    {
      g_autofree char *label = plt_table_cell_text (expected, row, 0);

      for (const PltColumn *want = expected->columns + 1;
           want < expected->columns + expected->n_columns; want++)
        if (!g_str_has_prefix (want->name, "mach3_"))
          plt_assert_within (plt_test_cell (output, label, want->name), want->numbers[row],
                             TOLERANCE * fabs (want->numbers[row]), label, want->name);
    }
}

static void
check_batches (const char *folder)
{
  g_autoptr (PltTable) expected = read_expected (folder, "batches.csv");
  g_autoptr (PltTable) batches = expected != NULL ? plt_test_output ("batches.csv") : NULL;

  for (size_t row = 0; expected != NULL && row < expected->n_rows; row++)
    {
      g_autofree char *name = plt_table_cell_text (expected, row, 0);
      const size_t place =
          plt_test_row (batches, name) + (size_t) plt_test_column (expected, "batch")[row];
      const double want = plt_test_column (expected, "mean")[row];

      plt_assert_within (plt_test_column (batches, "mean")[place], want, TOLERANCE * fabs (want),
                         name, "batch mean");
    }
}

static void
check_lengths (const char *draws_kept)
{
  g_autoptr (PltTable) sampler = plt_test_output ("sampler.csv");
  g_auto (GStrv) lengths = g_strsplit (draws_kept, " ", -1);

  ck_assert_uint_eq (sampler->n_rows, g_strv_length (lengths));
  for (size_t chain = 0; chain < sampler->n_rows; chain++)
    ck_assert_double_eq (plt_test_column (sampler, "draws_kept")[chain],
                         g_ascii_strtod (lengths[chain], NULL));
}

/* @root holds reference/, and data/ if the case needs it. */
static void
check_case (const char *root, size_t row, size_t n_rows)
{
  g_autofree char *index = g_build_filename (root, "reference/mcmc/cases.csv", NULL);
  g_autoptr (PltTable) cases = plt_test_table (index);

  ck_assert_uint_eq (cases->n_rows, n_rows);

  g_autofree char *name = plt_table_cell_text (cases, row, 0),
                  *files = plt_table_cell_text (cases, row, 1);
  g_autofree char *burn_in = plt_table_cell_text (cases, row, 2),
                  *draws_kept = plt_table_cell_text (cases, row, 4);
  g_autofree char *folder = g_build_filename (root, "reference/mcmc", name, NULL);
  g_auto (GStrv) paths = g_strsplit (files, " ", -1);
  for (char **path = paths; *path != NULL; path++)
    {
      g_autofree char *relative = *path;

      *path = g_build_filename (root, relative, NULL);
    }

  g_autoptr (PltRun) run =
      plt_test_diagnose ((const char *const *) paths, PLT_LIST ("burn-in", burn_in, "lags", "100",
                                                                "device", plt_test_device_key ()));
  ck_assert_str_eq (run->record->device, plt_test_device_key ());
  check_lengths (draws_kept);
  check_summary (folder);
  check_autocorrelations (folder);
  check_rows (folder, "sampler.csv", "sampler.csv");
  check_rows (folder, "tau.csv", "findings.csv");
  check_rows (folder, "extras.csv", "by_chain.csv");
  check_rows (folder, "correlation.csv", "correlation.csv");
  check_batches (folder);
}

START_TEST (generated_case) { check_case (plt_test_path ("."), (size_t) _i, N_GENERATED_CASES); }
END_TEST

START_TEST (real_case)
{
  check_case (plt_test_shared_path ("."), (size_t) _i, N_REAL_CASES + N_GENERATED_CASES);
}
END_TEST

static const char *
mach3_file (int32_t number)
{
  return plt_test_shared_path ("data/mcmc/root/mach3_tutorial_%d.root", number);
}

/* Each alone, and then both. */
START_TEST (mach3_s_tutorial_chains_have_not_converged)
{
  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (mach3_file (1 + _i % 2), _i == 2 ? mach3_file (2) : NULL),
                         PLT_LIST ("device", plt_test_device_key ()));
  g_autoptr (PltTable) findings = plt_test_output ("findings.csv");

  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "Not converged: ");
  plt_assert_contains (run->record->verdict, "more draws a chain");
  plt_assert_notice (run, "4 variables never change");
  ck_assert_str_eq (plt_params_text (run->record->params, "burn-in"), "0.2");
  ck_assert_double_eq (plt_test_cell (findings, "LogL", "warning"), 1);
  ck_assert_double_eq (plt_test_cell (findings, "LogL_sample_0", "warning"), 0);
}
END_TEST

/* As docs/mcmc-other-tools.md explains it, at 1,000 lags. */
START_TEST (mach3_s_ess_follows_from_the_autocorrelations)
{
  g_autoptr (PltRun) run =
      plt_test_diagnose (PLT_LIST (mach3_file (1)), PLT_LIST ("burn-in", "0", "lags", "10000"));
  g_autoptr (PltTable) expected =
      read_expected (plt_test_shared_path ("reference/mcmc/mach3-one-chain"), "extras.csv");
  g_autoptr (PltTable) acf = plt_test_output ("acf.csv");
  const size_t n = acf->n_rows;

  for (size_t row = 0; row < expected->n_rows; row++)
    {
      g_autofree char *name = plt_table_cell_text (expected, row, 0);
      const double *r = plt_test_column (acf, name);
      double direct = r[0], wrapped = r[0];

      for (size_t lag = 1; lag < 1000; lag++)
        {
          direct += r[lag];
          wrapped += r[lag] + r[n - lag];
        }
      plt_assert_close (name, &(double){ (double) n / (1 + 2 * direct) },
                        plt_test_column (expected, "mach3_ess_direct") + row, 1, TOLERANCE);
      plt_assert_close (name, &(double){ (double) n / (1 + 2 * wrapped) },
                        plt_test_column (expected, "mach3_ess_fft") + row, 1, TOLERANCE);
    }
}
END_TEST

static const struct
{
  const char *files[2], *verdict, *notice;
} real_faults[] = {
  { { "cmdstan/mix_1.csv", "cmdstan/mix_2.csv" }, "look for separate modes", NULL },
  { { "cmdstan/eight_schools_divergent.csv" }, "7 draws diverged", "E-BFMI is only 0.26" },
  { { "emcee/generated_interrupted.h5" }, "Too short", "only indicative" },
  { { "cosmosis/sampler-output-demo5.txt.xz" }, "under 50 autocorrelation times", NULL },
  { { "coda/line1.out", "coda/line2.out" }, "a transient at the start biases sigma", NULL },
  { { "getdist/planck_1.txt", "getdist/planck_2.txt" }, "(R-hat 1.138 over all draws)", NULL },
};

START_TEST (real_faults_are_named)
{
  const char *paths[3] = { NULL };

  for (size_t i = 0; i < 2 && real_faults[_i].files[i] != NULL; i++)
    paths[i] = plt_test_shared_path ("data/mcmc/%s", real_faults[_i].files[i]);

  g_autoptr (PltRun) run = plt_test_diagnose (paths, NULL);
  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, real_faults[_i].verdict);
  if (real_faults[_i].notice != NULL)
    plt_assert_notice (run, real_faults[_i].notice);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (generated_case, N_GENERATED_CASES, false);
  plt_test_add_for_jobs (real_case, N_REAL_CASES, true);
  plt_test_add_for_jobs (mach3_s_tutorial_chains_have_not_converged, 3, true);
  plt_test_add_with_real_data (mach3_s_ess_follows_from_the_autocorrelations, 1);
  plt_test_add_with_real_data (real_faults_are_named, G_N_ELEMENTS (real_faults));
}
