/* What the suites of the readers share. */
#pragma once

#include "io/chains/chains.h"
#include "io/table/table.h"
#include "support/test.h"

/* @settings is key, value, ..., NULL; or NULL. @kind may be NULL too, for the readers' parameters
 * alone. */
PltReading plt_test_reading (const PltKind *kind, const char *const *paths,
                             const char *const *settings);
void plt_test_reading_clear (PltReading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltReading, plt_test_reading_clear)

/* Fails unless some notice has @part in it; with NULL, unless there is no notice. */
void plt_assert_notice (const PltReading *reading, const char *part);

/* Fails unless it is an input error with @part in it. */
void plt_assert_refused (const GError *error, const char *part);

/* Returns: (transfer full): "name|name/cell|cell/...", leaving out the label columns. */
char *plt_test_render_table (const PltTable *table);

/* Returns: (transfer full): "x|y/1 2|3 4/5 6|7 8": the variables, then each chain. */
char *plt_test_render_chains (const PltChains *chains);

/* Each returns the path of the scratch file. */
const char *plt_test_write_bytes (const char *name, const void *bytes, size_t n_bytes);
const char *plt_test_append (const char *name, const char *text);
const char *plt_test_write_packed (const char *name, const char *filter, const char *text);

/* Returns: (transfer full): the contents. */
GByteArray *plt_test_read_bytes (const char *path);

/* Returns: why the tests of Parquet and Feather must be skipped, or NULL. */
const char *plt_test_lack_of_arrow (void);

/* Until setlocale (LC_NUMERIC, "C"). */
void plt_test_enter_comma_locale (void);

/* One value of a stored column of the chain. */
double plt_test_draw (const PltChain *chain, const PltStoredColumn *stored, size_t draw);

typedef struct
{
  double mean, sd, kish_size;
} PltTestMoments;

/* Of the variable called @name, over all the draws with their weights. */
PltTestMoments plt_test_moments (const PltChains *chains, const char *name);
