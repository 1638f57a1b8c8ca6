/* Writes Parquet with Apache Arrow, for the benchmark. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* @values is column after column. The settings are those of pandas' to_parquet().
 * Returns: (transfer full): the file's bytes. */
GByteArray *plt_test_make_parquet (const double *values, size_t n_columns, size_t n_rows);

G_END_DECLS
