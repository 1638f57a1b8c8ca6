#include "mcmc/repeats.h"

/* Two stretches cannot be equal by chance if they change this often, or hold this many different
 * values that are not whole numbers. */
#define TELLING_MOVES 32
#define TELLING_FRACTIONS 6

#define NEGLIGIBLE_CHANCE 1e-9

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
is_telling (Stretch stretch)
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
  return n_fractions == TELLING_FRACTIONS
         || count_moves (stretch.draws, stretch.length) >= TELLING_MOVES;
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
    if (compare_common_bytes (a, b) == 0 && is_telling (*a))
      {
        if (copies.n_copies++ == 0 || MAX (a->number, b->number) < copies.copy)
          {
            copies.original = MIN (a->number, b->number);
            copies.copy = MAX (a->number, b->number);
          }
      }
  return copies;
}

/* A rare value takes two moves, there and back, so every second step counts as a trial. */
PltStillChain
plt_find_still_chain (const PltStudy *study, const double *const *chains, bool *moves)
{
  const PltWindow *still = NULL;
  size_t n_moves = 0;

  for (const PltWindow *kept = study->kept; kept < study->kept + study->n_chains; kept++)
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
