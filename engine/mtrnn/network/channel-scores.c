#include "mtrnn/network/channel-scores.h"

void
plt_report_channel_scores (PltJob *job, const PltSequences *targets, const PltSequences *outputs,
                           const bool *is_left_out, size_t first, const double *ranges)
{
  const size_t n_channels = targets->steps->n_columns;
  g_autofree PltScore *scores = g_new0 (PltScore, n_channels);
  g_autofree double *worst = g_new0 (double, n_channels);
  PltMatrix *table = plt_matrix_new (
      PLT_N_CHANNEL_COLUMNS, (const char *const[]){ "error", "range", "rmse", "max_error", NULL },
      "channel");

  for (size_t s = 0; s < outputs->n_sequences; s++)
    {
      const size_t end = MIN (plt_sequences_length (targets, s), plt_sequences_length (outputs, s));

      if (is_left_out != NULL && is_left_out[s])
        continue;
      for (size_t t = first; t < end; t++)
        for (size_t c = 0; c < n_channels; c++)
          {
            const double *target = plt_sequences_step (targets, s, t) + c;
            const double *output = plt_sequences_step (outputs, s, t) + c;

            plt_score_add_row (scores + c, target, output, ranges + c, 1);
            worst[c] = fmax (worst[c], fabs (*output - *target));
          }
    }
  for (size_t c = 0; c < n_channels; c++)
    {
      double *row = plt_matrix_add_row (table, outputs->steps->column_names[c]);

      row[PLT_CHANNEL_ERROR] = plt_score_percent (scores[c]);
      row[PLT_CHANNEL_RANGE] = ranges[c];
      row[PLT_CHANNEL_RMSE] = row[PLT_CHANNEL_ERROR] / 100 * ranges[c];
      row[PLT_CHANNEL_MAX_ERROR] =
          isfinite (row[PLT_CHANNEL_RMSE]) ? worst[c] : row[PLT_CHANNEL_RMSE];
    }
  plt_job_add_rows (job, PLT_CHANNEL_SCORES, table, PLT_ROWS_REPLACE);
}
