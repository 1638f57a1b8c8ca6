/* The columns of one file, sorted by what they hold. */
#pragma once

#include "io/chains/chains.h"

/* A column that is a counter if, over the whole file, it counts. Every process has it. */
typedef struct
{
  char *name; /* NULL for the index of a data frame, which is never a variable. */
  PltStoredColumn *stored;
} PltCounter;

#define PLT_N_COMMON_VARIABLES 3

typedef struct
{
  PltChains *chains; /* Which they are to join. */
  const PltTeam *processes;
  GArray *variables; /* Of PltVariable. */
  GPtrArray *draws;  /* As in PltChain. */
  PltStoredColumn *sampler[PLT_N_SAMPLER_COLUMNS];
  PltStoredColumn *weights;     /* Finite and not negative; or NULL. */
  PltStoredColumn *log_weights; /* Used if there are no weights; or NULL. */
  PltStoredColumn *step_sizes;  /* Stan's; or NULL. */
  GArray *counters;             /* Of PltCounter. */
  bool is_order_given; /* The user named the one counter, whose values need not be whole. */
  double max_tree_depth;

  /* Every process stores this many of the first variables, so that all find the same walkers in
   * them: 0 or PLT_N_COMMON_VARIABLES; or all, in a table that is yet to be spread. */
  size_t n_common;

  /* A column that the format has a use of its own for. The name is NULL once it is found. */
  const char *reserved_name;
  PltStoredColumn *reserved;

  const char *const *log_density_names; /* The format's own, besides the usual; or NULL. */

  /* The model's author chose the names, so "weight" or "step" is a variable like any other. */
  bool has_free_names;
} PltChainColumns;

void plt_chain_columns_init (PltChainColumns *columns, PltChains *chains, const PltTeam *processes);
void plt_chain_columns_clear (PltChainColumns *columns);

/* Returns: an empty array of PltVariable, which frees their names. */
GArray *plt_variables_new (void);

/* Returns: (transfer none): the stored column to fill, or NULL if the variable is another
 * process's. */
PltStoredColumn *plt_chain_columns_add_variable (PltChainColumns *columns, const char *name);

/* Adds a variable whose draws are in @stored already. Returns: @stored. */
PltStoredColumn *plt_chain_columns_append (PltChainColumns *columns, const char *name,
                                           PltStoredColumn *stored);

/* Returns: (transfer none): the stored column that the column called @name will fill, on every
 * process. */
PltStoredColumn *plt_chain_columns_reserve (PltChainColumns *columns, const char *name);

/* Whether a column that has no name may be a counter: its first values are whole, and rise evenly.
 */
#define PLT_COUNTER_SAMPLE 16
bool plt_starts_like_counter (const double *values, size_t n_values);

/* Returns: (transfer none): the stored column to fill. @name is as in PltCounter. */
PltStoredColumn *plt_chain_columns_add_counter (PltChainColumns *columns, const char *name);

/* Makes the last variable of a column that turned out not to count. */
void plt_chain_columns_keep_counter (PltChainColumns *columns, const PltCounter *counter);

bool plt_has_fractions (const double *values, size_t n_values);

/* Returns: the index of the first value that cannot be a weight, or else @n_values. */
size_t plt_count_sound_weights (const double *values, size_t n_values, bool are_logs);

/* Of the @n_rows of every column, puts the @n_kept whose indices are in @order first. */
bool plt_chain_columns_reorder (PltChainColumns *columns, size_t n_rows, const size_t *order,
                                size_t n_kept, GError **error);

/* Gives each variable what the PltVariable of its name in @descriptions states: a label that is not
 * empty, bounds, and whether it is periodic or derived. */
void plt_chain_columns_describe (PltChainColumns *columns, const GArray *descriptions);

/* Whether this process analyses the variable at @place among those of the chains. */
bool plt_chain_columns_own (const PltChainColumns *columns, size_t place);
