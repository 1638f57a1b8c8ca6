/* A set of components is fitted by rounds of NNLS with the weights 1 / y, whose fixed point is the
 * Poisson likelihood's maximum. There are too many moves to fit them all, so a quadratic model of
 * the divergence ranks them, and only the most promising are fitted. The model has the exact
 * gradient g, and for its curvature the information G of the sample's full fit. With S for the set,
 * h for its amounts and A for the inverse of G_SS:
 *
 *   removing k costs   h_k² / 2 A_kk
 *   adding c gains     g_c² / 2 d,   where u = A G_Sc and d = G_cc - G_cS u
 *
 * A swap is an addition and then a removal, with h - u g_c / d for h and A + u u' / d for A. */
#include "nmf/subset.h"

#include "nmf/nnls.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>

#define LEAST_WEIGHED 0.02   /* A smaller fitted count has the weight of this one. */
#define LEAST_FITTED 0x1p-23 /* As in the solvers' divergence. */

#define MIN_ROUNDS 2
#define MAX_ROUNDS 6
#define SETTLED 0.01 /* A round that moves the fit by less, in chi-squared, is the last. */

#define N_TRIED 40      /* Moves of each kind. */
#define LEAST_GAIN 1e-3 /* Of a move. */

/* A move is fitted only if it would help were the model too harsh on it by this factor. A swap's
 * change is a difference of two terms, so it has a margin besides. */
#define MODEL_DOUBT 3
#define SWAP_MARGIN 1

#define NONE SIZE_MAX

typedef struct
{
  size_t n;
  size_t *members;
  double *amounts; /* Of the members. */
  double *fitted;  /* n_rows */
  double cost;
} Set;

typedef struct
{
  size_t removed; /* A place in the set, or NONE. */
  size_t added;   /* A component, or NONE. */
  double change;  /* In the cost, by the model. */
} Move;

typedef struct
{
  size_t n;
  Move moves[N_TRIED + 1]; /* The most promising first. */
} Shortlist;

enum
{
  REMOVALS,
  ADDITIONS,
  SWAPS,
  N_KINDS
};

struct PltNmfSubset
{
  const double *components;
  size_t n_components, n_rows;
  bool *is_reached; /* Some component has weight in the row. */
  PltNnls *nnls;

  const double *counts;
  const double *prices; /* NULL during the full fit. */
  double *x, *mask;     /* The counts, and 1; both 0 where a row is missing or not reached. */
  double *information;  /* n_components x n_components */
  Set current, trial, best;

  double *weights, *weighed, *before; /* n_rows each */
  double *scaled;                     /* n_components x n_rows */
  double *gram;                       /* n_components x n_components */
  double *b, *u;                      /* n_components each */
};

static Set
set_new (size_t n_components, size_t n_rows)
{
  return (Set){ .members = g_new (size_t, n_components),
                .amounts = g_new (double, n_components),
                .fitted = g_new (double, n_rows) };
}

static void
set_clear (Set *set)
{
  g_free (set->members);
  g_free (set->amounts);
  g_free (set->fitted);
}

static void
swap_sets (Set *a, Set *b)
{
  const Set held = *a;

  *a = *b;
  *b = held;
}

PltNmfSubset *
plt_nmf_subset_new (const double *components, size_t n_components, size_t n_rows)
{
  PltNmfSubset *subset = g_new (PltNmfSubset, 1);

  *subset = (PltNmfSubset){ .components = components,
                            .n_components = n_components,
                            .n_rows = n_rows,
                            .is_reached = g_new0 (bool, n_rows),
                            .nnls = plt_nnls_new (n_components),
                            .x = g_new (double, n_rows),
                            .mask = g_new (double, n_rows),
                            .information = g_new (double, n_components *n_components),
                            .current = set_new (n_components, n_rows),
                            .trial = set_new (n_components, n_rows),
                            .best = set_new (n_components, n_rows),
                            .weights = g_new (double, n_rows),
                            .weighed = g_new (double, n_rows),
                            .before = g_new (double, n_rows),
                            .scaled = g_new (double, n_components *n_rows),
                            .gram = g_new (double, n_components *n_components),
                            .b = g_new (double, n_components),
                            .u = g_new (double, n_components) };
  for (size_t i = 0; i < n_components * n_rows; i++)
    subset->is_reached[i % n_rows] |= components[i] > 0;
  return subset;
}

