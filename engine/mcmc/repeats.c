#include "mcmc/repeats.h"

#include "shared/mcmc/outlying-chain.h"

/* Two stretches cannot be equal by chance if they change this often, or hold this many different
 * values that are not whole numbers. */
#define TELLING_MOVES 32
#define TELLING_FRACTIONS 6

#define NEGLIGIBLE_CHANCE 1e-9

/* A copy at another place has one in so many of a chain's kept draws. */
#define SHIFTED_COPY_ONE_IN 20

/* A stall is this many times as long as the mean stay at one value. */
#define MIN_STALL_STAYS 100

/* Of a table that rules out most draws before a search among the chains' last values. */
#define FILTER_BITS 13

/* Stops at @limit. */
static size_t
count_moves (const double *draws, size_t n, size_t limit)
{
  size_t n_moves = 0;

  for (size_t i = 1; i < n && n_moves < limit; i++)
    n_moves += draws[i] != draws[i - 1];
  return n_moves;
}

static size_t
count_kept_moves (const PltStudy *study, const double *const *chains)
{
  size_t n_moves = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    n_moves += count_moves (chains[kept->chain] + kept->first, kept->length, SIZE_MAX);
  return n_moves;
}

typedef struct
{
  const double *draws;
  size_t length, number;
} Stretch;

static bool
has_telling_fractions (Stretch stretch)
{
  double fractions[TELLING_FRACTIONS];
  size_t n_fractions = 0;

  for (size_t i = 0; i < stretch.length && n_fractions < TELLING_FRACTIONS; i++)
    {
      bool is_new = stretch.draws[i] != floor (stretch.draws[i]);

      for (size_t j = 0; is_new && j < n_fractions; j++)
        is_new = fractions[j] != stretch.draws[i];
      if (is_new)
        fractions[n_fractions++] = stretch.draws[i];
    }
  return n_fractions == TELLING_FRACTIONS;
}

static bool
has_telling_moves (Stretch stretch)
{
  return count_moves (stretch.draws, stretch.length, TELLING_MOVES) == TELLING_MOVES;
}

static int
compare_common_bytes (const Stretch *a, const Stretch *b)
{
  return memcmp (a->draws, b->draws, MIN (a->length, b->length) * sizeof (double));
}

/* As in a dictionary, so a stretch comes just before those that start with it. */
static int
compare_stretches (const void *first, const void *second)
{
  const Stretch *a = first, *b = second;

  return compare_common_bytes (a, b)
             ?: (a->length > b->length) - (a->length < b->length)
             ?: (a->number > b->number) - (a->number < b->number);
}

/* The draws of a chain up to its last move. */
typedef struct
{
  double last; /* First, for plt_compare_doubles(). */
  Stretch stretch;
} Ending;

/* Returns: how many of @endings it filled. There are many places for an equal stretch to be, so
 * only those count that are telling in both ways. */
static size_t
list_endings (const PltStudy *study, const double *const *chains, Ending *endings)
{
  size_t n = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;
      size_t end = kept->length;

      while (end > 1 && draws[end - 1] == draws[end - 2])
        end--;

      Stretch stretch = { NULL, MIN (end, kept->length / SHIFTED_COPY_ONE_IN + TELLING_MOVES),
                          plt_draws_chain_number (study->draws, kept->chain) };
      stretch.draws = draws + end - stretch.length;
      if (has_telling_moves (stretch) && has_telling_fractions (stretch) && !isnan (draws[end - 1]))
        endings[n++] = (Ending){ draws[end - 1], stretch };
    }
  qsort (endings, n, sizeof *endings, plt_compare_doubles);
  return n;
}

/* Fibonacci hashing. */
static size_t
hash_draw (const double *draw)
{
  uint64_t bits;

  memcpy (&bits, draw, sizeof bits);
  return bits * UINT64_C (0x9e3779b97f4a7c15) >> (64 - FILTER_BITS);
}

/* Returns: the first draw from @first on whose hash is in @filter, or else @n. */
static size_t
pass_filter (const bool *filter, const double *draws, size_t first, size_t n)
{
  while (first < n && !filter[hash_draw (draws + first)])
    first++;
  return first;
}

