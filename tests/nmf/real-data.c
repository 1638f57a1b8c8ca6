/* Published matrices, with the defaults, against what scikit-learn 1.9.1 converges to in float64.
 */
#include "nmf/jobs.h"

static const struct
{
  const char *file, *left_out, *rank, *shape, *counts;
  double divergences[2]; /* HALS at a tolerance of 1e-8; KL multiplicative updates at 1e-7. */
} files[] = {
  { "all_aml.gct",
    "",
    "3",
    "5,000 × 38",
    "190,000 non-zeros, sum 65,006,387",
    { 2.8026329e10, 13814067 } },
  { "breast21_sbs96.tsv",
    "",
    "4",
    "96 × 21",
    "2,013 non-zeros, sum 183,916",
    { 95237.23, 1567.9457 } },
  { "sbs96_two_label_columns.csv",
    "",
    "3",
    "96 × 9",
    "864 non-zeros, sum 113,144",
    { 535789.9, 2539.8471 } },
  { "pole_msi_counts.tsv",
    "",
    "5",
    "1,544 × 531",
    "121,680 non-zeros, sum 750,684",
    { 1955946.1, 219349.01 } },
  { "tenx_chr21",
    "",
    "5",
    "507 × 1,107",
    "23,866 non-zeros, sum 41,549",
    { 18715.408, 36584.521 } },
  { "digits.csv",
    "65",
    "10",
    "1,797 × 64",
    "58,736 non-zeros, sum 561,718",
    { 367764.9, 83483.873 } },
};

START_TEST (defaults_converge_within_one_per_cent)
{
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_shared_path ("data/nmf/%s", files[_i / 2].file),
                  PLT_LIST ("rank", files[_i / 2].rank, "leave-out", files[_i / 2].left_out, "loss",
                            _i % 2 ? "kl" : "frobenius"));

  plt_assert_contains (run->record->data_description, files[_i / 2].shape);
  plt_assert_contains (run->record->data_description, files[_i / 2].counts);
  ck_assert_double_le (metric (run, "objective"), 1.01 * files[_i / 2].divergences[_i % 2]);
  ck_assert (!run->record->has_warnings);
}
END_TEST

#define RNA_SEQ "data/nmf/gse60450_counts.tsv.gz"
#define ITS_SAMPLES "label-columns", "1", "leave-out", "Length"

/* Each bound is about 1 % above the lowest objective known. */
START_TEST (rna_seq_counts_reach_their_optimum)
{
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_shared_path (RNA_SEQ),
                  PLT_LIST (ITS_SAMPLES, "rank", "6", "loss", _i ? "kl" : "frobenius"));

  ck_assert_double_lt (metric (run, "objective"), _i ? 7.5e5 : 1.87e10);
  ck_assert_str_eq (run->record->ending, "converged");
}
END_TEST

/* There is another optimum at 4.6e10, with three components on the four heaviest samples. */
START_TEST (most_random_starts_reach_it_too)
{
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_shared_path (RNA_SEQ),
                  PLT_LIST (ITS_SAMPLES, "rank", "6", "restarts", "6", "init", "random"));
  g_autoptr (PltMatrix) curves = plt_nmf_sorted_curves (run, 6);
  double last[6] = { 0 };
  int32_t n_best = 0;

  for (size_t i = 0; i < curves->n_rows; i++)
    last[(size_t) plt_matrix_row (curves, i)[PLT_NMF_CURVE_RESTART] - 1] =
        plt_matrix_row (curves, i)[PLT_NMF_CURVE_OBJECTIVE];
  for (size_t i = 0; i < G_N_ELEMENTS (last); i++)
    n_best += last[i] < 1.87e10;
  ck_assert_int_ge (n_best, 4);
}
END_TEST

/* With every column as a sample, the gene ids outweigh the counts by far. */
START_TEST (one_huge_column_does_not_bury_the_start)
{
  const char *path = plt_test_shared_path (RNA_SEQ);
  g_autoptr (PltRun) run = finish_nmf (path, PLT_LIST ("roles", "plain"));
  g_autoptr (PltRun) long_run =
      finish_nmf (path, PLT_LIST ("roles", "plain", "tolerance", "0", "max-iterations", "2500"));

  ck_assert_double_lt (metric (run, "objective"), 1.01 * metric (long_run, "objective"));
}
END_TEST

START_TEST (breast_cancers_converge_soon)
{
  g_autoptr (PltRun) run = finish_nmf (plt_test_shared_path ("data/nmf/breast21_sbs96.tsv"),
                                       PLT_LIST ("rank", "4", "loss", "frobenius"));

  ck_assert_double_lt (metric (run, "objective"), 95700);
  ck_assert_double_le (metric (run, "iterations"), 2500);
}
END_TEST

static const char *const small_files[] = { "breast21_sbs96.tsv", "sbs96_two_label_columns.csv",
                                           "scenario8_catalogue.csv", "st_louis_con.csv",
                                           "baton_rouge_con.csv" };

/* The most is 1.1 %, in the synthetic tumours, where two of the five components have only noise to
 * fit. */
START_TEST (converged_means_that_a_long_run_gains_little)
{
  const char *path = plt_test_shared_path ("data/nmf/%s", small_files[_i]);
  g_autoptr (PltRun) run = finish_nmf (path, PLT_LIST ("loss", "frobenius"));
  g_autoptr (PltRun) long_run =
      finish_nmf (path, PLT_LIST ("loss", "frobenius", "precision", "float64", "tolerance", "0",
                                  "max-iterations", "20000"));

  ck_assert_str_eq (run->record->ending, "converged");
  ck_assert_double_lt (metric (run, "objective"), 1.015 * metric (long_run, "objective"));
}
END_TEST

