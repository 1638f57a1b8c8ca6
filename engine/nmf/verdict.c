#include "nmf/verdict.h"

#include "base/format.h"
#include "nmf/cross-validation.h"
#include "nmf/doubts.h"
#include "nmf/structure.h"

#include <glib/gi18n.h>
#include <math.h>

/* A cophenetic coefficient this near the best is no drop. */
#define COPHENETIC_MARGIN 0.01

/* With fewer rows or columns than this, the test for structure often misses it. */
#define FEW_LINES 10

static double
cell (const PltMatrix *ranks, ptrdiff_t row, PltNmfRankColumn column)
{
  return plt_matrix_row (ranks, row)[column];
}

/* Returns: the first row where @sign times @column is highest, or -1 if it is NaN throughout. */
static ptrdiff_t
find_best (const PltMatrix *ranks, PltNmfRankColumn column, double sign)
{
  ptrdiff_t best = -1;

  for (ptrdiff_t row = 0; row < (ptrdiff_t) ranks->n_rows; row++)
    if (best < 0 ? !isnan (cell (ranks, row, column))
                 : sign * cell (ranks, row, column) > sign * cell (ranks, best, column))
      best = row;
  return best;
}

static ptrdiff_t
recommend_by_consensus (const PltMatrix *ranks)
{
  const ptrdiff_t best = find_best (ranks, PLT_NMF_COPHENETIC, 1);

  for (ptrdiff_t row = (ptrdiff_t) ranks->n_rows - 1; best >= 0 && row > best; row--)
    if (cell (ranks, row, PLT_NMF_COPHENETIC)
        >= cell (ranks, best, PLT_NMF_COPHENETIC) - COPHENETIC_MARGIN)
      return row;
  return best;
}

static ptrdiff_t
recommend_by_held_out (const PltMatrix *ranks)
{
  const ptrdiff_t best = find_best (ranks, PLT_NMF_HELD_OUT, -1);

  for (ptrdiff_t row = 0; row < best; row++)
    if (cell (ranks, row, PLT_NMF_HELD_OUT)
        <= cell (ranks, best, PLT_NMF_HELD_OUT) + cell (ranks, best, PLT_NMF_HELD_OUT_ERROR))
      return row;
  return best;
}

static bool
beats_rank_1 (const PltMatrix *ranks)
{
  const ptrdiff_t best = find_best (ranks, PLT_NMF_CV_ERROR, -1);

  return best >= 0 && cell (ranks, best, PLT_NMF_BEATS_RANK_1) == 1;
}

static ptrdiff_t
recommend_by_cross_validation (const PltMatrix *ranks)
{
  const ptrdiff_t best = find_best (ranks, PLT_NMF_CV_ERROR, -1);

  for (ptrdiff_t row = 0; row < best; row++)
    if (plt_nmf_predicts_as_well (ranks, row, best))
      return row;
  return best;
}

ptrdiff_t
plt_nmf_recommend (const PltMatrix *ranks, PltNmfCriterion criterion)
{
  if (criterion == PLT_NMF_BY_CROSS_VALIDATION)
    return recommend_by_cross_validation (ranks);
  if (criterion == PLT_NMF_BY_CONSENSUS)
    return recommend_by_consensus (ranks);
  if (criterion == PLT_NMF_BY_HELD_OUT)
    return recommend_by_held_out (ranks);
  return find_best (ranks, PLT_NMF_ELBO, 1);
}

static ptrdiff_t
find_recommended (const PltNmfOptions *options, const PltMatrix *ranks)
{
  return plt_nmf_is_survey (options) ? plt_nmf_recommend (ranks, options->criterion) : -1;
}

/* Returns: the row whose factors are the run's result. */
static const double *
find_chosen (const PltNmfOptions *options, const PltMatrix *ranks)
{
  return plt_matrix_row (ranks, MAX (find_recommended (options, ranks), 0));
}

