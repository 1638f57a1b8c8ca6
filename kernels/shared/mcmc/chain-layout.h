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
  size_t start, length;
} PltRowSpan;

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

/* @layout starts zeroed. */
static inline void
plt_chain_layout_init (PltChainLayout *layout, const PltMcmcShape *shape)
{
  PltSelection *selections = layout->selections;
  size_t shortest = SIZE_MAX, end = 0;

  for (size_t id = 0; id < PLT_N_SELECTIONS; id++)
    selections[id].spans = g_new (PltRowSpan, 2 * shape->n_chains);
  for (size_t chain = 0; chain < shape->n_chains; chain++)
    shortest = MIN (shortest, shape->lengths[chain]);

  for (size_t chain = 0; chain < shape->n_chains; chain++)
    {
      const bool is_whole = shape->needs & PLT_MCMC_EVERY_DRAW;
      const size_t common = is_whole ? shape->lengths[chain] : shortest;
      const size_t first_half = common / 2, last_half = is_whole ? common - first_half : first_half;

      plt_selection_add (&selections[PLT_SELECT_ALL], end, shape->lengths[chain]);
      end += shape->lengths[chain];
      plt_selection_add (&selections[PLT_SELECT_COMMON], end - common, common);
      plt_selection_add (&selections[PLT_SELECT_HALVES], end - common, first_half);
      plt_selection_add (&selections[PLT_SELECT_HALVES], end - last_half, last_half);
    }
  layout->shortest = shortest;
  layout->needs = shape->needs;
  layout->weights = plt_weights_new (shape->weights, end);
}

static inline void
plt_chain_layout_clear (PltChainLayout *layout)
{
  for (size_t id = 0; id < PLT_N_SELECTIONS; id++)
    g_clear_pointer (&layout->selections[id].spans, g_free);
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
