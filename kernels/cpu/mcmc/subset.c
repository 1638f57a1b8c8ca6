#include "cpu/mcmc/subset.h"

/* The place after the last has a word too. */
static size_t
count_words (size_t n)
{
  return n / PLT_PLACES_PER_WORD + 1;
}

void
plt_subset_init (PltSubset *subsets, size_t n_subsets, PltCpuArena *arena, size_t n)
{
  uint32_t *indices = plt_cpu_arena_take (arena, 2 * n_subsets, n, sizeof *indices);
  PltTies *ties = plt_cpu_arena_take (arena, n_subsets, n, sizeof *ties);
  PltSubsetWord *words = plt_cpu_arena_take (arena, n_subsets, count_words (n), sizeof *words);

  for (size_t i = 0; !arena->failed && i < n_subsets; i++)
    subsets[i] = (PltSubset){ .n = n,
                              .positions = indices + 2 * i * n,
                              .places = indices + (2 * i + 1) * n,
                              .ties = ties + i * n,
                              .words = words + i * count_words (n) };
}

void
plt_subset_start (PltSubset *subset, const PltRanking *ranking)
{
  const uint64_t *keys = ranking->keys;
  const size_t *positions = ranking->positions, n = subset->n;
  bool has_ties = false;

  memset (subset->words, 0, count_words (n) * sizeof *subset->words);
  for (size_t place = 0; place < n; place++)
    {
      subset->positions[place] = (uint32_t) positions[place];
      subset->places[positions[place]] = (uint32_t) place;
      has_ties |= place > 0 && keys[place] == keys[place - 1];
    }
  subset->has_ties = has_ties;
  for (size_t first = 0, end = 1; has_ties && first < n; first = end++)
    {
      while (end < n && keys[end] == keys[first])
        end++;
      for (size_t place = first; place < end; place++)
        subset->ties[positions[place]] = (PltTies){ (uint32_t) first, (uint32_t) end };
    }
}

void
plt_subset_toggle (PltSubset *subset, size_t from, size_t to)
{
  for (size_t position = MIN (from, to); position < MAX (from, to); position++)
    {
      const uint32_t place = subset->places[position];

      subset->words[place / PLT_PLACES_PER_WORD].bits ^= (uint64_t) 1
                                                         << place % PLT_PLACES_PER_WORD;
    }
}

void
plt_subset_count (PltSubset *subset)
{
  for (size_t i = 0, n_before = 0; i < count_words (subset->n); i++)
    {
      subset->words[i].n_before = n_before;
      n_before += __builtin_popcountll (subset->words[i].bits);
    }
}

size_t
plt_subset_find (const PltSubset *subset, size_t n_below)
{
  size_t word = 0;

  while (word + 1 < count_words (subset->n) && subset->words[word + 1].n_before <= n_below)
    word++;

  uint64_t bits = subset->words[word].bits;
  for (size_t n = subset->words[word].n_before; n < n_below; n++)
    bits &= bits - 1;
  return subset->positions[word * PLT_PLACES_PER_WORD + __builtin_ctzll (bits)];
}

PLT_FORMULA int64_t
count_before (const PltSubsetWord *words, uint32_t place)
{
  const PltSubsetWord *word = words + place / PLT_PLACES_PER_WORD;

  return (int64_t) word->n_before
         + __builtin_popcountll (word->bits & (((uint64_t) 1 << place % PLT_PLACES_PER_WORD) - 1));
}

static void
find_ranks (const PltSubset *subset, PltRowSpan span, double *restrict ranks)
{
  const PltSubsetWord *words = subset->words;
  const uint32_t *places = subset->places + span.start;
  const PltTies *ties = subset->ties + span.start;

  if (subset->has_ties)
    for (size_t i = 0; i < span.length; i++)
      ranks[i] =
          (double) (count_before (words, ties[i].first) + count_before (words, ties[i].end) + 1)
          / 2;
  else
    for (size_t i = 0; i < span.length; i++)
      ranks[i] = (double) (count_before (words, places[i]) + 1);
}

static void
look_up_scores (const PltSubset *subset, PltRowSpan span, PltScorer scorer, double *restrict scores)
{
  const PltSubsetWord *words = subset->words;
  const uint32_t *places = subset->places + span.start;
  const PltTies *ties = subset->ties + span.start;

  if (subset->has_ties)
    for (size_t i = 0; i < span.length; i++)
      scores[i] = plt_scorer_look_up (scorer, (size_t) count_before (words, ties[i].first),
                                      (size_t) count_before (words, ties[i].end));
  else
    for (size_t i = 0; i < span.length; i++)
      scores[i] = scorer.list[count_before (words, places[i])];
}

void
plt_subset_score (const PltSubset *subset, PltRowSpan span, const PltScorer *scorer, double *scores)
{
  if (scorer->list != NULL)
    {
      look_up_scores (subset, span, *scorer, scores);
      return;
    }
  find_ranks (subset, span, scores);
  plt_score_ranks (scorer->anchors, scorer->n, scores, span.length);
}