/* Looks for the end of each chain at every other place, as when a file was cut or joined twice. */
static PltCopies
find_shifted_copy (const PltStudy *study, const double *const *chains)
{
  g_autofree Ending *endings = g_new (Ending, study->n_chains);
  const size_t n_endings = list_endings (study, chains, endings);
  bool filter[1 << FILTER_BITS] = { false };

  for (size_t i = 0; i < n_endings; i++)
    filter[hash_draw (&endings[i].last)] = true;
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;
      const size_t number = plt_draws_chain_number (study->draws, kept->chain);

      for (size_t i = 1; (i = pass_filter (filter, draws, i, kept->length)) < kept->length; i++)
        {
          const Ending *ending =
              draws[i] != draws[i - 1]
                  ? bsearch (draws + i, endings, n_endings, sizeof *endings, plt_compare_doubles)
                  : NULL;

          if (ending == NULL || ending->stretch.length > i + 1)
            continue;

          const Stretch here = { draws + i + 1 - ending->stretch.length, ending->stretch.length,
                                 number };
          if (here.draws != ending->stretch.draws
              && compare_common_bytes (&here, &ending->stretch) == 0)
            return (PltCopies){ MIN (number, ending->stretch.number),
                                MAX (number, ending->stretch.number), 1 };
        }
    }
  return (PltCopies){ 0 };
}

/* Chains with one seed and different starts can merge, so the comparison begins part-way in: at a
 * half of the shortest. */
PltCopies
plt_find_copies (const PltStudy *study, const double *const *chains)
{
  g_autofree Stretch *stretches = g_new (Stretch, study->n_chains);
  PltCopies copies = { 0 };
  size_t first = SIZE_MAX;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    first = MIN (first, plt_draws_chain (study->draws, chain)->n_draws / 2);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    stretches[chain] =
        (Stretch){ chains[chain] + first, plt_draws_chain (study->draws, chain)->n_draws - first,
                   plt_draws_chain_number (study->draws, chain) };
  qsort (stretches, study->n_chains, sizeof *stretches, compare_stretches);

  for (const Stretch *a = stretches, *b = a + 1; b < stretches + study->n_chains; a++, b++)
    if (compare_common_bytes (a, b) == 0 && (has_telling_fractions (*a) || has_telling_moves (*a)))
      {
        if (copies.n_copies++ == 0 || MAX (a->number, b->number) < copies.copy)
          {
            copies.original = MIN (a->number, b->number);
            copies.copy = MAX (a->number, b->number);
          }
      }
  return copies.n_copies > 0 ? copies : find_shifted_copy (study, chains);
}

/* A rare value takes two moves, there and back, so every second step counts as a chance to move. */
PltStillChain
plt_find_still_chain (const PltStudy *study, const double *const *chains, bool *moves)
{
  const PltDrawRange *still = NULL;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      moves[kept->chain] = count_moves (chains[kept->chain] + kept->first, kept->length, 1) > 0;
      still = still == NULL && !moves[kept->chain] ? kept : still;
    }
  if (still == NULL)
    return (PltStillChain){ 0 };

  const double rate =
      (double) count_kept_moves (study, chains) / (double) (study->n_kept - study->n_chains);
  return (PltStillChain){ plt_draws_chain_number (study->draws, still->chain),
                          !(pow (1 - rate, (double) (still->length - 1) / 2) < NEGLIGIBLE_CHANCE) };
}

/* Returns: the first of the longest stays, if that has MIN_STALL_STAYS draws or more; or else a
 * shorter one. Such a stay has two draws a step apart among those that are looked at. */
static PltRowSpan
find_long_stay (const double *draws, size_t n)
{
  const size_t step = MIN_STALL_STAYS / 2;
  PltRowSpan longest = { 0, 0 };

  for (size_t i = 0, end = 0; i + step < n; i += step)
    if (i >= end && draws[i] == draws[i + step])
      {
        size_t start = i;

        while (start > 0 && draws[start - 1] == draws[i])
          start--;
        for (end = i + 1; end < n && draws[end] == draws[i];)
          end++;
        if (end - start > longest.length)
          longest = (PltRowSpan){ start, end - start };
      }
  return longest;
}

/* A variable may rest at a value of its own, such as 0, but then comes to it often. */
PltStall
plt_find_stall (const PltStudy *study, const double *const *chains)
{
  PltStall stall = { 0 };
  double value = 0;
  size_t n_at_value = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;
      const PltRowSpan stay = find_long_stay (draws, kept->length);

      if (stay.length > stall.length)
        {
          stall = (PltStall){ plt_draws_chain_number (study->draws, kept->chain), stay.length };
          value = draws[stay.start];
        }
    }
  if (stall.length < MIN_STALL_STAYS || value == floor (value))
    return (PltStall){ 0 };

  const size_t n_stays = count_kept_moves (study, chains) + study->n_chains;
  if (stall.length * n_stays < MIN_STALL_STAYS * study->n_kept)
    return (PltStall){ 0 };
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first; i < kept->first + kept->length; i++)
      n_at_value += chains[kept->chain][i] == value;
  return n_at_value - stall.length < stall.length / MIN_STALL_STAYS ? stall : (PltStall){ 0 };
}