void
plt_nmf_set_metrics (PltJob *job, const PltNmfOptions *options, const PltMatrix *ranks)
{
  const double *chosen = find_chosen (options, ranks);

  for (PltNmfRankColumn column = 0; column < PLT_NMF_N_RANK_COLUMNS; column++)
    if (plt_nmf_is_exported (column) && column != PLT_NMF_CV_ERROR_SE)
      plt_job_set_metric (job, ranks->column_names[column], chosen[column]);
}

/* Returns: whether the evidence is weak, or a lower rank that was not tried might do. */
static bool
explain_prediction (GString *text, const PltMatrix *ranks, ptrdiff_t row)
{
  const size_t rank = (size_t) cell (ranks, row, PLT_NMF_RANK);
  const bool is_first = row == 0 && rank > 2, is_weak = !beats_rank_1 (ranks);

  if (rank == 1)
    g_string_append (
        text, _ ("Rank 1 is recommended: no higher rank predicts unseen entries clearly better."));
  else if (is_weak)
    g_string_append_printf (
        text,
        _ ("Rank %zu is recommended, on weak evidence: a test against noise finds "
           "structure, but no rank that was tried predicts unseen entries clearly better than rank "
           "1."),
        rank);
  else if (row + 1 == (ptrdiff_t) ranks->n_rows)
    g_string_append_printf (text, _ ("Rank %zu is recommended: it predicts unseen entries best."),
                            rank);
  else
    g_string_append_printf (text,
                            row == 0
                                ? _ ("Rank %zu is recommended: it predicts unseen entries better "
                                     "than rank 1, and higher ranks do not clearly improve on it.")
                                : _ ("Rank %zu is recommended: lower ranks predict unseen entries "
                                     "worse, and higher ranks do not clearly improve on it."),
                            rank);
  if (is_first)
    g_string_append (text, _ (" It is the first that was tried, so a lower one may do as well."));
  return is_first || is_weak;
}

/* Returns: whether the recommendation is in doubt. */
static bool
explain_rank (GString *text, const PltNmfOptions *options, const PltNmfData *data,
              const PltMatrix *ranks)
{
  const ptrdiff_t row = find_recommended (options, ranks);
  const size_t rank = (size_t) cell (ranks, MAX (row, 0), PLT_NMF_RANK);
  const bool is_last = row + 1 == (ptrdiff_t) ranks->n_rows;
  bool is_unsure = false;

  if (row < 0)
    g_string_append_printf (text, _ ("Nothing tells the ranks apart, so rank %zu is shown."), rank);
  else if (options->criterion == PLT_NMF_BY_CROSS_VALIDATION)
    is_unsure = explain_prediction (text, ranks, row);
  else if (options->criterion == PLT_NMF_BY_CONSENSUS)
    g_string_append_printf (text,
                            _ ("Rank %zu is recommended: it is the highest at which the restarts "
                               "group the columns about as steadily as at any (cophenetic "
                               "coefficient %s). That judges stability, not fit."),
                            rank, plt_format_fixed (cell (ranks, row, PLT_NMF_COPHENETIC), 3).text);
  else if (options->criterion == PLT_NMF_BY_HELD_OUT)
    g_string_append_printf (text,
                            _ ("Rank %zu is recommended: it is the lowest whose held-out error is "
                               "within one standard error of the best."),
                            rank);
  else
    g_string_append_printf (text, _ ("Rank %zu is recommended: it has the highest ELBO."), rank);

  const bool fit_disagrees = row >= 0 && options->criterion == PLT_NMF_BY_CONSENSUS
                             && plt_nmf_doubt_rank (text, options, data, ranks, (size_t) row);

  if (is_last && !fit_disagrees)
    g_string_append (text, _ (" It is the last that was tried, so a higher one may be better."));
  g_string_append_c (text, ' ');
  return row < 0 || is_last || is_unsure || fit_disagrees;
}

