#include "nmf/held-out.h"

#define PLT_REAL_BITS 64
#include "math/random.h"
#include "shared/nmf/formulas.h"

#define HIDDEN_SHARE 0.1

/* This many may be hidden however sparse X is. */
#define AFFORDABLE_ENTRIES 4e6

double
plt_nmf_hidden_share (const PltNmfMatrix *x)
{
  const double n_entries = (double) x->n_rows * (double) x->n_columns;
  const double n_affordable = fmax ((double) plt_nmf_n_values (x), AFFORDABLE_ENTRIES);

  return isnan (x->unlisted) ? HIDDEN_SHARE : fmin (HIDDEN_SHARE, n_affordable / n_entries);
}

/* Gives how many entries each row and each column has that are not missing. */
static void
count_observed (const PltNmfMatrix *x, int64_t *by_row, int64_t *by_column)
{
  const int64_t unlisted_counts = !isnan (x->unlisted);

  for (size_t j = 0; j < x->n_columns; j++)
    by_column[j] = unlisted_counts * (int64_t) x->n_rows;
  for (size_t i = 0; i < x->n_rows; i++)
    {
      by_row[i] = unlisted_counts * (int64_t) x->n_columns;
      for (size_t index = plt_nmf_row_start (x, i); index < plt_nmf_row_start (x, i + 1); index++)
        {
          const int64_t change = !isnan (plt_nmf_value (x, index)) - unlisted_counts;

          by_row[i] += change;
          by_column[plt_nmf_column_at (x, i, index)] += change;
        }
    }
}

/* The gap to the next hidden entry is drawn, so that the time goes with their number. */
static GArray *
pick_entries (const PltNmfMatrix *x, uint64_t seed)
{
  const PltRandom random = { seed, PLT_RANDOM_NMF_HIDDEN };
  const double log_kept = log1p (-plt_nmf_hidden_share (x));
  g_autofree int64_t *in_row = g_new (int64_t, x->n_rows);
  g_autofree int64_t *in_column = g_new (int64_t, x->n_columns);
  GArray *hidden = g_array_new (false, false, sizeof (PltNmfEntry));
  uint64_t n_draws = 0;

  count_observed (x, in_row, in_column);
  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0, cursor = plt_nmf_row_start (x, i);; j++)
      {
        j += (size_t) (log (plt_random_uniform (random, n_draws++)) / log_kept);
        if (j >= x->n_columns)
          break;

        const PltNmfEntry entry = { i, j, plt_nmf_entry_at (x, i, j, &cursor) };
        if (isnan (entry.value) || in_row[i] == 1 || in_column[j] == 1)
          continue;
        in_row[i]--;
        in_column[j]--;
        g_array_append_val (hidden, entry);
      }
  return hidden;
}

static void
hide_in_dense (PltArray *masked, const PltNmfMatrix *x, const PltNmfEntry *hidden, size_t n_hidden)
{
  masked->values = g_memdup2 (x->values, plt_nmf_n_values (x) * plt_nmf_value_bytes (x));
  for (size_t i = 0; i < n_hidden; i++)
    plt_nmf_set_value (x, masked->values, hidden[i].row * x->n_columns + hidden[i].column, NAN);
}

/* Merges two lists that are in the same order. */
static void
hide_in_sparse (PltArray *masked, const PltNmfMatrix *x, const PltNmfEntry *hidden, size_t n_hidden)
{
  size_t from = 0, next = 0, to = 0;

  masked->values = g_malloc_n (plt_nmf_n_values (x) + n_hidden, plt_nmf_value_bytes (x));
  masked->columns = g_new (uint32_t, plt_nmf_n_values (x) + n_hidden);
  masked->row_starts = g_new0 (size_t, x->n_rows + 1);
  for (size_t i = 0; i < x->n_rows; masked->row_starts[++i] = to)
    for (;; to++)
      {
        const size_t listed = from < x->row_starts[i + 1] ? x->columns[from] : SIZE_MAX;
        const size_t gap =
            next < n_hidden && hidden[next].row == i ? hidden[next].column : SIZE_MAX;
        const size_t column = MIN (listed, gap);

        if (column == SIZE_MAX)
          break;
        masked->columns[to] = (uint32_t) column;
        plt_nmf_set_value (x, masked->values, to, column == gap ? NAN : plt_nmf_value (x, from));
        from += column == listed;
        next += column == gap;
      }
}

PltNmfMask
plt_nmf_mask (const PltNmfMatrix *x, uint64_t seed)
{
  PltNmfMask mask = { .hidden = pick_entries (x, seed), .storage = g_new0 (PltArray, 1) };

  mask.storage->n_rows = x->n_rows;
  mask.storage->n_columns = x->n_columns;
  mask.storage->is_single = x->is_single;
  (x->row_starts != NULL ? hide_in_sparse : hide_in_dense) (
      mask.storage, x, (const PltNmfEntry *) mask.hidden->data, mask.hidden->len);
  mask.x = plt_nmf_view (mask.storage);
  mask.x.unlisted = x->unlisted;
  return mask;
}

void
plt_nmf_mask_clear (PltNmfMask *mask)
{
  g_array_unref (mask->hidden);
  plt_array_free (mask->storage);
}

double
plt_nmf_held_out_error (const PltNmfMask *mask, const double *w, const double *h, size_t rank,
                        double beta, double scale, double unit)
{
  double sum = 0;

  for (size_t i = 0; i < mask->hidden->len; i++)
    {
      const PltNmfEntry entry = g_array_index (mask->hidden, PltNmfEntry, i);
      double y = 0;

      for (size_t k = 0; k < rank; k++)
        y += w[entry.row * rank + k] * h[k * mask->x.n_columns + entry.column];
      sum += nmf_divergence (nmf_loss (beta), beta, entry.value / scale / unit, y / unit);
    }
  return sum * pow (unit, beta) / mask->hidden->len;
}
