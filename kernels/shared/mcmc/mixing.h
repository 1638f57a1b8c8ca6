/* R-hat, effective sample sizes, and the summary that is made of them, after Vehtari, Gelman,
 * Simpson, Carpenter and Bürkner (2021). A back end does the passes over the draws; the few steps
 * left for each variable are here, and run on the host. */
#pragma once

#include "shared/mcmc/chain-layout.h"
#include "shared/mcmc/moments.h"
#include "shared/mcmc/order.h"
#include "shared/mcmc/outlying-chain.h"

/* What the diagnostics are computed on: the half chains, with each draw replaced by... */
typedef enum
{
  PLT_SERIES_DRAWS,    /* itself; */
  PLT_SERIES_RANKS,    /* the normal score of its rank; */
  PLT_SERIES_FOLDED,   /* that of its distance from the median; */
  PLT_SERIES_BELOW_Q5, /* 1 if it is at most the quantile, else 0. */
  PLT_SERIES_BELOW_Q95,
  PLT_N_SERIES
} PltMixingSeries;

static inline bool
plt_can_measure_mixing (const PltChainLayout *layout)
{
  return (layout->weights.values == NULL || layout->needs & PLT_MCMC_EVERY_DRAW)
         && layout->shortest >= PLT_MIN_DRAWS_FOR_RHAT;
}

static inline bool
plt_series_is_ranked (PltMixingSeries series)
{
  return series == PLT_SERIES_RANKS || series == PLT_SERIES_FOLDED;
}

static inline bool
plt_series_is_wanted (PltMixingSeries series, const PltChainLayout *layout)
{
  if (layout->needs & PLT_MCMC_ONLY_BULK)
    return series == PLT_SERIES_RANKS;
  if (layout->needs & PLT_MCMC_ONLY_RHAT)
    return plt_series_is_ranked (series);
  return !(layout->needs & PLT_MCMC_ONLY_ESS)
         || (series != PLT_SERIES_DRAWS && series != PLT_SERIES_FOLDED);
}

PLT_FORMULA double
plt_series_threshold (PltMixingSeries series, const PltQuantiles *common)
{
  return series == PLT_SERIES_BELOW_Q5 ? common->q5 : common->q95;
}

typedef struct
{
  PltMixingSeries series;
  double n_draws, length;   /* In all the halves, and in one on average. */
  double within;            /* The mean of the halves' variances. */
  double between;           /* The variance of their means. */
  double drift;             /* The mean of the second halves less that of the first. */
  PltOutlyingChain outlier; /* Of a ranked series. */

  /* NaN until they are settled. The second leaves out the variance between the halves. */
  double ess, tau_within;
} PltMixing;

/* For a series that is not wanted. */
static inline PltMixing
plt_mixing_unmeasured (void)
{
  const PltMixing mixing = { PLT_N_SERIES, 0, 0, NAN, NAN, NAN, plt_outlier_none (), NAN, NAN };

  return mixing;
}

/* Each half counts by its length. */
static inline PltMixing
plt_mixing_new (const PltMoments *halves, size_t n_halves, PltMixingSeries series)
{
  const PltMoments means = plt_moments_between (halves, n_halves);
  const double m = (double) n_halves, h = means.count / m;
  PltMixing mixing = plt_mixing_unmeasured ();

  mixing.series = series;
  mixing.n_draws = means.count;
  mixing.length = h;
  mixing.within = plt_moments_squares_within (halves, n_halves) / (m * (h - 1));
  mixing.between = means.squares / (h * (m - 1));
  mixing.drift = 0;
  for (size_t i = 0; i < n_halves; i += 2)
    mixing.drift += (halves[i].count + halves[i + 1].count) / means.count
                    * plt_moments_difference (halves[i + 1], halves[i]);
  if (plt_series_is_ranked (series))
    mixing.outlier = plt_outlier_find (halves, n_halves / 2, 2 * h);
  return mixing;
}

/* NaN for a constant series, and infinite if only each half is constant. */
static inline double
plt_mixing_rhat (const PltMixing *mixing)
{
  return sqrt (1 - 1 / mixing->length + mixing->between / mixing->within);
}

