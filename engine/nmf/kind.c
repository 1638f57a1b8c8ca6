/* Non-negative matrix factorisation as a kind of job. */
#include "io/formats/load.h"
#include "nmf/findings.h"
#include "nmf/params.h"
#include "nmf/results.h"
#include "nmf/survey.h"

#include <glib/gi18n.h>

static bool
recognises (const char *path)
{
  return plt_file_suggests (path, PLT_YIELDS_MATRIX);
}

static void *
read_data (const PltReading *reading, GError **error)
{
  return plt_nmf_data_read (reading, error);
}

static bool
prepare (void *data, const PltReading *reading, GError **error)
{
  return plt_nmf_data_prepare (data, reading, error);
}

static bool
check (const void *data, const PltReading *reading, GError **error)
{
  return plt_nmf_data_check (data, reading, error);
}

static void
free_data (void *data)
{
  plt_nmf_data_free (data);
}

static char *
describe (const void *data)
{
  return g_strdup (((const PltNmfData *) data)->description);
}

static PltMatrix *
preview (const void *data)
{
  return plt_matrix_copy (((const PltNmfData *) data)->corner);
}

static void
report_census (PltJob *job, const PltNmfCensus *census)
{
  const size_t n_zero_rows = census->n_empty_rows - census->n_unobserved_rows;
  const size_t n_zero_columns = census->n_empty_columns - census->n_unobserved_columns;

  plt_job_set_metric (job, "empty_rows", (double) census->n_empty_rows);
  plt_job_set_metric (job, "empty_columns", (double) census->n_empty_columns);
  plt_job_set_metric (job, "missing_entries", (double) census->n_missing);
  if (census->n_unobserved_rows + census->n_unobserved_columns > 0)
    plt_job_notice (job,
                    _ ("%zu of the rows and %zu of the columns are missing throughout. Nothing is "
                       "known of them, so their fitted weights are zeros."),
                    census->n_unobserved_rows, census->n_unobserved_columns);
  if (n_zero_rows + n_zero_columns > 0)
    plt_job_notice (job,
                    _ ("%zu of the rows and %zu of the columns have no entry above zero. They are "
                       "fitted like the rest."),
                    n_zero_rows, n_zero_columns);
}

static bool
run (PltJob *job, const void *loaded, GError **error)
{
  const PltNmfData *data = loaded;
  const PltNmfOptions asked = plt_nmf_options (plt_job_params (job));

  if (data->given.rank > 0)
    plt_job_choose_number (job, "rank", (double) data->given.rank);
  if (data->has_counts)
    plt_job_notice (job, _ ("The entries are whole numbers, so they are fitted as counts, by the "
                            "Kullback–Leibler loss. For least squares, use ⟦--loss frobenius⟧."));
  if (asked.loss_text == NULL && !plt_nmf_is_bayesian (&asked))
    plt_job_choose (job, "loss", data->has_counts ? "kl" : "frobenius");
  plt_job_choose (job, "transpose", data->transposes ? "true" : "false");
  if (data->image_width > 0)
    plt_job_choose_number (job, "image-width", (double) data->image_width);

  const PltNmfOptions options = plt_nmf_choose_options (job, plt_array_n_all_rows (data->array),
                                                        data->x.n_columns, &data->census);

  report_census (job, &data->census);
  plt_nmf_report_annotations (job, &data->annotations, data->x.n_columns);
  return plt_nmf_survey (job, &options, data, error);
}

static bool
write_results (const PltRun *finished, const char *folder, GError **error)
{
  return plt_nmf_write_results (finished, folder, error)
         && plt_nmf_write_findings (finished, folder, error);
}