void
plt_nmf_subset_free (PltNmfSubset *subset)
{
  void *const arrays[] = { subset->is_reached, subset->x,       subset->mask,   subset->information,
                           subset->weights,    subset->weighed, subset->before, subset->scaled,
                           subset->gram,       subset->b,       subset->u };

  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free (arrays[i]);
  set_clear (&subset->current);
  set_clear (&subset->trial);
  set_clear (&subset->best);
  plt_nnls_free (subset->nnls);
  g_free (subset);
}

static const double *
component (const PltNmfSubset *subset, size_t k)
{
  return subset->components + k * subset->n_rows;
}

static double
dot (const PltNmfSubset *subset, const double *a, const double *b)
{
  return cblas_ddot ((blasint) subset->n_rows, a, 1, b, 1);
}

static void
take_counts (PltNmfSubset *subset, const double *counts)
{
  subset->counts = counts;
  for (size_t i = 0; i < subset->n_rows; i++)
    {
      subset->mask[i] = subset->is_reached[i] && !isnan (counts[i]);
      subset->x[i] = subset->mask[i] > 0 ? counts[i] : 0;
    }
}

static void
weigh_by (PltNmfSubset *subset, const double *fitted)
{
#pragma omp simd
  for (size_t i = 0; i < subset->n_rows; i++)
    subset->weights[i] = subset->mask[i] / MAX (fitted[i], LEAST_WEIGHED);
}

/* Drops the members whose amounts are 0. */
static void
tidy (Set *set)
{
  const size_t n = set->n;

  set->n = 0;
  for (size_t a = 0; a < n; a++)
    if (set->amounts[a] > 0)
      {
        set->members[set->n] = set->members[a];
        set->amounts[set->n++] = set->amounts[a];
      }
}

static void
find_fitted (const PltNmfSubset *subset, Set *set)
{
  memset (set->fitted, 0, subset->n_rows * sizeof (double));
  for (size_t a = 0; a < set->n; a++)
    cblas_daxpy ((blasint) subset->n_rows, set->amounts[a], component (subset, set->members[a]), 1,
                 set->fitted, 1);
}

/* Fills in the weighted normal equations of the set's members. */
static void
form_equations (PltNmfSubset *subset, const Set *set)
{
  for (size_t a = 0; a < set->n; a++)
    {
      const double *own = component (subset, set->members[a]);

#pragma omp simd
      for (size_t i = 0; i < subset->n_rows; i++)
        subset->weighed[i] = subset->weights[i] * own[i];
      subset->b[a] = dot (subset, subset->weighed, subset->x);
      for (size_t c = 0; c <= a; c++)
        subset->gram[a * set->n + c] = subset->gram[c * set->n + a] =
            dot (subset, subset->weighed, component (subset, set->members[c]));
    }
}

/* As form_equations(), for all the components, with the information for their Gram matrix. */
static void
form_all_equations (PltNmfSubset *subset)
{
  const size_t n = subset->n_components, m = subset->n_rows;

  for (size_t k = 0; k < n; k++)
    {
      for (size_t i = 0; i < m; i++)
        subset->scaled[k * m + i] = subset->weights[i] * subset->components[k * m + i];
      subset->b[k] = dot (subset, subset->scaled + k * m, subset->x);
    }
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (blasint) n, (blasint) n, (blasint) m, 1,
               subset->scaled, (blasint) m, subset->components, (blasint) m, 0, subset->information,
               (blasint) n);
}

