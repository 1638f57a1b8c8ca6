/* Draws that repeat exactly: a chain that stays where it is, and one that is a copy of another.
 * @chains are one variable's, with their burn-in. Any thread. */
#pragma once

#include "mcmc/study.h"

/* Chains by their numbers; 0 for none. */
typedef struct
{
  size_t original, copy; /* The first such pair; the same if a chain repeats itself. */
  size_t n_copies;
} PltCopies;

PltCopies plt_find_copies (const PltStudy *study, const double *const *chains);

typedef struct
{
  size_t chain;      /* The number of the first whose kept draws are all the same, or 0. */
  bool is_by_chance; /* The variable changes so seldom in the others that it could be. */
} PltStillChain;

/* Fills @moves with whether each chain's kept draws differ. */
PltStillChain plt_find_still_chain (const PltStudy *study, const double *const *chains,
                                    bool *moves);

/* The longest stay at one value, if it is too long for chance. */
typedef struct
{
  size_t chain, length; /* The chain's number; 0 and 0 for none. */
} PltStall;

PltStall plt_find_stall (const PltStudy *study, const double *const *chains);
