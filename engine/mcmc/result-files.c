#include "mcmc/result-files.h"

#include "io/bytes/csv-writer.h"
#include "mcmc/answer-files.h"
#include "mcmc/finding-text.h"
#include "mcmc/regions.h"

typedef struct
{
  const PltRun *run;
  const PltMatrix *summary, *chains;
  const PltMatrix *own; /* The matrix that the file is made of. */
  PltCsvWriter *csv;
} Output;

static void
write_texts (const Output *out, const char *const *texts)
{
  for (; *texts != NULL; texts++)
    plt_csv_writer_text (out->csv, *texts);
}

static void
write_header (const Output *out, const char *const *first, const char *const *then)
{
  write_texts (out, first);
  if (then != NULL)
    write_texts (out, then);
  plt_csv_writer_end_row (out->csv);
}

#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void
write_name (const Output *out, size_t variable)
{
  plt_csv_writer_text (out->csv, plt_matrix_label (out->summary, variable));
}

static void
write_chain_number (const Output *out, size_t chain)
{
  plt_csv_writer_number (out->csv, plt_mcmc_chain (out->run, chain, PLT_CHAIN_NUMBER));
}

static void
end_with_numbers (const Output *out, const double *numbers, size_t n)
{
  for (size_t i = 0; i < n; i++)
    plt_csv_writer_number (out->csv, numbers[i]);
  plt_csv_writer_end_row (out->csv);
}

/* A stored column under its heading in a file. A NULL heading ends a list. */
typedef struct
{
  const char *heading;
  uint32_t column;
} Field;

static void
write_headings (const Output *out, const Field *fields)
{
  for (; fields->heading != NULL; fields++)
    plt_csv_writer_text (out->csv, fields->heading);
}

static void
write_summary (const Output *out)
{
  static const Field fields[] = {
    { "mean", PLT_SUMMARY_MEAN },
    { "sd", PLT_SUMMARY_SD },
    { "q5", PLT_SUMMARY_Q5 },
    { "median", PLT_SUMMARY_MEDIAN },
    { "q95", PLT_SUMMARY_Q95 },
    { "hdi_low", PLT_SUMMARY_HDI_LOW },
    { "hdi_high", PLT_SUMMARY_HDI_HIGH },
    { "mcse_mean", PLT_SUMMARY_MCSE },
    { "ess_bulk", PLT_SUMMARY_ESS_BULK },
    { "ess_tail", PLT_SUMMARY_ESS_TAIL },
    { "rhat", PLT_SUMMARY_RHAT },
    { NULL },
  };

  plt_csv_writer_text (out->csv, "variable");
  write_headings (out, fields);
  plt_csv_writer_end_row (out->csv);
  for (size_t variable = 0; variable < out->summary->n_rows; variable++)
    {
      write_name (out, variable);
      for (const Field *field = fields; field->heading != NULL; field++)
        plt_csv_writer_number (out->csv, plt_mcmc_summary (out->run, variable, field->column));
      plt_csv_writer_end_row (out->csv);
    }
}

static void
write_findings (const Output *out)
{
  const bool has_limits = plt_mcmc_findings_have (out->run, PLT_FINDING_RHAT_LIMIT);

  write_header (out, TEXTS ("variable", "label", "finding", "warning", "tau_sokal"),
                has_limits ? TEXTS ("rhat_judged", "rhat_limit") : NULL);
  for (size_t variable = 0; variable < out->own->n_rows; variable++)
    {
      const double judged[] = { plt_mcmc_finding (out->run, variable, PLT_FINDING_RHAT),
                                plt_mcmc_finding (out->run, variable, PLT_FINDING_RHAT_LIMIT) };
      g_autofree char *description = plt_finding_describe (out->run, variable);

      write_name (out, variable);
      write_texts (out, TEXTS (plt_matrix_label (out->own, variable), description));
      plt_csv_writer_number (out->csv,
                             plt_mcmc_finding (out->run, variable, PLT_FINDING_CONCERN) > 0);
      plt_csv_writer_number (out->csv, plt_mcmc_finding (out->run, variable, PLT_FINDING_TAU));
      end_with_numbers (out, judged, has_limits ? G_N_ELEMENTS (judged) : 0);
    }
}

