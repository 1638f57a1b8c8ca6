/* Reads a user's files, whatever their format, into a matrix, chains or sequences. */
#pragma once

#include "io/chains/chains.h"
#include "io/matrix/array.h"
#include "io/sequences/sequences.h"

/* Whether plt_array_load() is the reader for @path, going by its first bytes or else its name:
 * Matrix Market, a 10x Genomics folder or .h5, .npy, .npz or AnnData. Tables are not arrays. */
bool plt_array_recognises (const char *path);

/* The parameter "layer" picks among the matrices of a file that has several. Entries may be
 * negative or not finite. Returns: (transfer full): an array of at least one row and one column,
 * or NULL. Any thread. */
PltArray *plt_array_load (const char *path, const PltReading *reading, PltArrayWish wish,
                          GError **error);

/* Returns: (transfer full): the chains of all the reading's files, or NULL. Any thread. */
PltChains *plt_chains_load (const PltReading *reading, GError **error);

/* Whether the file is one that only samplers write. It looks at the start alone. */
bool plt_chains_recognise (const char *path, const PltParams *params);

/* As PltKind's refresh(). Once it has @changed them, any pointer into @chains may be stale. */
bool plt_chains_refresh (PltChains *chains, const PltReading *reading, bool *changed,
                         GError **error);

/* Reads tables and .npy files, in which every sequence has at least @min_steps. Any thread. */
PltSequences *plt_sequences_load (const char *const *paths, size_t min_steps,
                                  const PltReading *reading, GError **error);