/* Returns: whether no rank can be recommended, as none improves on rank 1. */
static bool
explain_noise (GString *text, PltJob *job, const PltNmfOptions *options, const PltNmfData *data,
               const PltMatrix *ranks)
{
  const bool is_cross_validated = options->criterion == PLT_NMF_BY_CROSS_VALIDATION;
  const double *chosen = find_chosen (options, ranks);
  const bool has_structure =
      beats_rank_1 (ranks)
      || plt_nmf_has_structure (plt_job_cpu (job), &data->x, options->common.seed);

  plt_job_set_metric (job, "has_structure", has_structure);
  if (has_structure && chosen[PLT_NMF_CV_ERROR] >= PLT_NMF_WORSE_THAN_RANK_1)
    {
      g_string_append_printf (
          text,
          _ ("Rank %zu is shown, but not recommended: the data may have structure, but this rank "
             "predicts unseen entries worse than rank 1. "
             "That happens if the ranks are too high, or a few features outweigh the rest, which "
             "⟦--scale⟧ evens out. "),
          (size_t) chosen[PLT_NMF_RANK]);
      return true;
    }
  if (has_structure)
    return false;
  g_string_append (text, is_cross_validated
                             ? _ ("The survey found no structure: no rank that was tried predicts "
                                  "unseen entries clearly better than rank 1. ")
                             : _ ("A test against noise found no structure beyond rank 1. "));
  if (is_cross_validated && options->ranks.first > 2)
    g_string_append (text, _ ("A lower rank might, so begin the range at 2. "));
  if (plt_nmf_shorter_side (data) < FEW_LINES)
    g_string_append_printf (text,
                            data->x.n_columns == plt_nmf_shorter_side (data)
                                ? _ ("With only %s columns it can miss real components. ")
                                : _ ("With only %s rows it can miss real components. "),
                            plt_format_count (plt_nmf_shorter_side (data)).text);
  g_string_append_printf (text, _ ("Rank %zu is shown, but not recommended. "),
                          (size_t) chosen[PLT_NMF_RANK]);
  return true;
}

static const struct
{
  const char *key;
  const char *sentence; /* Takes the iterations. */
} endings[] = {
  [PLT_HALT_NONE] = { "iteration-limit", N_ ("The fit had not converged at the limit of %s "
                                             "iterations; raise ⟦--max-iterations⟧.") },
  [PLT_HALT_CONVERGED] = { "converged", N_ ("The fit converged at iteration %s.") },
  [PLT_HALT_STALLED] = { "stalled", N_ ("The fit converged as far as the precision allows, at "
                                        "iteration %s.") },
};

/* Returns: whether the chain failed to mix. */
static bool
explain_mixing (GString *text, const double *chosen)
{
  const bool has_mixed = chosen[PLT_NMF_HALT] == PLT_HALT_CONVERGED;

  g_string_append_printf (text,
                          has_mixed
                              ? _ ("The chain mixed within %s sweeps.")
                              : _ ("The chain had not mixed after %s sweeps, so any intervals "
                                   "are unreliable; raise ⟦--max-iterations⟧ or lower the rank."),
                          plt_format_whole (chosen[PLT_NMF_ITERATIONS]).text);
  return !has_mixed;
}

/* Returns: whether it should have converged and did not. */
static bool
explain_ending (GString *text, PltJob *job, const PltNmfOptions *options, const double *chosen)
{
  const PltHalt halt = (PltHalt) chosen[PLT_NMF_HALT];
  const bool may_stop_early = options->tolerance > 0;

  plt_job_set_ending (job, endings[halt].key);
  if (options->selects)
    {
      g_string_append_printf (
          text, _ ("The samples use %s of the catalogue’s %s components."),
          plt_format_whole (chosen[PLT_NMF_RANK] - chosen[PLT_NMF_DEAD_COMPONENTS]).text,
          plt_format_whole (chosen[PLT_NMF_RANK]).text);
      return false;
    }
  if (options->solver == PLT_NMF_SOLVER_GIBBS)
    return explain_mixing (text, chosen);
  g_string_append_printf (text,
                          halt == PLT_HALT_NONE && !may_stop_early
                              ? _ ("The fit ran to iteration %s, as asked.")
                              : _ (endings[halt].sentence),
                          plt_format_whole (chosen[PLT_NMF_ITERATIONS]).text);
  return halt == PLT_HALT_NONE && may_stop_early;
}