static void
write_acf (const Output *out)
{
  const PltMatrix *whole = plt_run_matrix (out->run, PLT_MCMC_WHOLE_ACF);
  const PltMatrix *acf = whole != NULL ? whole : out->own;
  const double step = whole != NULL ? 1 : plt_mcmc_plan (out->run, PLT_PLAN_LAG_STEP);
  const size_t n_chains = out->chains->n_rows, n_variables = acf->n_rows / n_chains;

  write_texts (out, TEXTS ("chain", "lag"));
  for (size_t variable = 0; variable < n_variables; variable++)
    write_name (out, variable);
  plt_csv_writer_end_row (out->csv);

  for (size_t chain = 0; chain < n_chains; chain++)
    for (size_t i = 0;
         i < acf->n_columns && (double) i * step < plt_mcmc_chain (out->run, chain, PLT_CHAIN_KEPT);
         i++)
      {
        write_chain_number (out, chain);
        plt_csv_writer_number (out->csv, (double) i * step);
        for (size_t variable = 0; variable < n_variables; variable++)
          plt_csv_writer_number (out->csv, plt_matrix_row (acf, variable * n_chains + chain)[i]);
        plt_csv_writer_end_row (out->csv);
      }
}

static void
write_sampler (const Output *out)
{
  static const Field fields[] = {
    { "chain", PLT_CHAIN_NUMBER },
    { "divergent", PLT_CHAIN_DIVERGENT },
    { "max_treedepth_seen", PLT_CHAIN_DEEPEST_TREE },
    { "ebfmi", PLT_CHAIN_EBFMI },
    { "at_max_treedepth", PLT_CHAIN_AT_MAX_DEPTH },
    { "acceptance", PLT_CHAIN_ACCEPTANCE },
    { "draws_burned", PLT_CHAIN_BURNED },
    { "draws_kept", PLT_CHAIN_KEPT },
    { NULL },
  };

  write_headings (out, fields);
  plt_csv_writer_text (out->csv, "origin");
  plt_csv_writer_end_row (out->csv);
  for (size_t chain = 0; chain < out->chains->n_rows; chain++)
    {
      for (const Field *field = fields; field->heading != NULL; field++)
        plt_csv_writer_number (out->csv, plt_mcmc_chain (out->run, chain, field->column));
      plt_csv_writer_text (out->csv, plt_matrix_label (out->chains, chain));
      plt_csv_writer_end_row (out->csv);
    }
}

static void
write_by_chain (const Output *out)
{
  static const Field fields[] = {
    { "mean", PLT_BY_CHAIN_MEAN },         { "sd", PLT_BY_CHAIN_SD },
    { "geweke_z", PLT_BY_CHAIN_GEWEKE_Z }, { "batch_mcse", PLT_BY_CHAIN_BATCH_MCSE },
    { "batch_c", PLT_BY_CHAIN_BATCH_C },   { "ess_spectral", PLT_BY_CHAIN_ESS_SPECTRAL },
    { "tau_sokal", PLT_BY_CHAIN_TAU },     { NULL },
  };

  write_texts (out, TEXTS ("variable", "chain"));
  write_headings (out, fields);
  plt_csv_writer_end_row (out->csv);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      write_name (out, row / out->chains->n_rows);
      write_chain_number (out, row % out->chains->n_rows);
      for (const Field *field = fields; field->heading != NULL; field++)
        plt_csv_writer_number (out->csv, plt_mcmc_by_chain (out->run, row, field->column));
      plt_csv_writer_end_row (out->csv);
    }
}

static void
write_batches (const Output *out)
{
  write_header (out, TEXTS ("variable", "chain", "batch", "mean"), NULL);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      const PltStoredArray means = plt_stored_along (out->own, row, PLT_COLUMN_MEAN);

      for (size_t batch = 0; batch < means.length; batch++)
        {
          write_name (out, plt_detail_variable (out->own, row));
          write_chain_number (out, row % out->chains->n_rows);
          end_with_numbers (
              out, (const double[]){ (double) batch + 1, plt_stored_at (means, batch) }, 2);
        }
    }
}

static void
write_correlation (const Output *out)
{
  plt_csv_writer_text (out->csv, "variable");
  for (size_t row = 0; row < out->own->n_rows; row++)
    write_name (out, plt_detail_variable (out->own, row));
  plt_csv_writer_end_row (out->csv);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      const PltStoredArray r = plt_stored_along (out->own, row, PLT_COLUMN_R);

      write_name (out, plt_detail_variable (out->own, row));
      for (size_t i = 0; i < out->own->n_rows; i++)
        plt_csv_writer_number (out->csv, plt_stored_at (r, i));
      plt_csv_writer_end_row (out->csv);
    }
}

