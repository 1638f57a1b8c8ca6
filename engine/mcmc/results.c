/* The files that --out and export write. A run that was stopped gives those that it can. */
#include "mcmc/results.h"

#include "io/bytes/csv-writer.h"
#include "mcmc/regions.h"

ptrdiff_t
plt_detail_find (const PltMatrix *details, size_t variable)
{
  for (size_t row = 0; details != NULL && row < details->n_rows; row++)
    if (plt_detail_variable (details, row) == variable)
      return (ptrdiff_t) row;
  return -1;
}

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
  plt_csv_writer_number (out->csv, plt_matrix_row (out->chains, chain)[PLT_CHAIN_NUMBER]);
}

static void
end_with_numbers (const Output *out, const double *numbers, size_t n)
{
  for (size_t i = 0; i < n; i++)
    plt_csv_writer_number (out->csv, numbers[i]);
  plt_csv_writer_end_row (out->csv);
}

static void
write_summary (const Output *out)
{
  write_header (out,
                TEXTS ("variable", "mean", "sd", "q5", "median", "q95", "hdi_low", "hdi_high",
                       "mcse_mean", "ess_bulk", "ess_tail", "rhat"),
                NULL);
  for (size_t variable = 0; variable < out->summary->n_rows; variable++)
    {
      write_name (out, variable);
      end_with_numbers (out, plt_matrix_row (out->summary, variable), PLT_SUMMARY_RHAT + 1);
    }
}

static void
write_findings (const Output *out)
{
  const bool has_limits = out->own->n_columns > PLT_FINDING_RHAT_LIMIT;

  write_header (out, TEXTS ("variable", "label", "finding", "warning", "tau_sokal"),
                has_limits ? TEXTS ("rhat_judged", "rhat_limit") : NULL);
  for (size_t variable = 0; variable < out->own->n_rows; variable++)
    {
      const double *finding = plt_matrix_row (out->own, variable);
      g_autofree char *description = plt_finding_describe (out->own, variable);

      write_name (out, variable);
      write_texts (out, TEXTS (plt_matrix_label (out->own, variable), description));
      plt_csv_writer_number (out->csv, finding[PLT_FINDING_CONCERN] > 0);
      plt_csv_writer_number (out->csv, finding[PLT_FINDING_TAU]);
      end_with_numbers (out, finding + PLT_FINDING_RHAT, has_limits ? 2 : 0);
    }
}

static void
write_acf (const Output *out)
{
  const PltMatrix *whole = plt_run_matrix (out->run, PLT_MCMC_WHOLE_ACF);
  const PltMatrix *acf = whole != NULL ? whole : out->own;
  const double step =
      whole != NULL ? 1 : plt_run_matrix (out->run, PLT_MCMC_PLAN)->values[PLT_PLAN_LAG_STEP];
  const size_t n_chains = out->chains->n_rows, n_variables = acf->n_rows / n_chains;

  write_texts (out, TEXTS ("chain", "lag"));
  for (size_t variable = 0; variable < n_variables; variable++)
    write_name (out, variable);
  plt_csv_writer_end_row (out->csv);

  for (size_t chain = 0; chain < n_chains; chain++)
    for (size_t i = 0; i < acf->n_columns
                       && (double) i * step < plt_matrix_row (out->chains, chain)[PLT_CHAIN_KEPT];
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
  write_header (out,
                TEXTS ("chain", "divergent", "max_treedepth_seen", "ebfmi", "at_max_treedepth",
                       "acceptance", "draws_burned", "draws_kept", "origin"),
                NULL);
  for (size_t chain = 0; chain < out->chains->n_rows; chain++)
    {
      for (size_t column = 0; column < PLT_N_CHAIN_COLUMNS; column++)
        plt_csv_writer_number (out->csv, plt_matrix_row (out->chains, chain)[column]);
      plt_csv_writer_text (out->csv, plt_matrix_label (out->chains, chain));
      plt_csv_writer_end_row (out->csv);
    }
}

static void
write_by_chain (const Output *out)
{
  write_header (out,
                TEXTS ("variable", "chain", "mean", "sd", "geweke_z", "batch_mcse", "batch_c",
                       "ess_spectral", "tau_sokal"),
                NULL);
  for (size_t row = 0; row < out->own->n_rows; row++)
    {
      write_name (out, row / out->chains->n_rows);
      write_chain_number (out, row % out->chains->n_rows);
      end_with_numbers (out, plt_matrix_row (out->own, row), PLT_N_BY_CHAIN_COLUMNS);
    }
}

static void
write_batches (const Output *out)
{
  write_header (out, TEXTS ("variable", "chain", "batch", "mean"), NULL);
  for (size_t row = 0; row < out->own->n_rows; row++)
    for (size_t batch = 0; batch < PLT_N_BATCHES; batch++)
      {
        write_name (out, plt_detail_variable (out->own, row));
        write_chain_number (out, row % out->chains->n_rows);
        plt_csv_writer_number (out->csv, (double) batch + 1);
        end_with_numbers (out, plt_detail_values (out->own, row) + batch, 1);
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
      write_name (out, plt_detail_variable (out->own, row));
      end_with_numbers (out, plt_detail_values (out->own, row), out->own->n_rows);
    }
}

static void
write_regions (const Output *out)
{
  write_header (out, TEXTS ("variable", "mass", "low", "high"), NULL);
  for (size_t row = 0; row < out->own->n_rows; row++)
    for (size_t i = 0; i < PLT_N_REGIONS; i++)
      {
        g_autoptr (GArray) pieces =
            plt_region_pieces (plt_detail_marginal (out->own, row), plt_region_masses[i]);

        for (size_t j = 0; j < pieces->len; j++)
          {
            const PltInterval piece = g_array_index (pieces, PltInterval, j);

            write_name (out, plt_detail_variable (out->own, row));
            end_with_numbers (out, (const double[]){ plt_region_masses[i], piece.low, piece.high },
                              3);
          }
      }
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
      if (out.own == NULL)
        continue;

      g_autofree char *path = g_build_filename (folder, files[i].name, NULL);
      g_autoptr (PltCsvWriter) csv = out.csv = plt_csv_writer_new (path, error);
      if (csv == NULL)
        return false;
      files[i].write (&out);
      if (!plt_csv_writer_finish (csv, error))
        return false;
    }
  return true;
}