static const struct
{
  const char *file, *rank, *left_out;
} every_file[] = {
  { "all_aml.gct", "5", "" },
  { "baton_rouge_con.csv", "4", "" },
  { "baton_rouge_unc.csv", "4", "" },
  { "breast21_sbs96.tsv", "5", "" },
  { "dbs78_counts.tsv", "2", "" },
  { "digits.csv", "10", "65" },
  { "digits.csv", "16", "65" },
  { "gse60450_counts.tsv.gz", "4", "Length" },
  { "id83_counts.tsv", "3", "" },
  { "pole_msi_counts.tsv", "12", "" },
  { "sbs96_two_label_columns.csv", "5", "" },
  { "scenario8_catalogue.csv", "3", "" },
  { "scenario8_exposures.csv", "2", "" },
  { "st_louis_con.csv", "5", "" },
  { "st_louis_unc.csv", "5", "" },
  { "tenx_chr21", "10", "" },
};

START_TEST (extrapolation_fits_as_well_as_plain_steps)
{
  const char *path = plt_test_shared_path ("data/nmf/%s", every_file[_i / 2].file);
  const char *rank = every_file[_i / 2].rank, *loss = _i % 2 ? "kl" : "frobenius";
  const char *left_out = every_file[_i / 2].left_out;
  g_autoptr (PltRun) run =
      finish_nmf (path, PLT_LIST ("rank", rank, "loss", loss, "leave-out", left_out));
  g_autoptr (PltRun) plain =
      finish_nmf (path, PLT_LIST ("solver", _i % 2 ? "mu" : "hals", "rank", rank, "loss", loss,
                                  "leave-out", left_out));

  ck_assert_double_le (metric (run, "objective"), 1.001 * metric (plain, "objective"));
}
END_TEST

START_TEST (real_data_is_not_called_noise)
{
  g_autoptr (PltRun) run = finish_nmf (plt_test_shared_path ("data/nmf/%s", small_files[_i]),
                                       PLT_LIST ("rank", "2:3", "restarts", "2"));

  ck_assert_double_eq (metric (run, "has_structure"), 1);
}
END_TEST

START_TEST (signed_expression_is_refused)
{
  g_autoptr (PltRun) run = run_nmf (plt_test_shared_path ("data/nmf/all_aml_raw_signed.gct"), NULL);

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict,
                       "line 4, column 3 (ALL_19769_B-cell): row 1 (AFFX-BioB-5_at)");
  plt_assert_contains (run->record->verdict, "77,175");
}
END_TEST

/* Groups are the runs of the ordered matrix whose members most restarts pair with its first. Within
 * each, all that are not of its commonest class are misplaced. */
static size_t
count_misplaced (const PltMatrix *consensus, size_t n_classes)
{
  size_t n_groups = 0, n_misplaced = consensus->n_rows;

  for (size_t first = 0, end = 0; first < consensus->n_rows; first = end, n_groups++)
    {
      size_t by_class[3] = { 0 };

      for (; end < consensus->n_rows && plt_matrix_row (consensus, first)[end] > 0.5; end++)
        {
          const char *name = consensus->column_names[end];

          by_class[g_str_has_prefix (name, "AML")
                       ? 0
                       : 1 + (n_classes == 3 && strstr (name, "T-cell") != NULL)]++;
        }
      n_misplaced -= MAX (by_class[0], MAX (by_class[1], by_class[2]));
    }
  ck_assert_uint_eq (n_groups, n_classes);
  return n_misplaced;
}

START_TEST (consensus_finds_the_leukaemia_classes)
{
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_shared_path ("data/nmf/all_aml.gct"),
                  PLT_LIST ("rank", "2:5", "solver", "mu", "loss", "kl", "restarts", "30"));
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);

  for (size_t row = 0; row < 3; row++)
    ck_assert_double_ge (plt_matrix_row (ranks, row)[PLT_NMF_COPHENETIC], 0.98);
  ck_assert_double_lt (plt_matrix_row (ranks, 3)[PLT_NMF_COPHENETIC], 0.98);
  for (size_t rank = 2; rank <= 3; rank++)
    ck_assert_uint_le (count_misplaced (plt_nmf_result (run, PLT_NMF_CONSENSUS, rank), rank), 2);
  ck_assert_double_eq (metric (run, "rank"), 4);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_with_real_data (defaults_converge_within_one_per_cent, 2 * N_CASES (files));
  plt_test_add_with_real_data (rna_seq_counts_reach_their_optimum, 2);
  plt_test_add_with_real_data (most_random_starts_reach_it_too, 1);
  plt_test_add_with_real_data (one_huge_column_does_not_bury_the_start, 1);
  plt_test_add_with_real_data (breast_cancers_converge_soon, 1);
  plt_test_add_with_real_data (converged_means_that_a_long_run_gains_little, N_CASES (small_files));
  plt_test_add_with_real_data (extrapolation_fits_as_well_as_plain_steps, 2 * N_CASES (every_file));
  plt_test_add_with_real_data (real_data_is_not_called_noise, N_CASES (small_files));
  plt_test_add_with_real_data (signed_expression_is_refused, 1);
  plt_test_add_with_real_data (consensus_finds_the_leukaemia_classes, 1);
}
