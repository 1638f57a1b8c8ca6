#include "nmf/held-out.h"

#define PLT_REAL_BITS 64
#include "math/random.h"
#include "nmf/blocks.h"
#include "nmf/consensus.h"
#include "shared/nmf/formulas.h"

#define HIDDEN_SHARE 0.1

/* This many may be hidden however sparse X is. */
#define AFFORDABLE_ENTRIES 4e6

/* A fold may span this many entries however sparse X is. */
#define AFFORDABLE_FOLD_ENTRIES 20000000
#define MAX_POOLS 1000

/* A count where the fit has 0 would cost without limit. So the prediction has this share of a fit
 * by the means alone, which is at least so much of X's mean. */
#define PLAIN_SHARE 0.01
#define LEAST_PLAIN_FIT 1e-3

#define ENTRIES_PER_TASK ((size_t) 1 << 14)
#define MAX_GAPS_AT_ONCE ((size_t) 1 << 20)

double
plt_nmf_hidden_share (const PltNmfMatrix *x)
{
  const double n_entries = (double) x->n_rows * (double) x->n_columns;
  const double n_affordable = fmax ((double) plt_nmf_n_values (x), AFFORDABLE_ENTRIES);

  return isnan (x->unlisted) ? HIDDEN_SHARE : fmin (HIDDEN_SHARE, n_affordable / n_entries);
}

/* The gaps between hidden entries, which the threads draw ahead of their use. */
typedef struct
{
  const PltDevice *cpu;
  PltRandom random;
  double log_kept;
  size_t n_at_once, n_used;
  size_t *drawn;
} Gaps;

static void
draw_gaps (void *data, size_t task, PltShare share)
{
  const Gaps *gaps = data;

  for (size_t i = share.first; i < share.end; i++)
    gaps->drawn[i] =
        (size_t) (log (plt_random_uniform (gaps->random, gaps->n_used + i)) / gaps->log_kept);
}

static size_t
next_gap (Gaps *gaps)
{
  const size_t place = gaps->n_used % gaps->n_at_once;

  if (place == 0)
    plt_nmf_for_blocks (gaps->cpu, gaps->n_at_once, 1 + gaps->n_at_once / ENTRIES_PER_TASK,
                        draw_gaps, gaps);
  gaps->n_used++;
  return gaps->drawn[place];
}

/* Keeps count, so that every row and column keeps an entry. */
typedef struct
{
  const PltNmfMatrix *x;
  int64_t *in_row, *in_column;
  GArray *hidden;
} Hiding;

static Hiding
begin_hiding (const PltDevice *cpu, const PltNmfMatrix *x)
{
  const Hiding hiding = { x, g_new (int64_t, x->n_rows), g_new (int64_t, x->n_columns),
                          g_array_new (false, false, sizeof (PltNmfEntry)) };

  plt_nmf_count_observed (cpu, x, hiding.in_row, hiding.in_column);
  return hiding;
}

/* @cursor is as for plt_nmf_entry_at(). */
static void
hide (const Hiding *hiding, size_t i, size_t j, size_t *cursor)
{
  const PltNmfMatrix *x = hiding->x;
  const PltNmfEntry entry = { i, j,
                              x->row_starts != NULL ? plt_nmf_entry_at (x, i, j, cursor)
                                                    : plt_nmf_find_entry (x, i, j) };

  if (isnan (entry.value) || hiding->in_row[i] == 1 || hiding->in_column[j] == 1)
    return;
  hiding->in_row[i]--;
  hiding->in_column[j]--;
  g_array_append_val (hiding->hidden, entry);
}

static GArray *
end_hiding (const Hiding *hiding)
{
  g_free (hiding->in_row);
  g_free (hiding->in_column);
  return hiding->hidden;
}

/* The gap to the next hidden entry is drawn, so that the time goes with their number. */
static GArray *
pick_entries (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed)
{
  const size_t n_at_once = MIN (plt_nmf_n_values (x) / 8 + x->n_rows, MAX_GAPS_AT_ONCE);
  g_autofree size_t *drawn = g_new (size_t, n_at_once);
  Gaps gaps = {
    cpu, { seed, PLT_RANDOM_NMF_HIDDEN }, log1p (-plt_nmf_hidden_share (x)), n_at_once, 0, drawn
  };
  const Hiding hiding = begin_hiding (cpu, x);

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = next_gap (&gaps), cursor = plt_nmf_row_start (x, i); j < x->n_columns;
         j += 1 + next_gap (&gaps))
      hide (&hiding, i, j, &cursor);
  return end_hiding (&hiding);
}

