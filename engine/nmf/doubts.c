#include "nmf/doubts.h"

#include <glib/gi18n.h>
#include <math.h>

/* A bend is a gain above the first that is so many times every later one. */
#define LEAST_BEND_GAIN 0.1
#define BEND_RATIO 3

/* Below this relative error, what a further rank gains depends on where its fit stopped. */
#define EXACT_FIT 1e-3

/* Uneven noise gives up more to a component than even noise does. */
#define NOISE_MARGIN 2

/* A component that takes a third off the objective. */
#define LARGE_GAIN 0.4

#define DOMINANCE_RATIO 100

/* Returns: the logarithm of the factor by which the rank in @row fits better than the one before.
 */
static double
gain_at (const PltNmfOptions *options, const PltMatrix *ranks, size_t row)
{
  const double *before = plt_matrix_row (ranks, row - 1), *own = plt_matrix_row (ranks, row);

  if (before[PLT_NMF_RELATIVE_ERROR] < EXACT_FIT)
    return 0;
  return plt_nmf_is_bayesian (options)
             ? 2 * log (before[PLT_NMF_RELATIVE_ERROR] / own[PLT_NMF_RELATIVE_ERROR])
             : log (before[PLT_NMF_OBJECTIVE] / own[PLT_NMF_OBJECTIVE]);
}

/* Returns: the row of the last bend, or 0 if there is none. */
static size_t
find_bend (const PltNmfOptions *options, const PltMatrix *ranks)
{
  double later_gain = 0;

  for (size_t row = ranks->n_rows - 1; row > 0; row--)
    {
      const double gain = gain_at (options, ranks, row);

      if (row + 1 < ranks->n_rows && gain > fmax (LEAST_BEND_GAIN, BEND_RATIO * later_gain))
        return row;
      later_gain = fmax (later_gain, gain);
    }
  return 0;
}

/* Returns: the share of even noise that lies along its first singular vector (Marchenko and
 * Pastur), once @rank components are taken out. */
static double
gain_from_noise (const PltNmfData *data, double rank)
{
  const double m =
      fmax ((double) (plt_array_n_all_rows (data->array) - data->census.n_empty_rows) - rank, 1);
  const double n = fmax ((double) (data->x.n_columns - data->census.n_empty_columns) - rank, 1);

  return pow (sqrt (m) + sqrt (n), 2) / (m * n);
}

/* Returns: the last row after @row with a large gain that noise cannot explain, or 0. */
static size_t
find_large_gain (const PltNmfOptions *options, const PltNmfData *data, const PltMatrix *ranks,
                 size_t row)
{
  for (size_t later = ranks->n_rows - 1; later > row; later--)
    if (gain_at (options, ranks, later) > fmax (
            LARGE_GAIN,
            NOISE_MARGIN * gain_from_noise (data, plt_matrix_row (ranks, later - 1)[PLT_NMF_RANK])))
      return later;
  return 0;
}

bool
plt_nmf_doubt_rank (GString *text, const PltNmfOptions *options, const PltNmfData *data,
                    const PltMatrix *ranks, size_t row)
{
  const size_t bend = find_bend (options, ranks),
               better = find_large_gain (options, data, ranks, row);
  const double rank = plt_matrix_row (ranks, row)[PLT_NMF_RANK];

  if (bend > 0 && bend != row)
    g_string_append_printf (text,
                            _ (" The choice is in doubt: the fit improves steeply up to rank %zu, "
                               "and little after it."),
                            (size_t) plt_matrix_row (ranks, bend)[PLT_NMF_RANK]);
  else if (better > 0)
    g_string_append_printf (text, _ (" The choice is in doubt: rank %zu fits much better."),
                            (size_t) plt_matrix_row (ranks, better)[PLT_NMF_RANK]);
  else if (bend != row
           && gain_at (options, ranks, row) < NOISE_MARGIN * gain_from_noise (data, rank - 1))
    g_string_append (text, _ (" The choice is in doubt: its last component improves the fit little "
                              "more than it would on noise."));
  else
    return false;
  g_string_append (text, _ (" Compare with ⟦--rank-by held-out⟧."));
  return true;
}

/* Returns: how many of the @heaviest each outweigh all that follow them, which must be more. */
static size_t
count_dominant (const PltNmfCensus *census, const PltNmfLine *heaviest, size_t n_lines,
                bool by_squares)
{
  double rest = by_squares ? census->squares : census->sum;
  size_t n_dominant = 0;

  for (size_t n = 1; n <= PLT_NMF_N_HEAVIEST && 2 * n < n_lines; n++)
    {
      const double weight = by_squares ? heaviest[n - 1].squares : heaviest[n - 1].sum;

      rest -= weight;
      if (weight > DOMINANCE_RATIO * fabs (rest))
        n_dominant = n;
      /* Beyond this the rest is lost in the rounding of the total. */
      if (rest < weight * 1e-12)
        break;
    }
  return n_dominant;
}

bool
plt_nmf_doubt_balance (GString *text, const PltNmfOptions *options, const PltNmfData *data)
{
  const PltNmfCensus *census = &data->census;
  const bool is_transposed = options->transposes;
  const double beta = plt_nmf_is_bayesian (options) ? 1 : options->beta;

  /* A loss grows as the entries to the power beta. A fixed W fits each column of X on its own. */
  if (beta <= 0 || (options->fixes_w && !is_transposed))
    return false;

  const PltNmfLine *heaviest = is_transposed ? census->heaviest_rows : census->heaviest_columns;
  GStrv labels = is_transposed ? data->array->row_labels : data->array->column_labels;
  const size_t n_lines = is_transposed ? plt_array_n_all_rows (data->array) - census->n_empty_rows
                                       : data->x.n_columns - census->n_empty_columns;
  const size_t n_dominant = count_dominant (census, heaviest, n_lines, beta > 1);
  g_autoptr (GString) names = g_string_new (NULL);

  if (n_dominant == 0)
    return false;
  for (size_t i = 0; i < n_dominant; i++)
    g_string_append_printf (names, "%s“%s”", i > 0 ? ", " : "", labels[heaviest[i].index]);
  g_string_append_printf (
      text,
      g_dngettext (GETTEXT_PACKAGE,
                   " The column %s outweighs all the others together more than %d times, so the "
                   "fit and its relative error say little about them. If it is an id or a total, "
                   "drop it with ⟦--leave-out⟧; if it is data, scale it down.",
                   " The columns %s each outweigh all the others together more than %d times, so "
                   "the fit and its relative error say little about those. If they are ids or "
                   "positions, drop them with ⟦--leave-out⟧; if they are data, scale them down.",
                   n_dominant),
      names->str, DOMINANCE_RATIO);
  return true;
}
