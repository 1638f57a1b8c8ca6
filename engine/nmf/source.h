/* Reads a file's matrix and selects its columns, and remembers where each entry was in the file. */
#pragma once

#include "io/matrix/array.h"
#include "io/table/table.h"

typedef struct
{
  char *name; /* Of the file, for messages. */
  PltArray *array;
  size_t *file_columns; /* Where each column of the array is in the file, from 0; or NULL. */
  size_t *file_rows;    /* Likewise. */
  PltTeam *processes;   /* If each of them has read only some rows. */
  PltTable *table;      /* If the file is text, to name the line of an entry. */
} PltNmfSource;

/* What a file's rows are to be paired with. A table's leading columns are its labels, even if they
 * hold numbers, when the first has this heading or when together they give most of these labels. */
typedef struct
{
  const char *heading; /* Or NULL. */
  GStrv labels;        /* Or NULL. */
} PltNmfExpectedRows;

/* Returns: (transfer full): the file as it is, in the source's table or else its array; or NULL. */
PltNmfSource *plt_nmf_source_read (const char *path, const PltReading *reading, PltArrayWish wish,
                                   GError **error);

/* Makes the source's array the file's data, labelled. @expected is for a factor, and NULL for X.
 * A table's X may come out sparse, where that is quicker to fit. */
bool plt_nmf_source_select (PltNmfSource *source, const PltNmfExpectedRows *expected,
                            const PltReading *reading, GError **error);

void plt_nmf_source_free (PltNmfSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNmfSource, plt_nmf_source_free)

/* What no entry may be, such as "negative". */
typedef struct
{
  bool (*has_flaw) (double value);
  const char *message; /* Marked with N_(). Takes the number of such entries, as %s. */
} PltNmfFlaw;

/* Refuses the first listed entry that has the flaw, by its row and column. Collective over the
 * source's processes. */
bool plt_nmf_source_refuse (const PltNmfSource *source, PltNmfFlaw flaw, GError **error);
