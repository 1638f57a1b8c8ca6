/* What the readers of chains share. A reader sorts the columns of one file into a PltChainFile,
 * and then cuts its rows into chains, which are added to those of the files before. */
#pragma once

#include "io/chains/chains.h"
#include "io/chains/columns.h"
#include "io/chains/table-cache.h"
#include "io/format.h"

struct PltChainsSource
{
  GArray *variables, *chains; /* Behind the public arrays. */
  GHashTable *places;         /* A variable's name to its index. */
  PltTableCache *cache;       /* The tables of files that are followed. */
  GHashTable *log_weights;    /* The stored columns of weights that still hold logarithms. */
  char *stamp;                /* Of the files as they were before reading. */
};

/* Takes @cache. Returns: (transfer full): chains with no draws yet. */
PltChains *plt_chains_new (PltTableCache *cache, const PltReading *reading);

/* The header of another file, which was joined to the first. */
typedef struct
{
  size_t row; /* Its own, or the next if it is a comment. */
  bool is_comment;
} PltRepeatedHeader;

typedef struct PltRoleRevision PltRoleRevision; /* doubts.h */

/* One file on its way into the chains. */
struct PltChainFile
{
  PltChains *chains;
  const PltReading *reading;
  const char *path;
  const char *name;       /* For messages. */
  PltTable *table;        /* The piece at hand; NULL if the file is not text. */
  size_t n_rows;          /* Of the pieces that have been read. */
  const char *coda_index; /* The path of the index that was given with it, or NULL. */
  PltChainOptions options;
  PltChainColumns columns; /* Empty at first. */
  const PltFormat *format;

  /* A reader that fails with no error has set this: later rows changed the role of a column, and
   * the file must be read once more, with it set. */
  PltRoleRevision *revision;

  /* What its format finds out about the rows, for plt_chain_file_add_rows(). */
  GPtrArray *groups;        /* Of PltRowGroup, from the chain column; or NULL. */
  GArray *headers;          /* Of PltRepeatedHeader, rising. */
  size_t n_walkers;         /* That take turns in the rows; or 0. */
  bool has_stacked_walkers; /* They come one after another instead. */
  size_t first_row;         /* Those before it are no draws. */
  size_t n_warmup;          /* Rows at the start of each chain. */

  /* And about the draws. */
  bool is_ensemble, is_nested, lacks_burn_in;
};

/* Returns: (transfer full): the first word of the value in the first comment of the form
 * "key = value", or NULL. */
char *plt_find_setting (const PltTable *table, const char *key);

void plt_rename_column (PltColumn *column, const char *name, size_t length);

/* Returns: how many bytes to read at once, of a file of @n_bytes or SIZE_MAX. */
size_t plt_piece_bytes (const PltReading *reading, size_t n_bytes);

/* Refuses, before they are read, columns that could not be kept or analysed. */
bool plt_chains_require_room (const PltChains *chains, const PltReading *reading, size_t n_columns,
                              size_t n_rows, GError **error);

/* Takes a piece of the file's table, whose first row is number file->n_rows of the whole. */
typedef bool (*PltPieceFunc) (PltChainFile *file, void *data, GError **error);

/* Goes through the table from its first piece to its last. */
bool plt_chain_file_visit (PltChainFile *file, PltPieceFunc visit, void *data, GError **error);

/* Reads each column of numbers into the file's columns. @also, if not NULL, sees each piece first.
 */
bool plt_chain_file_read_table (PltChainFile *file, PltPieceFunc also, void *data, GError **error);

/* Makes a chain of @n_rows of the file's columns from @first on. Its variables are matched by name
 * with those of the chains before. A chain of no draws is left out with a notice. */
bool plt_chain_file_add (PltChainFile *file, const char *origin, size_t first, size_t n_rows,
                         GError **error);

/* Makes chains of the file's rows before @end, as many as its columns and headers show. */
bool plt_chain_file_add_rows (PltChainFile *file, size_t end, GError **error);

/* Makes chains of the @n_rows of an array that has no axis of chains: one, or one a walker. */
bool plt_chain_file_add_flat (PltChainFile *file, size_t n_rows, GError **error);

/* Makes chains of all the table's rows, less a last one that may be cut short. */
bool plt_chain_file_add_table (PltChainFile *file, GError **error);

/* Returns: the number of the table's rows, less a last one that may be cut, with a notice. */
size_t plt_chain_file_count_rows (const PltChainFile *file);

/* For a file that has the depths of its trees, but does not state their limit. @marks is above 0
 * for the draws that reached it. */
bool plt_chain_file_read_depth_limit (PltChainFile *file, const PltStoredColumn *marks,
                                      size_t n_rows, GError **error);
bool plt_chain_file_guess_depth_limit (PltChainFile *file, size_t n_rows, GError **error);

/* Drops the draws of weight 0, and repeats the rest if every weight is whole and the samples
 * are not nested. */
bool plt_chains_settle_weights (PltChains *chains, const PltReading *reading, GError **error);

/* Puts the file's name before an error that lacks it. Returns: false. */
bool plt_chain_file_blame (const PltChainFile *file, GError **error);