/* Returns: whether there are any. Known components may well be absent from new samples. */
static bool
explain_dead (GString *text, const PltNmfOptions *options, const double *chosen)
{
  const size_t n_dead = (size_t) chosen[PLT_NMF_DEAD_COMPONENTS];

  if (n_dead == 0 || options->fixes_w)
    return false;
  g_string_append_printf (text,
                          g_dngettext (GETTEXT_PACKAGE,
                                       " %zu component is dead (all zero): lower the rank or any "
                                       "penalties.",
                                       " %zu components are dead (all zero): lower the rank or any "
                                       "penalties.",
                                       n_dead),
                          n_dead);
  return true;
}

/* Returns: whether the L1 penalty cannot have done what it is for. */
static bool
explain_l1 (GString *text, const PltNmfOptions *options)
{
  if (!plt_nmf_l1_only_rescales (options))
    return false;
  g_string_append (text,
                   _ (" Under the KL loss an L1 penalty only scales the weights down, and makes no "
                      "zeros. For zeros use ⟦--loss frobenius⟧, or ⟦--select⟧ with a fixed W."));
  return true;
}

/* The default priors add a count to every entry of W, and of H.
 * Returns: whether that is more than X has, as when it holds shares instead of counts. */
static bool
explain_priors (GString *text, const PltNmfOptions *options, const PltNmfData *data,
                const double *chosen)
{
  const bool has_own_alpha =
      options->gave_prior_alpha || data->given.alpha != NULL || data->given.w != NULL;
  const bool has_own_beta = options->gave_prior_beta || data->given.beta != NULL;
  const size_t n_lines = MAX (has_own_alpha ? 0 : plt_array_n_all_rows (data->array),
                              has_own_beta ? 0 : data->x.n_columns);

  if (!plt_nmf_is_bayesian (options) || data->census.sum >= chosen[PLT_NMF_RANK] * (double) n_lines)
    return false;
  g_string_append_printf (
      text,
      _ (" The priors outweigh the data, whose entries are read as counts and add up to only %s. "
         "Give the raw counts, lower the rank or the priors, or use ⟦--solver mu⟧ ⟦--loss kl⟧."),
      plt_format_rounded (data->census.sum, 3).text);
  return true;
}

void
plt_nmf_conclude (PltJob *job, const PltNmfOptions *options, const PltNmfData *data,
                  const PltMatrix *ranks, bool is_complete)
{
  const double *chosen = find_chosen (options, ranks);
  g_autoptr (GString) text = g_string_new (NULL);

  plt_nmf_set_metrics (job, options, ranks);
  if (!is_complete)
    {
      plt_job_set_verdict (
          job, false,
          plt_nmf_is_survey (options) || options->n_restarts > 1
              ? _ ("Stopped early, so this is the best so far. Resuming repeats no "
                   "finished fit.")
          : options->selects ? _ (
                "Stopped early, so there are no intervals, and samples not yet reached have zeros.")
                             : _ ("Stopped before the fit had converged."));
      return;
    }

  bool warns = plt_nmf_is_survey (options)
               && (explain_noise (text, job, options, data, ranks)
                   || explain_rank (text, options, data, ranks));
  warns |= explain_ending (text, job, options, chosen);
  warns |= explain_dead (text, options, chosen);
  warns |= !options->selects && plt_nmf_doubt_balance (text, options, data);
  warns |= explain_l1 (text, options);
  warns |= explain_priors (text, options, data, chosen);
  plt_job_set_verdict (job, warns, "%s", text->str);
}