/* Returns: (transfer full): one of PLT_NMF_N_FOLDS even groups for each of @n lines. */
static uint8_t *
deal (size_t n, uint64_t seed, size_t first_draw)
{
  const PltRandom random = { seed, PLT_RANDOM_NMF_HIDDEN };
  uint8_t *groups = g_new0 (uint8_t, n);

  for (size_t i = 0; i < n; i++)
    {
      const size_t other =
          (size_t) (plt_random_uniform (random, first_draw + i) * (double) (i + 1));

      groups[i] = groups[other];
      groups[other] = (uint8_t) (i % PLT_NMF_N_FOLDS);
    }
  return groups;
}

static GArray *
pick_fold (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed, size_t fold)
{
  g_autofree uint8_t *row_groups = deal (x->n_rows, seed, 0);
  g_autofree uint8_t *column_groups = deal (x->n_columns, seed, x->n_rows);
  const Hiding hiding = begin_hiding (cpu, x);

  for (size_t i = 0; i < x->n_rows; i++)
    {
      const size_t group = (row_groups[i] + fold) % PLT_NMF_N_FOLDS;

      for (size_t j = 0, cursor = plt_nmf_row_start (x, i); j < x->n_columns; j++)
        if (column_groups[j] == group)
          hide (&hiding, i, j, &cursor);
    }
  return end_hiding (&hiding);
}

typedef struct
{
  const PltNmfMatrix *x;
  char *copy;
} Copying;

static void
copy_rows (void *data, size_t block, PltShare rows)
{
  const Copying *copying = data;
  const size_t row_bytes = copying->x->n_columns * plt_nmf_value_bytes (copying->x);

  memcpy (copying->copy + rows.first * row_bytes,
          (const char *) copying->x->values + rows.first * row_bytes,
          (rows.end - rows.first) * row_bytes);
}