/* In standard deviations of the series. */
static inline double
plt_mixing_drift (const PltMixing *mixing)
{
  return fabs (mixing->drift) / sqrt (mixing->within + mixing->between);
}

/* Whether the series has an ESS, and more lags are needed to find it. The folded series needs its
 * own only to tell whether a high R-hat is chance. */
static inline bool
plt_mixing_wants_lags (const PltMixing *mixing)
{
  const double spread = mixing->within + mixing->between;

  return isnan (mixing->ess) && 2 * mixing->length >= PLT_MIN_DRAWS_FOR_ESS && spread > 0
         && isfinite (spread)
         && (mixing->series != PLT_SERIES_FOLDED || plt_mixing_rhat (mixing) > PLT_SOUND_RHAT);
}

/* @between is the series' own, or 0. */
static inline double
plt_mixing_correlation (const PltMixing *mixing, double between, const double *lag_sums, size_t lag)
{
  const double h = mixing->length;
  const double covariance = lag_sums[lag] / mixing->n_draws;
  const double variance = mixing->within * (h - 1) / h + between;

  return lag == 0 ? 1 : 1 - (mixing->within - covariance) / variance;
}

/* Geyer's initial monotone sequence. Returns: the autocorrelation time if the sequence ends within
 * @n_lags, as it does after a few for chains that have mixed, and always within the length of a
 * half; or else NaN. */
static inline double
plt_mixing_time (const PltMixing *mixing, double between, const double *lag_sums, size_t n_lags)
{
  double least_pair = INFINITY, sum = 0;

  for (size_t lag = 0; lag + 1 < n_lags; lag += 2)
    {
      const double even = plt_mixing_correlation (mixing, between, lag_sums, lag);
      const double pair = even + plt_mixing_correlation (mixing, between, lag_sums, lag + 1);

      if (pair <= 0 || (double) (lag + 5) >= mixing->length)
        {
          const double tau = lag == 0 ? 2 : 2 * sum - 1 + (even > 0 || pair >= 0 ? even : 0);

          return fmax (tau, 1 / log10 (mixing->n_draws));
        }
      least_pair = fmin (least_pair, pair);
      sum += least_pair;
    }
  return NAN;
}

/* @lag_sums are the products of deviations at each lag, summed over all halves. Settles what they
 * are enough for. The sum within the halves never ends later than the other. */
static inline void
plt_mixing_offer_lags (PltMixing *mixing, const double *lag_sums, size_t n_lags)
{
  mixing->ess = mixing->n_draws / plt_mixing_time (mixing, mixing->between, lag_sums, n_lags);
  if (mixing->within > 0)
    mixing->tau_within = plt_mixing_time (mixing, 0, lag_sums, n_lags);
}

/* All that a back end finds out about one variable. */
typedef struct
{
  PltMoments moments;
  PltQuantiles quantiles;
  PltInterval hdi;

  /* Only if mixing can be measured. */
  PltMoments common_moments;
  PltQuantiles common_quantiles;
  PltMixing mixing[PLT_N_SERIES];
} PltEvidence;

static inline double
plt_evidence_rhat (const PltEvidence *evidence)
{
  const double bulk = plt_mixing_rhat (&evidence->mixing[PLT_SERIES_RANKS]);
  const double folded = plt_mixing_rhat (&evidence->mixing[PLT_SERIES_FOLDED]);

  /* Two chains stuck at two values fold into one constant, which must not hide them. */
  if (isinf (bulk))
    return bulk;
  if (isnan (bulk) || isnan (folded) || !isfinite (evidence->common_quantiles.median))
    return NAN;
  return fmax (bulk, folded);
}

static inline double
plt_evidence_tail_ess (const PltEvidence *evidence)
{
  const double low = evidence->mixing[PLT_SERIES_BELOW_Q5].ess;
  const double high = evidence->mixing[PLT_SERIES_BELOW_Q95].ess;

  return isnan (low) || isnan (high) ? NAN : fmin (low, high);
}

/* The MAD of a few dozen means can be far too small by chance, so their scatter is taken to be at
 * least what the autocorrelation implies. */
