#include "nmf/census.h"

#include "nmf/blocks.h"

/* Of a row or a column. All are doubles, so that they can be summed across a team. */
typedef struct
{
  double sum, squares, n_positive, n_observed;
} Tally;

#define TALLY_SUMS (sizeof (Tally) / sizeof (double))

typedef struct
{
  const PltNmfMatrix *x;
  Tally *rows;
  Tally *columns; /* n_blocks x n_columns, of which the first has the totals in the end. */
} Tallies;

static void
clear_tallies (Tallies *tallies)
{
  g_free (tallies->rows);
  g_free (tallies->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tallies, clear_tallies)

/* Adds the row's listed entries to @columns. Returns: its own tally. */
static Tally
tally_row (const PltNmfMatrix x, size_t row, Tally *restrict columns)
{
  const bool unlisted_is_observed = !isnan (x.unlisted);
  const size_t end = plt_nmf_row_start (&x, row + 1);
  Tally own = { .n_observed = unlisted_is_observed ? (double) x.n_columns : 0 };
  size_t n_positive = 0;

  for (size_t index = plt_nmf_row_start (&x, row); index < end; index++)
    {
      const double value = plt_nmf_value (&x, index);
      Tally *column = &columns[plt_nmf_column_at (&x, row, index)];

      if (isnan (value) == unlisted_is_observed)
        {
          own.n_observed += unlisted_is_observed ? -1 : 1;
          column->n_observed += unlisted_is_observed ? -1 : 1;
        }
      if (!(value >= 0))
        continue;
      n_positive += value > 0;
      own.sum += value;
      own.squares += value * value;
      column->sum += value;
      column->squares += value * value;
    }
  own.n_positive = (double) n_positive;
  return own;
}

static void
tally_block (void *data, size_t block, PltShare rows)
{
  const Tallies *tallies = data;

  for (size_t i = rows.first; i < rows.end; i++)
    tallies->rows[i] = tally_row (*tallies->x, i, tallies->columns + block * tallies->x->n_columns);
}

static Tallies
tally_all (const PltDevice *cpu, const PltNmfMatrix *x)
{
  const size_t n_sums = x->n_columns * TALLY_SUMS, n_blocks = plt_nmf_count_blocks (x, n_sums);
  Tallies tallies = { x, g_new (Tally, x->n_rows), g_new0 (Tally, n_blocks * x->n_columns) };

  for (size_t j = 0; !isnan (x->unlisted) && j < x->n_columns; j++)
    tallies.columns[j].n_observed = (double) x->n_rows;
  plt_nmf_for_blocks (cpu, x->n_rows, n_blocks, tally_block, &tallies);
  plt_nmf_add_blocks ((double *) tallies.columns, n_blocks, n_sums);
  return tallies;
}

static void
keep_if_heavy (PltNmfLine *heaviest, size_t index, Tally tally)
{
  for (size_t place = PLT_NMF_N_HEAVIEST; place-- > 0 && tally.squares > heaviest[place].squares;)
    {
      if (place + 1 < PLT_NMF_N_HEAVIEST)
        heaviest[place + 1] = heaviest[place];
      heaviest[place] = (PltNmfLine){ index, tally.sum, tally.squares };
    }
}

bool
plt_nmf_take_census (const PltDevice *cpu, const PltNmfMatrix *x, PltTeam *team,
                     PltNmfCensus *census, GError **error)
{
  g_auto (Tallies) tallies = tally_all (cpu, x);
  Tally *columns = tallies.columns;
  struct
  {
    double n_all, n_empty, n_unobserved, n_positive, n_observed;
  } rows = { .n_all = (double) x->n_rows };
  PltNmfLine heaviest_rows[PLT_NMF_N_HEAVIEST] = { 0 };

  for (size_t i = 0; i < x->n_rows; i++)
    {
      const Tally row = tallies.rows[i];

      keep_if_heavy (heaviest_rows, i, row);
      rows.n_empty += row.n_positive == 0;
      rows.n_unobserved += row.n_observed == 0;
      rows.n_positive += row.n_positive;
      rows.n_observed += row.n_observed;
    }

  const bool ok = plt_team_sum (team, &rows, sizeof rows / sizeof (double), PLT_FLOAT64, error)
                  && plt_team_sum (team, columns, x->n_columns * TALLY_SUMS, PLT_FLOAT64, error);

  *census = (PltNmfCensus){
    .n_positive = (size_t) rows.n_positive,
    .n_zeros = (size_t) (rows.n_observed - rows.n_positive),
    .n_missing = (size_t) (rows.n_all * (double) x->n_columns - rows.n_observed),
    .n_empty_rows = (size_t) rows.n_empty,
    .n_unobserved_rows = (size_t) rows.n_unobserved,
  };
  memcpy (census->heaviest_rows, heaviest_rows, sizeof heaviest_rows);
  for (size_t j = 0; j < x->n_columns; j++)
    {
      keep_if_heavy (census->heaviest_columns, j, columns[j]);
      census->sum += columns[j].sum;
      census->squares += columns[j].squares;
      census->n_empty_columns += columns[j].sum == 0;
      census->n_unobserved_columns += columns[j].n_observed == 0;
    }
  census->has_scattered_missing =
      rows.n_observed
      < (rows.n_all - rows.n_unobserved) * (double) (x->n_columns - census->n_unobserved_columns);
  census->mean = census->sum / rows.n_observed;
  return ok;
}

PltNmfCensus
plt_nmf_census (const PltNmfMatrix *x)
{
  PltNmfCensus census;

  plt_nmf_take_census (NULL, x, NULL, &census, NULL);
  return census;
}

static double
mean_of (Tally tally)
{
  return tally.n_observed > 0 ? tally.sum / tally.n_observed : NAN;
}

bool
plt_nmf_find_means (const PltDevice *cpu, const PltNmfMatrix *x, PltNmfSplit split,
                    PltNmfMeans *means, GError **error)
{
  g_auto (Tallies) tallies = tally_all (cpu, x);
  Tally *columns = tallies.columns;

  *means = (PltNmfMeans){ g_new (double, split.n_rows), g_new (double, x->n_columns) };
  for (size_t i = 0; i < x->n_rows; i++)
    means->by_row[split.first_row + i] = mean_of (tallies.rows[i]);

  const bool ok =
      plt_nmf_join_rows (split, x->n_rows, means->by_row, 1, error)
      && plt_team_sum (split.team, columns, x->n_columns * TALLY_SUMS, PLT_FLOAT64, error);

  for (size_t j = 0; j < x->n_columns; j++)
    means->by_column[j] = mean_of (columns[j]);
  return ok;
}

void
plt_nmf_count_observed (const PltDevice *cpu, const PltNmfMatrix *x, int64_t *by_row,
                        int64_t *by_column)
{
  g_auto (Tallies) tallies = tally_all (cpu, x);

  for (size_t i = 0; i < x->n_rows; i++)
    by_row[i] = (int64_t) tallies.rows[i].n_observed;
  for (size_t j = 0; j < x->n_columns; j++)
    by_column[j] = (int64_t) tallies.columns[j].n_observed;
}

void
plt_nmf_means_clear (PltNmfMeans *means)
{
  g_clear_pointer (&means->by_row, g_free);
  g_clear_pointer (&means->by_column, g_free);
}

void
plt_nmf_zero_unobserved (const PltNmfMeans *means, size_t n_rows, size_t n_columns, size_t rank,
                         double *w, double *h)
{
  for (size_t i = 0; w != NULL && i < n_rows * rank; i++)
    if (isnan (means->by_row[i / rank]))
      w[i] = 0;
  for (size_t i = 0; h != NULL && i < rank * n_columns; i++)
    if (isnan (means->by_column[i % n_columns]))
      h[i] = 0;
}
