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

static size_t
count_moves (const double *draws, size_t n)
{
  size_t n_moves = 0;

  for (size_t i = 1; i < n; i++)
    n_moves += draws[i] != draws[i - 1];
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
  return count_moves (stretch.draws, stretch.length) >= TELLING_MOVES;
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

/* Looks for the end of each chain at every other place, as when a file was cut or joined twice. */
static PltCopies
find_shifted_copy (const PltStudy *study, const double *const *chains)
{
  g_autofree Ending *endings = g_new (Ending, study->n_chains);
  const size_t n_endings = list_endings (study, chains, endings);

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;
      const size_t number = plt_draws_chain_number (study->draws, kept->chain);

      for (size_t i = 1; i < kept->length; i++)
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
  size_t n_moves = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const size_t n = count_moves (chains[kept->chain] + kept->first, kept->length);

      n_moves += n;
      moves[kept->chain] = n > 0;
      still = still == NULL && n == 0 ? kept : still;
    }
  if (still == NULL)
    return (PltStillChain){ 0 };

  const double rate = (double) n_moves / (double) (study->n_kept - study->n_chains);
  return (PltStillChain){ plt_draws_chain_number (study->draws, still->chain),
                          !(pow (1 - rate, (double) (still->length - 1) / 2) < NEGLIGIBLE_CHANCE) };
}

/* A variable may rest at a value of its own, such as 0, but then comes to it often. */
PltStall
plt_find_stall (const PltStudy *study, const double *const *chains)
{
  PltStall stall = { 0 };
  double value = 0;
  size_t n_stays = 0, n_at_value = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;

      for (size_t start = 0, end = 1; end <= kept->length; end++)
        if (end == kept->length || draws[end] != draws[start])
          {
            if (end - start > stall.length)
              {
                stall =
                    (PltStall){ plt_draws_chain_number (study->draws, kept->chain), end - start };
                value = draws[start];
              }
            start = end;
            n_stays++;
          }
    }
  if (stall.length * n_stays < MIN_STALL_STAYS * study->n_kept || value == floor (value))
    return (PltStall){ 0 };
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first; i < kept->first + kept->length; i++)
      n_at_value += chains[kept->chain][i] == value;
  return n_at_value - stall.length < stall.length / MIN_STALL_STAYS ? stall : (PltStall){ 0 };
}