/* As release 0.1.0 wrote them, for its runs. */
static void
write_regions (const Output *out)
{
  static const double masses[] = { 0.68, 0.9, 0.99 };

  write_header (out, TEXTS ("variable", "mass", "low", "high"), NULL);
  for (size_t row = 0; row < out->own->n_rows; row++)
    for (size_t i = 0; i < G_N_ELEMENTS (masses); i++)
      {
        g_autoptr (GArray) pieces =
            plt_region_pieces (plt_detail_marginal (out->own, row), masses[i]);

        for (size_t j = 0; j < pieces->len; j++)
          {
            const PltInterval piece = g_array_index (pieces, PltInterval, j);

            write_name (out, plt_detail_variable (out->own, row));
            end_with_numbers (out, (const double[]){ masses[i], piece.low, piece.high }, 3);
          }
      }
}

static void
write_bounds (const Output *out)
{
  const char *const *columns =
      TEXTS (PLT_COLUMN_LOWER, PLT_COLUMN_UPPER, PLT_COLUMN_PERIODIC, PLT_COLUMN_DERIVED);

  write_header (out, TEXTS ("variable"), columns);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      write_name (out, plt_detail_variable (out->own, row));
      for (const char *const *column = columns; *column != NULL; column++)
        plt_csv_writer_number (out->csv, plt_stored_at (plt_stored_down (out->own, *column), row));
      plt_csv_writer_end_row (out->csv);
    }
}

/* The rows' labels, and then @columns. */
static void
write_labelled (const Output *out, const char *const *columns)
{
  write_header (out, TEXTS (out->own->label_heading), columns);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      plt_csv_writer_text (out->csv, plt_matrix_label (out->own, row));
      for (const char *const *column = columns; *column != NULL; column++)
        plt_csv_writer_number (out->csv, plt_stored_cell (out->own, row, *column));
      plt_csv_writer_end_row (out->csv);
    }
}

static void
write_probabilities (const Output *out)
{
  write_labelled (out, TEXTS ("probability", "mcse", "odds"));
}

static void
write_loo (const Output *out)
{
  write_labelled (out, TEXTS (PLT_COLUMN_ELPD, "pareto_k"));
}

static const struct
{
  const char *name, *matrix;
  void (*write) (const Output *out);
} files[] = {
  { "summary.csv", PLT_MCMC_SUMMARY, write_summary },
  { "acf.csv", PLT_MCMC_ACF, write_acf },
  { "findings.csv", PLT_MCMC_FINDINGS, write_findings },
  { "sampler.csv", PLT_MCMC_CHAINS, write_sampler },
  { "by_chain.csv", PLT_MCMC_BY_CHAIN, write_by_chain },
  { "batches.csv", PLT_MCMC_BATCHES, write_batches },
  { "correlation.csv", PLT_MCMC_CORRELATION, write_correlation },
  { "regions.csv", PLT_MCMC_POOLED, write_regions },
  { "bounds.csv", PLT_MCMC_BOUNDS, write_bounds },
  { "probabilities.csv", PLT_MCMC_PROBABILITIES, write_probabilities },
  { "loo.csv", PLT_MCMC_LOO, write_loo },
};

bool
plt_mcmc_write_results (const PltRun *run, const char *folder, GError **error)
{
  Output out = { .run = run,
                 .summary = plt_run_matrix (run, PLT_MCMC_SUMMARY),
                 .chains = plt_run_matrix (run, PLT_MCMC_CHAINS) };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      out.own = plt_run_matrix (run, files[i].matrix);
      if (out.own == NULL
          || (files[i].write == write_regions && plt_run_matrix (run, PLT_MCMC_INTERVALS) != NULL))
        continue;

      g_autofree char *path = g_build_filename (folder, files[i].name, NULL);
      g_autoptr (PltCsvWriter) csv = out.csv = plt_csv_writer_new (path, error);
      if (csv == NULL)
        return false;
      files[i].write (&out);
      if (!plt_csv_writer_finish (csv, error))
        return false;
    }
  return plt_mcmc_write_answers (run, folder, error);
}