static inline void
plt_evidence_add_outlier (const PltMixing *mixing, double *summary)
{
  const double expected =
      sqrt (mixing->within * fmax (summary[PLT_SUMMARY_TAU_WITHIN], 1) / (2 * mixing->length));
  const double n_sds = mixing->outlier.distance / fmax (mixing->outlier.scatter, expected);

  if (n_sds > fmax (summary[PLT_SUMMARY_OUTLIER_SDS], 0))
    {
      summary[PLT_SUMMARY_OUTLIER] = mixing->outlier.chain;
      summary[PLT_SUMMARY_OUTLIER_SDS] = n_sds;
    }
}

static inline void
plt_evidence_summarise_ranks (const PltEvidence *evidence, double *summary)
{
  const PltMixing *bulk = &evidence->mixing[PLT_SERIES_RANKS];
  const PltMixing *folded = &evidence->mixing[PLT_SERIES_FOLDED];

  summary[PLT_SUMMARY_ESS_BULK] = bulk->ess;
  summary[PLT_SUMMARY_RHAT] = plt_evidence_rhat (evidence);
  summary[PLT_SUMMARY_DEFINED_RHAT] = fmax (summary[PLT_SUMMARY_RHAT], plt_mixing_rhat (bulk));
  summary[PLT_SUMMARY_TAU_WITHIN] = fmax (bulk->tau_within, folded->tau_within);
  summary[PLT_SUMMARY_ESS_OF_RANKS] = fmin (bulk->ess, folded->ess);
  summary[PLT_SUMMARY_DRIFT] = fmax (plt_mixing_drift (bulk), plt_mixing_drift (folded));
  plt_evidence_add_outlier (bulk, summary);
  plt_evidence_add_outlier (folded, summary);
}

/* Fills the PLT_N_SUMMARY_COLUMNS of @summary, with NaN for what is undefined. */
static inline void
plt_evidence_summarise (const PltEvidence *evidence, const PltChainLayout *layout, double *summary)
{
  const PltQuantiles *quantiles = &evidence->quantiles;
  const bool has_mixing = plt_can_measure_mixing (layout);

  for (size_t column = 0; column < PLT_N_SUMMARY_COLUMNS; column++)
    summary[column] = NAN;
  if (isnan (quantiles->lowest) || isnan (quantiles->highest))
    return;

  summary[PLT_SUMMARY_MEAN] = plt_moments_mean_from (evidence->moments, 0);
  summary[PLT_SUMMARY_LOWEST] = quantiles->lowest;
  summary[PLT_SUMMARY_HIGHEST] = quantiles->highest;
  summary[PLT_SUMMARY_Q5] = quantiles->q5;
  summary[PLT_SUMMARY_MEDIAN] = quantiles->median;
  summary[PLT_SUMMARY_Q95] = quantiles->q95;
  if (has_mixing)
    plt_evidence_summarise_ranks (evidence, summary);
  if (isinf (quantiles->lowest) || isinf (quantiles->highest))
    return;

  summary[PLT_SUMMARY_SD] = plt_moments_sd (evidence->moments);
  summary[PLT_SUMMARY_HDI_LOW] = evidence->hdi.low;
  summary[PLT_SUMMARY_HDI_HIGH] = evidence->hdi.high;
  if (has_mixing)
    {
      summary[PLT_SUMMARY_MCSE] =
          plt_moments_sd (evidence->common_moments) / sqrt (evidence->mixing[PLT_SERIES_DRAWS].ess);
      summary[PLT_SUMMARY_ESS_TAIL] = plt_evidence_tail_ess (evidence);
    }
}

/* Of @evidence it needs only the mixing, and the least and the greatest draw. */
static inline PltEffectiveSizes
plt_evidence_effective_sizes (const PltEvidence *evidence, const PltChainLayout *layout)
{
  double summary[PLT_N_SUMMARY_COLUMNS];

  plt_evidence_summarise (evidence, layout, summary);

  const PltEffectiveSizes sizes = { summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL] };
  return sizes;
}

/* Box and Jenkins's estimate, for a chain of @length draws. */
PLT_FORMULA double
plt_autocorrelation (double lag_sum, double sum_of_squares, size_t lag, size_t length)
{
  return lag < length ? lag_sum / sum_of_squares : NAN;
}