static double
measure_distance (const PltNmfSubset *subset, const double *a, const double *b)
{
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < subset->n_rows; i++)
    sum += subset->weights[i] * (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/* The first round is weighted by @guess, and each other by the fit before it. */
static void
fit_set (PltNmfSubset *subset, Set *set, const double *guess)
{
  const bool is_full = subset->prices == NULL;

  for (size_t round = 1; round <= MAX_ROUNDS; round++)
    {
      memcpy (subset->before, round == 1 ? guess : set->fitted, subset->n_rows * sizeof (double));
      weigh_by (subset, subset->before);
      if (is_full)
        form_all_equations (subset);
      else
        form_equations (subset, set);
      plt_nnls_solve (subset->nnls, is_full ? subset->information : subset->gram, subset->b, set->n,
                      set->amounts);
      find_fitted (subset, set);
      if (round >= MIN_ROUNDS && measure_distance (subset, set->fitted, subset->before) < SETTLED)
        break;
    }
  tidy (set);
}

static double
diverge (double x, double y)
{
  return y - x + (x > 0 ? x * log (x / MAX (y, LEAST_FITTED)) : 0);
}

/* The floor on the weights leaves the fitted total a little off, and the likelihood is greatest
 * where it is the observed one. */
static void
price_set (const PltNmfSubset *subset, Set *set)
{
  const double total = dot (subset, subset->mask, set->fitted);
  const double scale = total > 0 ? dot (subset, subset->mask, subset->x) / total : 1;

  set->cost = 0;
  for (size_t a = 0; a < set->n; a++)
    {
      set->amounts[a] *= scale;
      set->cost += subset->prices[set->members[a]];
    }
  for (size_t i = 0; i < subset->n_rows; i++)
    {
      set->fitted[i] *= scale;
      set->cost += subset->mask[i] * diverge (subset->x[i], set->fitted[i]);
    }
}

static void
give_amounts (const PltNmfSubset *subset, double *amounts)
{
  memset (amounts, 0, subset->n_components * sizeof (double));
  for (size_t a = 0; a < subset->current.n; a++)
    amounts[subset->current.members[a]] = subset->current.amounts[a];
}

double
plt_nmf_subset_begin (PltNmfSubset *subset, const double *counts, double *amounts)
{
  Set *set = &subset->current;
  double *guess = subset->trial.fitted;

  take_counts (subset, counts);
  subset->prices = NULL;

  const double n_observed = dot (subset, subset->mask, subset->mask);
  const double mean = dot (subset, subset->mask, subset->x) / fmax (n_observed, 1);
  for (size_t i = 0; i < subset->n_rows; i++)
    guess[i] = (subset->x[i] + mean) / 2;
  for (set->n = 0; set->n < subset->n_components; set->n++)
    {
      set->members[set->n] = set->n;
      set->amounts[set->n] = 0;
    }
  fit_set (subset, set, guess);
  give_amounts (subset, amounts);
  weigh_by (subset, set->fitted);
  return fmax (1, measure_distance (subset, subset->x, set->fitted)
                      / fmax (n_observed - (double) set->n, 1));
}

/* @fit_change and @price_change are the two parts of the change in cost. */
static void
propose (Shortlist *list, size_t removed, size_t added, double fit_change, double price_change)
{
  const Move move = { removed, added, fit_change + price_change };
  size_t place = list->n;

  if (!(price_change + (fit_change > 0 ? fit_change / MODEL_DOUBT : fit_change * MODEL_DOUBT)
        < (removed != NONE && added != NONE ? SWAP_MARGIN : 0)))
    return;
  for (; place > 0 && move.change < list->moves[place - 1].change; place--)
    list->moves[place] = list->moves[place - 1];
  list->moves[place] = move;
  list->n = MIN (list->n + 1, N_TRIED);
}

/* Proposes to add component @c, alone or in place of each member. */
static void
propose_newcomer (PltNmfSubset *subset, size_t c, const double *inverse, Shortlist *lists)
{
  const Set *set = &subset->current;
  const double *information = subset->information + c * subset->n_components;
  const double gradient = dot (subset, component (subset, c), subset->weighed);
  double *u = subset->u, *cross = subset->b, d = information[c];

  for (size_t a = 0; a < set->n; a++)
    cross[a] = information[set->members[a]];
  for (size_t a = 0; a < set->n; a++)
    {
      double sum = 0;

      for (size_t other = 0; other < set->n; other++)
        sum += inverse[a * set->n + other] * cross[other];
      u[a] = sum;
      d -= sum * cross[a];
    }

  /* A copy of a member, or a mixture of some, adds nothing and can only take their place. */
  const double reach = 1 / MAX (d, 1e-9 * information[c]);
  const double amount = gradient * reach, gain = gradient * amount / 2;
  if (gradient > 0)
    propose (&lists[ADDITIONS], NONE, c, -gain, subset->prices[c]);
  for (size_t a = 0; a < set->n; a++)
    {
      const double left = set->amounts[a] - u[a] * amount;
      const double pull = left / (inverse[a * set->n + a] + u[a] * u[a] * reach);

      if (amount + pull * u[a] * reach > 0)
        propose (&lists[SWAPS], a, c, left * pull / 2 - gain,
                 subset->prices[c] - subset->prices[set->members[a]]);
    }
}

/* Fits the listed moves, and makes the best. Returns: false if none helps. */
static bool
make_best_move (PltNmfSubset *subset, const Shortlist *list)
{
  const Set *set = &subset->current;
  Set *trial = &subset->trial;
  bool helps = false;

  for (const Move *move = list->moves; move < list->moves + list->n; move++)
    {
      trial->n = set->n;
      memcpy (trial->members, set->members, set->n * sizeof (size_t));
      memcpy (trial->amounts, set->amounts, set->n * sizeof (double));
      if (move->removed != NONE)
        trial->amounts[move->removed] = 0;
      tidy (trial);
      if (move->added != NONE)
        {
          trial->members[trial->n] = move->added;
          trial->amounts[trial->n++] = 1;
        }
      fit_set (subset, trial, set->fitted);
      price_set (subset, trial);
      if (trial->n > 0 && trial->cost < (helps ? subset->best.cost : set->cost - LEAST_GAIN))
        {
          swap_sets (trial, &subset->best);
          helps = true;
        }
    }
  if (helps)
    swap_sets (&subset->current, &subset->best);
  return helps;
}

static bool
is_member (const Set *set, size_t k)
{
  for (size_t a = 0; a < set->n; a++)
    if (set->members[a] == k)
      return true;
  return false;
}

/* Makes the best removal, else addition, else swap. Returns: false if none helps. */
static bool
improve (PltNmfSubset *subset)
{
  const Set *set = &subset->current;
  const size_t n = subset->n_components;
  double *inverse = subset->gram; /* Which a fit overwrites. */
  Shortlist lists[N_KINDS] = { 0 };

  plt_nnls_invert (subset->nnls, subset->information, n, set->members, set->n, inverse);
  for (size_t a = 0; set->n > 1 && a < set->n; a++)
    propose (&lists[REMOVALS], a, NONE,
             set->amounts[a] * set->amounts[a] / (2 * inverse[a * set->n + a]),
             -subset->prices[set->members[a]]);
  if (make_best_move (subset, &lists[REMOVALS]))
    return true;

  plt_nnls_invert (subset->nnls, subset->information, n, set->members, set->n, inverse);
  weigh_by (subset, set->fitted);
  for (size_t i = 0; i < subset->n_rows; i++)
    subset->weighed[i] = subset->weights[i] * (subset->x[i] - set->fitted[i]);
  for (size_t c = 0; c < n; c++)
    if (subset->information[c * n + c] > 0 && !is_member (set, c))
      propose_newcomer (subset, c, inverse, lists);
  return make_best_move (subset, &lists[ADDITIONS]) || make_best_move (subset, &lists[SWAPS]);
}

size_t
plt_nmf_subset_search (PltNmfSubset *subset, const double *counts, const double *prices,
                       double *amounts)
{
  Set *set = &subset->current;
  size_t n_moves = 0;

  take_counts (subset, counts);
  subset->prices = prices;
  for (set->n = 0; set->n < subset->n_components; set->n++)
    {
      set->members[set->n] = set->n;
      set->amounts[set->n] = amounts[set->n];
    }
  tidy (set);
  find_fitted (subset, set);
  fit_set (subset, set, set->fitted);
  price_set (subset, set);
  while (improve (subset))
    n_moves++;
  give_amounts (subset, amounts);
  return n_moves;
}

PltNmfAgreement
plt_nmf_subset_judge (const PltNmfSubset *subset)
{
  double divergence = 0, product = 0, x_squares = 0, y_squares = 0;

  for (size_t i = 0; i < subset->n_rows; i++)
    {
      const double x = subset->counts[i], y = subset->current.fitted[i];

      if (isnan (x))
        continue;
      divergence += diverge (x, y);
      product += x * y;
      x_squares += x * x;
      y_squares += y * y;
    }
  return (PltNmfAgreement){ divergence, x_squares == 0   ? NAN
                                        : y_squares == 0 ? 0
                                                         : product / sqrt (x_squares * y_squares) };
}
