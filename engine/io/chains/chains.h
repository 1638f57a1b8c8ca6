/* MCMC draws, as read from any sampler's files: the warm-up that a file marks is gone, and whole
 * weights have become repeated draws. Burn-in is left to the analysis. */
#pragma once

#include "io/bytes/reading.h"
#include "io/chains/column-store.h"
#include "io/chains/options.h"

typedef enum
{
  PLT_ROLE_PARAMETER,
  PLT_ROLE_LOG_DENSITY, /* Judged as a parameter is, but kept out of plots of several variables. */
  PLT_ROLE_PROPOSAL,    /* Describes proposals, accepted or not, so no verdict rests on it. */
} PltRole;

/* The values that a variable can take. Either end may be infinite. */
typedef struct
{
  double lower, upper;
} PltBounds;

/* Bounds that are zeroed state nothing. */
static inline bool
plt_bounds_are_stated (PltBounds bounds)
{
  return bounds.lower < bounds.upper
         && (bounds.lower >= -G_MAXDOUBLE || bounds.upper <= G_MAXDOUBLE);
}

typedef struct
{
  char *name;  /* As in the file: "eta.1.2". */
  char *label; /* For people: "eta[1,2]". */
  char *tex;   /* What the label was made from, or NULL. */
  PltRole role;

  /* As the files beside the chains state them. */
  PltBounds bounds;
  bool is_periodic; /* Its bounds are one and the same point. */
  bool is_derived;  /* Computed from the parameters that were sampled. */
} PltVariable;

/* What a sampler says about each of its draws. */
typedef enum
{
  PLT_SAMPLER_ACCEPTANCE,
  PLT_SAMPLER_DIVERGENT,
  PLT_SAMPLER_TREE_DEPTH,
  PLT_SAMPLER_ENERGY,
  PLT_N_SAMPLER_COLUMNS
} PltSamplerColumn;

/* The draws take at most this share of the memory allowed; the rest of them go to a scratch file.
 */
#define PLT_DRAWS_SHARE_OF_MEMORY 0.5

/* The analysis of a variable takes up to this many times its draws. */
#define PLT_WORKING_COPIES 14

/* One chain: the @n_draws values from index @first on, in each of its columns. */
typedef struct
{
  char *origin;            /* For messages: "output_2.csv", or "draws.csv, chain 3". */
  size_t first, n_draws;   /* At least 1 draw. */
  PltStoredColumn **draws; /* For each variable; NULL if another MPI process has it. */
  PltStoredColumn *sampler[PLT_N_SAMPLER_COLUMNS]; /* NULL for what the file does not have. */
  PltStoredColumn
      *weights; /* Positive. NULL in every chain, unless a weight is a fraction or is_nested. */
  double max_tree_depth; /* The sampler's limit, or 0 if it is not known. */
} PltChain;

typedef struct PltChainsSource PltChainsSource;

typedef struct
{
  const char *format;        /* Static and untranslated: "CmdStan CSV". */
  double usual_burn_in;      /* The fraction that the format's users drop. */
  bool is_ensemble;          /* The chains are walkers, which depend on each other. */
  bool is_nested;            /* Weighted samples in order of likelihood, not a Markov chain. */
  bool has_unread_variables; /* A file has some that are not plain numbers; a notice names them. */
  size_t n_variables, n_chains; /* At least 1 each. */
  PltVariable *variables;
  PltChain *chains;
  PltColumnStore *store;   /* Holds every column. */
  PltChainsSource *source; /* Private. */
} PltChains;

/* Variables are assigned to the shards of a team in turn. */
static inline int32_t
plt_variable_owner (size_t variable, int32_t n_shards)
{
  return (int32_t) (variable % (size_t) n_shards);
}

void plt_chains_free (PltChains *chains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltChains, plt_chains_free)

/* Returns: (transfer full): the numbered set that @path is one of, in order; at least @path. */
GStrv plt_chains_find_siblings (const char *path);