/* Those before the counts of X are the chosen rank's row of PLT_NMF_RANKS. */
static const PltMetric metrics[] = {
  { .key = "rank", .label = N_ ("Rank"), .headline = true, .quantity = PLT_QUANTITY_COUNT },
  { .key = "objective",
    .label = N_ ("Objective"),
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .follows_objective = true,
    .precedence = 1,
    .brief_label = N_ ("objective") },
  { .key = "relative_error",
    .label = N_ ("Relative error"),
    .headline = true,
    .better = PLT_BETTER_LOWER,
    .precedence = 2,
    .brief_label = N_ ("error") },
  { .key = "iterations",
    .label = N_ ("Iterations"),
    .headline = true,
    .quantity = PLT_QUANTITY_COUNT },
  { .key = "best_restart", .label = N_ ("Best restart"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "cophenetic",
    .label = N_ ("Cophenetic coefficient"),
    .quantity = PLT_QUANTITY_NEAR_ONE,
    .better = PLT_BETTER_HIGHER },
  { .key = "dispersion",
    .label = N_ ("Dispersion"),
    .quantity = PLT_QUANTITY_NEAR_ONE,
    .better = PLT_BETTER_HIGHER },
  { .key = "held_out",
    .label = N_ ("Held-out error"),
    .better = PLT_BETTER_LOWER,
    .follows_objective = true,
    .precedence = 3,
    .brief_label = N_ ("held out") },
  { .key = "held_out_se", .label = N_ ("Its standard error") },
  { .key = "elbo", .label = N_ ("ELBO"), .better = PLT_BETTER_HIGHER },
  { .key = "stability",
    .label = N_ ("Stability of the components"),
    .quantity = PLT_QUANTITY_NEAR_ONE,
    .better = PLT_BETTER_HIGHER },
  { .key = "cv_error",
    .label = N_ ("Cross-validated error, against rank 1"),
    .better = PLT_BETTER_LOWER,
    .follows_objective = true },
  { .key = "dead_components", .label = N_ ("Dead components"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "empty_rows", .label = N_ ("Empty rows"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "empty_columns", .label = N_ ("Empty columns"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "missing_entries", .label = N_ ("Missing entries"), .quantity = PLT_QUANTITY_COUNT },
  { .key = "has_structure",
    .label = N_ ("Structure beyond rank 1"),
    .quantity = PLT_QUANTITY_TRUTH },
  { NULL },
};

static const PltExample examples[] = {
  { .key = "nmf",
    .name = N_ ("Faces (synthetic)"),
    .description = N_ ("Synthetic faces built from twelve parts, which NMF finds again"),
    .file = "faces.csv",
    .settings = (const char *const[]){ "rank", "12", "loss", "kl", "restarts", "10", NULL } },
  { NULL },
};

static const char *const result_files[] = { "objective.csv",
                                            "ranks.csv",
                                            "W.csv",
                                            "W_rank*.csv",
                                            "H.csv",
                                            "H_rank*.csv",
                                            "row_residuals.csv",
                                            "row_residuals_rank*.csv",
                                            "column_residuals.csv",
                                            "column_residuals_rank*.csv",
                                            "consensus.csv",
                                            "consensus_rank*.csv",
                                            "stability.csv",
                                            "stability_rank*.csv",
                                            "W_consensus.csv",
                                            "W_consensus_rank*.csv",
                                            "W_low.csv",
                                            "W_low_rank*.csv",
                                            "W_high.csv",
                                            "W_high_rank*.csv",
                                            "H_low.csv",
                                            "H_low_rank*.csv",
                                            "H_high.csv",
                                            "H_high_rank*.csv",
                                            "top_features.csv",
                                            "top_features_rank*.csv",
                                            "matches.csv",
                                            "matches_rank*.csv",
                                            "groups.csv",
                                            "groups_rank*.csv",
                                            "fit.csv",
                                            "result.h5ad",
                                            NULL };

const PltKind plt_nmf_kind = {
  .key = "nmf",
  .label = N_ ("NMF"),
  .action = N_ ("Factorise a matrix"),
  .uses_tensor_cores = true,
  .resumes = true,
  .shares_work = true,
  .param_tables = (const PltParam *const[]){ plt_nmf_params, plt_nmf_preparation_params, NULL },
  .preset_default = plt_nmf_preset_default,
  .metrics = metrics,
  .examples = examples,
  .check_params = plt_nmf_check_params,
  .recognises = recognises,
  .read = read_data,
  .prepare = prepare,
  .check = check,
  .free_data = free_data,
  .preview = preview,
  .describe = describe,
  .run = run,
  .write_results = write_results,
  .result_files = result_files,
};
