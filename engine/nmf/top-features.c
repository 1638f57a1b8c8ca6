#include "nmf/top-features.h"

#include "nmf/results.h"
#include "nmf/text-tables.h"

#include <math.h>

#define N_WRITTEN 50

double
plt_nmf_specificity (const PltMatrix *w, size_t feature, size_t k)
{
  const double *weights = plt_matrix_row (w, feature);
  double sum = 0;

  for (size_t other = 0; other < w->n_columns; other++)
    sum += weights[other];
  return sum > 0 ? weights[k] / sum : NAN;
}

typedef struct
{
  size_t row;
  double score, weight;
} Feature;

static bool
is_ahead (Feature a, Feature b)
{
  return a.score > b.score || (a.score == b.score && a.weight > b.weight);
}

size_t
plt_nmf_find_top_features (const PltMatrix *w, size_t k, size_t *top, size_t most)
{
  const double rank = (double) w->n_columns, log_rank = log (rank);
  g_autofree Feature *found = g_new0 (Feature, most + 1);
  size_t n = 0;

  for (size_t i = 0; i < w->n_rows; i++)
    {
      const double weight = plt_matrix_row (w, i)[k];
      size_t place = n;

      /* Most are too light to get in even if no other component had them. */
      if (!(weight > 0) || (n == most && weight * log_rank < found[n - 1].score))
        continue;

      const Feature feature = { i, weight * log (rank * plt_nmf_specificity (w, i, k)), weight };
      for (; place > 0 && is_ahead (feature, found[place - 1]); place--)
        found[place] = found[place - 1];
      found[place] = feature;
      n += n < most;
    }
  for (size_t i = 0; i < n; i++)
    top[i] = found[i].row;
  return n;
}

bool
plt_nmf_write_top_features (const PltRun *run, size_t rank, const char *folder, const char *suffix,
                            GError **error)
{
  const PltMatrix *w = plt_nmf_result (run, PLT_NMF_FACTOR_W, rank);
  g_autoptr (PltCsvWriter) writer = plt_nmf_begin_table (
      folder, "top_features", suffix, "component,feature,weight,specificity", error);

  if (writer == NULL)
    return false;
  for (size_t k = 0; k < rank; k++)
    {
      size_t top[N_WRITTEN];
      const size_t n = plt_nmf_find_top_features (w, k, top, N_WRITTEN);

      for (const size_t *row = top; row < top + n; row++)
        {
          plt_csv_writer_text (writer, plt_nmf_shown_name (run, rank, k));
          plt_csv_writer_text (writer, plt_matrix_label (w, *row));
          plt_csv_writer_number (writer, plt_matrix_row (w, *row)[k]);
          plt_csv_writer_number (writer, plt_nmf_specificity (w, *row, k));
          plt_csv_writer_end_row (writer);
        }
    }
  return plt_csv_writer_finish (writer, error);
}
