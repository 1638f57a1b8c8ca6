/* Between the formats and the chains that they fill. */
#pragma once

#include "io/chains.h"
#include "io/table.h"

struct PltChainsSource
{
  GArray *variables, *chains; /* Behind the public arrays. */
  GHashTable *places;         /* A variable's name to its index. */
  GPtrArray *tables, *blocks; /* What the columns point into. */
  char *stamp;                /* Of the files as they were before reading. */
};

/* One chain as its format found it. */
typedef struct
{
  const char *origin;
  size_t n_draws, n_variables;
  const PltVariable *variables;
  const double *const *draws;
  const double *sampler[PLT_N_SAMPLER_COLUMNS];
  const double *weights; /* Finite and not negative; or NULL. */
  double max_tree_depth;
} PltFoundChain;

/* Matches the variables with those of the chains before, by name. A chain of no draws is left out
 * with a notice. The columns are not copied. */
bool plt_chains_add (PltChains *chains, const PltFoundChain *found, const PltReading *reading,
                     GError **error);

/* Returns: (transfer none): room for @n_columns of @n_draws each, kept as long as @chains; or NULL.
 */
double *plt_chains_take_columns (PltChains *chains, size_t n_columns, size_t n_draws,
                                 GError **error);

/* Drops the draws of weight 0, and repeats the rest if every weight is whole. */
bool plt_chains_settle_weights (PltChains *chains, const PltReading *reading, GError **error);

void plt_variable_clear (PltVariable *variable);

/* The columns of a table, sorted by what they hold. */
typedef struct
{
  const PltTable *table;
  GArray *variables; /* PltVariable */
  GPtrArray *draws;
  const double *sampler[PLT_N_SAMPLER_COLUMNS], *weights;
  double max_tree_depth;
} PltChainColumns;

/* Sorts the columns but those that @is_index, which may be NULL, picks out by name. */
bool plt_chain_columns_init (PltChainColumns *columns, const PltTable *table,
                             bool (*is_index) (const char *name), const PltReading *reading,
                             GError **error);
void plt_chain_columns_clear (PltChainColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltChainColumns, plt_chain_columns_clear)

/* Adds @n_rows from @first on as one chain: rows of the table, or if there is an @order, the rows
 * that it lists there. */
bool plt_chains_add_rows (PltChains *chains, const PltChainColumns *columns, const char *origin,
                          const size_t *order, size_t first, size_t n_rows,
                          const PltReading *reading, GError **error);

/* Returns: the number of rows, less a last one that may have been cut short, with a notice. */
size_t plt_count_whole_rows (const PltTable *table, const PltReading *reading);

bool plt_is_cmdstan (const PltTable *table);
bool plt_read_cmdstan (PltChains *chains, const PltTable *table, const PltReading *reading,
                       GError **error);
bool plt_read_plain_chains (PltChains *chains, const PltTable *table, const PltReading *reading,
                            GError **error);
