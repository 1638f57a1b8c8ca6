/* The columns of one file, sorted by what their names say they hold. No values are copied. */
#pragma once

#include "io/chains.h"
#include "io/table.h"

typedef struct
{
  GArray *variables; /* Of PltVariable. */
  GPtrArray *draws;
  const double *sampler[PLT_N_SAMPLER_COLUMNS];
  const double *weights; /* Finite and not negative; or NULL. */
  double max_tree_depth;

  /* The model's author chose the names, so "weight" or "step" is a variable like any other. */
  bool has_free_names;
} PltChainColumns;

void plt_chain_columns_init (PltChainColumns *columns);
void plt_chain_columns_clear (PltChainColumns *columns);

/* Returns: an empty array of PltVariable, which frees their names. */
GArray *plt_variables_new (void);

void plt_chain_columns_add_variable (PltChainColumns *columns, const char *name,
                                     const double *values);

/* Takes a variable, the weights or a sampler's column, and leaves out a counter.
 * Returns: the index of the first value that cannot be what the name says, or else @n_values. */
size_t plt_chain_columns_add (PltChainColumns *columns, const char *name, const double *values,
                              size_t n_values);

/* Adds each column of numbers. */
bool plt_chain_columns_add_table (PltChainColumns *columns, const PltTable *table,
                                  const PltReading *reading, GError **error);

/* Gives the variable called @name, if there is one, a label. */
void plt_chain_columns_label (PltChainColumns *columns, const char *name, const char *label);

/* Whether the name is that of a column that tells chains apart. */
bool plt_names_chain (const char *name);