static void
hide_in_dense (const PltDevice *cpu, PltArray *masked, const PltNmfMatrix *x,
               const PltNmfEntry *hidden, size_t n_hidden)
{
  masked->values = g_malloc_n (plt_nmf_n_values (x), plt_nmf_value_bytes (x));
  plt_nmf_for_blocks (cpu, x->n_rows, plt_nmf_count_blocks (x, 0), copy_rows,
                      &(Copying){ x, (char *) masked->values });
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

/* Takes @hidden. */
static PltNmfMask
make_mask (const PltDevice *cpu, const PltNmfMatrix *x, GArray *hidden)
{
  PltNmfMask mask = { .hidden = hidden, .storage = g_new0 (PltArray, 1) };

  mask.storage->n_rows = x->n_rows;
  mask.storage->n_columns = x->n_columns;
  mask.storage->is_single = x->is_single;
  if (x->row_starts != NULL)
    hide_in_sparse (mask.storage, x, (const PltNmfEntry *) mask.hidden->data, mask.hidden->len);
  else
    hide_in_dense (cpu, mask.storage, x, (const PltNmfEntry *) mask.hidden->data, mask.hidden->len);
  mask.x = plt_nmf_view (mask.storage);
  mask.x.unlisted = x->unlisted;
  return mask;
}

PltNmfMask
plt_nmf_mask (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed)
{
  return make_mask (cpu, x, pick_entries (cpu, x, seed));
}

size_t
plt_nmf_count_fold_columns (const PltNmfMatrix *x)
{
  const size_t n_affordable = MAX (plt_nmf_n_values (x), AFFORDABLE_FOLD_ENTRIES) / x->n_rows;

  return MIN (x->n_columns, MAX (n_affordable, MAX_POOLS));
}

/* Returns: (transfer full): @n random columns of sparse @x. */
static PltArray *
sample_columns (const PltNmfMatrix *x, size_t n, uint64_t seed)
{
  g_autofree size_t *picked = plt_nmf_subsample (x->n_columns, n, seed);
  g_autofree uint32_t *numbers = g_new0 (uint32_t, x->n_columns); /* From 1, if it is picked. */
  PltArray *some = g_new (PltArray, 1);
  size_t n_values = 0, to = 0;

  for (size_t j = 0; j < n; j++)
    numbers[picked[j]] = (uint32_t) j + 1;
  for (size_t index = 0; index < plt_nmf_n_values (x); index++)
    n_values += numbers[x->columns[index]] > 0;
  *some = (PltArray){ .n_rows = x->n_rows,
                      .n_columns = n,
                      .values = g_malloc_n (n_values + 1, plt_nmf_value_bytes (x)),
                      .row_starts = g_new0 (size_t, x->n_rows + 1),
                      .columns = g_new (uint32_t, n_values + 1),
                      .is_single = x->is_single };
  for (size_t i = 0; i < x->n_rows; some->row_starts[++i] = to)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      if (numbers[x->columns[index]] > 0)
        {
          some->columns[to] = numbers[x->columns[index]] - 1;
          plt_nmf_set_value (x, some->values, to++, plt_nmf_value (x, index));
        }
  return some;
}

PltNmfMask
plt_nmf_mask_fold (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed, size_t fold)
{
  const size_t n_columns = plt_nmf_count_fold_columns (x);
  g_autoptr (PltArray) sample =
      n_columns < x->n_columns ? sample_columns (x, n_columns, seed) : NULL;
  PltNmfMatrix some = sample != NULL ? plt_nmf_view (sample) : *x;

  some.unlisted = x->unlisted;
  return make_mask (cpu, &some, pick_fold (cpu, &some, seed, fold));
}

void
plt_nmf_mask_clear (PltNmfMask *mask)
{
  g_array_unref (mask->hidden);
  plt_array_free (mask->storage);
}

typedef struct
{
  const PltNmfMask *mask;
  const double *w, *h_by_column;
  size_t rank;
  double beta, scale, unit;
  double *sums;
} Prediction;

static double
predict (const double *w, const double *h_by_column, size_t rank, PltNmfEntry entry)
{
  double y = 0;

  for (size_t k = 0; k < rank; k++)
    y += w[entry.row * rank + k] * h_by_column[entry.column * rank + k];
  return y;
}

static void
add_divergences (void *data, size_t task, PltShare share)
{
  const Prediction p = *(const Prediction *) data;
  double sum = 0;

  for (size_t i = share.first; i < share.end; i++)
    {
      const PltNmfEntry entry = g_array_index (p.mask->hidden, PltNmfEntry, i);
      const double y = predict (p.w, p.h_by_column, p.rank, entry);

      sum += nmf_divergence (nmf_loss (p.beta), p.beta, entry.value / p.scale / p.unit, y / p.unit);
    }
  p.sums[task] = sum;
}

double
plt_nmf_held_out_error (const PltDevice *cpu, const PltNmfMask *mask, const double *w,
                        const double *h, size_t rank, double beta, double scale, double unit)
{
  const size_t n_hidden = mask->hidden->len, n_tasks = 1 + n_hidden / ENTRIES_PER_TASK;
  g_autofree double *h_by_column = g_new (double, mask->x.n_columns *rank);
  g_autofree double *sums = g_new (double, n_tasks);

  plt_nmf_transpose_dense (h_by_column, h, rank, mask->x.n_columns);
  plt_nmf_for_blocks (cpu, n_hidden, n_tasks, add_divergences,
                      &(Prediction){ mask, w, h_by_column, rank, beta, scale, unit, sums });
  return plt_sum_in_order (sums, n_tasks) * pow (unit, beta) / (double) n_hidden;
}

size_t
plt_nmf_count_pools (const PltNmfMatrix *x)
{
  return MIN (x->n_columns, MAX_POOLS);
}

double *
plt_nmf_fold_errors (const PltNmfMask *mask, const PltNmfMeans *means, const double *w,
                     const double *h, size_t rank, double beta, double scale, double unit)
{
  const size_t n_pools = plt_nmf_count_pools (&mask->x);
  const double plain_share = beta < 2 ? PLAIN_SHARE : 0, mean = scale * unit;
  g_autofree double *h_by_column = g_new (double, mask->x.n_columns *rank);
  double *errors = g_new0 (double, n_pools);

  plt_nmf_transpose_dense (h_by_column, h, rank, mask->x.n_columns);
  for (size_t i = 0; i < mask->hidden->len; i++)
    {
      const PltNmfEntry entry = g_array_index (mask->hidden, PltNmfEntry, i);
      const double plain = means->by_row[entry.row] / mean * means->by_column[entry.column] / mean;
      const double y = (1 - plain_share) * predict (w, h_by_column, rank, entry) / unit
                       + plain_share * fmax (plain, LEAST_PLAIN_FIT);

      errors[entry.column % n_pools] +=
          nmf_divergence (nmf_loss (beta), beta, entry.value / mean, y);
    }
  return errors;
}
