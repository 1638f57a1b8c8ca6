/* The columns of one file, sorted by what their names say they hold. */
#pragma once

#include "io/chains.h"

typedef struct
{
  PltChains *chains; /* Which they are to join. */
  const PltTeam *ranks;
  GArray *variables; /* Of PltVariable. */
  GPtrArray *draws;  /* As in PltChain. */
  PltStrip *sampler[PLT_N_SAMPLER_COLUMNS];
  PltStrip *weights; /* Finite and not negative; or NULL. */
  double max_tree_depth;

  /* The model's author chose the names, so "weight" or "step" is a variable like any other. */
  bool has_free_names;
} PltChainColumns;

void plt_chain_columns_init (PltChainColumns *columns, PltChains *chains, const PltTeam *ranks);
void plt_chain_columns_clear (PltChainColumns *columns);

/* Returns: an empty array of PltVariable, which frees their names. */
GArray *plt_variables_new (void);

/* Returns: (transfer none): the strip to fill, or NULL if the variable is another rank's. */
PltStrip *plt_chain_columns_add_variable (PltChainColumns *columns, const char *name);

/* Whether the column is a counter if its values are whole. */
bool plt_may_name_counter (const char *name);

/* Takes a variable, the weights or a sampler's column, and leaves out a counter, which the first
 * @n_values tell. Returns: (transfer none): the strip to fill, or NULL. */
PltStrip *plt_chain_columns_add (PltChainColumns *columns, const char *name, const double *values,
                                 size_t n_values);

/* Returns: the index of the first value that cannot be a weight, or else @n_values. */
size_t plt_count_sound_weights (const double *values, size_t n_values);

/* Puts the first @n_rows of every column in the @order of their indices. */
bool plt_chain_columns_reorder (PltChainColumns *columns, const size_t *order, size_t n_rows,
                                GError **error);

/* Gives the variable called @name, if there is one, a label. */
void plt_chain_columns_label (PltChainColumns *columns, const char *name, const char *label);

/* Whether the name is that of a column that tells chains apart. */
bool plt_names_chain (const char *name);
