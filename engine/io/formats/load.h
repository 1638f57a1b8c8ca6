/* Reads a user's files, whatever their format, into a matrix, chains or sequences. */
#pragma once

#include "io/chains/chains.h"
#include "io/formats/table.h"
#include "io/matrix/array.h"
#include "io/sequences/sequences.h"

/* Reads a file that plt_array_recognises(). The parameter "layer" picks among the matrices of a
 * file that has several. Entries may be negative or not finite. Returns: (transfer full): an array
 * of at least one row and one column, or NULL. Any thread. */
PltArray *plt_array_load (const char *path, const PltReading *reading, PltArrayWish wish,
                          GError **error);

/* Returns: (transfer full): the chains of all the reading's files, or NULL. Any thread. */
PltChains *plt_chains_load (const PltReading *reading, GError **error);

/* As PltKind's refresh(). Once it has @changed them, any pointer into @chains may be stale. */
bool plt_chains_refresh (PltChains *chains, const PltReading *reading, bool *changed,
                         GError **error);

/* Returns: (transfer full): the sequences of all @paths, each of at least @min_steps; or NULL. Any
 * thread. */
PltSequences *plt_sequences_load (const char *const *paths, size_t min_steps,
                                  const PltReading *reading, GError **error);

/* Changes sequences just before they are resampled, so that they can be interpolated. */
typedef struct
{
  void (*func) (PltSequences *sequences, void *data); /* Or NULL. */
  void *data;
} PltBeforeResampling;

/* As plt_sequences_load(). A column named in @channels is one, whatever it looks like. */
PltSequences *plt_sequences_load_channels (const char *const *paths, const char *const *channels,
                                           const PltColumnLoan *loan, size_t min_steps,
                                           PltBeforeResampling before, const PltReading *reading,
                                           GError **error);
