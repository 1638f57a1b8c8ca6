/* Writes just as much of a ROOT file as the reader looks at. */
#pragma once

#include <glib.h>

#define PLT_ROOT_MAX_BLOCK_BYTES 0xffffff

/* Makes a tree "posteriors" whose branches x0, x1, ... hold the columns of @values, which lie one
 * after another. Full baskets are packed with zlib, @block_bytes at a time, and the entries left
 * over are embedded in the tree. Returns: (transfer full): the file. */
GByteArray *plt_test_make_root (const double *values, size_t n_columns, size_t n_entries,
                                size_t basket_entries, size_t block_bytes);

/* The same, with a branch for each of @names. */
GByteArray *plt_test_make_named_root (const char *const *names, const double *values,
                                      size_t n_entries);
