/* Which draws each statistic uses. A variable's chains lie end to end, and a selection is a list of
 * spans of them. Each selection is contained in the one before, and with PLT_MCMC_EVERY_DRAW all
 * have the same draws. */
#pragma once

#include "shared/mcmc/ops.h"

#include <string.h>

typedef enum
{
  PLT_SELECT_ALL,    /* Every chain. */
  PLT_SELECT_COMMON, /* The end of every chain, as long as the shortest. */
  PLT_SELECT_HALVES, /* The two halves of those, without an odd middle draw. */
  PLT_N_SELECTIONS
} PltSelectionId;

typedef struct
{
  PltRowSpan *spans;
  size_t n_spans, n_draws, longest;
} PltSelection;

typedef struct
{
  PltSelection selections[PLT_N_SELECTIONS];
  PltWeights weights;
  PltMcmcNeeds needs;
  size_t shortest;
} PltChainLayout;

static inline void
plt_selection_add (PltSelection *selection, size_t start, size_t length)
{
  const PltRowSpan span = { start, length };

  selection->spans[selection->n_spans++] = span;
  selection->n_draws += length;
  selection->longest = MAX (selection->longest, length);
}

PLT_FORMULA bool
plt_span_has (PltRowSpan span, size_t position)
{
  return position - span.start < span.length;
}

/* Returns: the last of @spans that starts at or before @position, or else the first. */
PLT_FORMULA size_t
plt_span_find (const PltRowSpan *spans, size_t n_spans, size_t position)
{
  size_t first = 0;

  for (; n_spans > 1; n_spans -= n_spans / 2)
    first += spans[first + n_spans / 2].start <= position ? n_spans / 2 : 0;
  return first;
}

static inline PltWeights
plt_weights_new (const double *values, size_t n)
{
  PltWeights weights = { values, 0 };
  double sum = 0;

  if (values == NULL)
    return weights;
  for (size_t i = 0; i < n; i++)
    sum += values[i];
  weights.to_mass = PLT_TOTAL_MASS / sum;
  return weights;
}

/* Selects from @chains, which rise and do not overlap. */
static inline void
plt_chain_layout_select (PltChainLayout *layout, const PltRowSpan *chains, size_t n_chains)
{
  PltSelection *selections = layout->selections;

  layout->shortest = SIZE_MAX;
  for (size_t id = 0; id < PLT_N_SELECTIONS; id++)
    selections[id].spans = g_new (PltRowSpan, 2 * n_chains);
  for (size_t chain = 0; chain < n_chains; chain++)
    layout->shortest = MIN (layout->shortest, chains[chain].length);

  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const bool is_whole = layout->needs & PLT_MCMC_EVERY_DRAW;
      const size_t end = chains[chain].start + chains[chain].length;
      const size_t common = is_whole ? chains[chain].length : layout->shortest;
      const size_t first_half = common / 2, last_half = is_whole ? common - first_half : first_half;

      plt_selection_add (&selections[PLT_SELECT_ALL], chains[chain].start, chains[chain].length);
      plt_selection_add (&selections[PLT_SELECT_COMMON], end - common, common);
      plt_selection_add (&selections[PLT_SELECT_HALVES], end - common, first_half);
      plt_selection_add (&selections[PLT_SELECT_HALVES], end - last_half, last_half);
    }
}

/* @layout starts zeroed. */
static inline void
plt_chain_layout_init (PltChainLayout *layout, const PltMcmcShape *shape)
{
  PltRowSpan *chains = g_new (PltRowSpan, shape->n_chains);
  size_t end = 0;

  for (size_t chain = 0; chain < shape->n_chains; end += shape->lengths[chain++])
    {
      chains[chain].start = end;
      chains[chain].length = shape->lengths[chain];
    }
  layout->needs = shape->needs;
  layout->weights = plt_weights_new (shape->weights, end);
  plt_chain_layout_select (layout, chains, shape->n_chains);
  g_free (chains);
}

/* Makes @layout, which starts zeroed, that of one of @stretches from each chain of @whole. The
 * draws keep their places. */
static inline void
plt_chain_layout_init_within (PltChainLayout *layout, const PltChainLayout *whole,
                              const PltRowSpan *stretches, PltMcmcNeeds only)
{
  const PltSelection *all = &whole->selections[PLT_SELECT_ALL];
  PltRowSpan *chains = g_new (PltRowSpan, all->n_spans);

  for (size_t chain = 0; chain < all->n_spans; chain++)
    {
      chains[chain] = stretches[chain];
      chains[chain].start += all->spans[chain].start;
    }
  layout->needs = only;
  plt_chain_layout_select (layout, chains, all->n_spans);
  g_free (chains);
}

static inline void
plt_chain_layout_clear (PltChainLayout *layout)
{
  for (size_t id = 0; id < PLT_N_SELECTIONS; id++)
    g_clear_pointer (&layout->selections[id].spans, g_free);
}

static inline bool
plt_chain_layout_is_all_common (const PltChainLayout *layout)
{
  return layout->selections[PLT_SELECT_COMMON].n_draws
         == layout->selections[PLT_SELECT_ALL].n_draws;
}

/* What one variable brings to a block: its draws and its autocorrelations. */
static inline size_t
plt_chain_layout_n_values (const PltChainLayout *layout, const PltMcmcShape *shape)
{
  return layout->selections[PLT_SELECT_ALL].n_draws + shape->n_chains * shape->n_lags;
}

/* Fills @innermost with the last selection that has each draw. */
static inline void
plt_chain_layout_classify (const PltChainLayout *layout, uint8_t *innermost)
{
  for (int32_t id = 0; id < PLT_N_SELECTIONS; id++)
    {
      const PltSelection *selection = &layout->selections[id];

      for (size_t i = 0; i < selection->n_spans; i++)
        memset (innermost + selection->spans[i].start, id, selection->spans[i].length);
    }
}
