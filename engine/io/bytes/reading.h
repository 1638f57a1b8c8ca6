/* What every stage of reading needs: a way to refuse, and memory that may be refused. */
#pragma once

#include "run/kind.h"

/* Sets PLT_ERROR_INPUT. Returns: false. */
bool plt_refuse_input (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* As g_try_realloc_n(), for a size that comes from a file. One block may take up to half of the
 * machine's memory. */
void *plt_input_realloc (void *memory, size_t n_items, size_t item_bytes, GError **error);

/* Returns: (transfer full): the start of @text on one line, short enough for a message. */
char *plt_excerpt (const char *text);

/* Returns: (transfer full): the first few of @names, with commas between, for a message. */
char *plt_list_names (const GPtrArray *names);

/* How many threads to give to @n_bytes of input. */
int32_t plt_reading_threads (const PltReading *reading, size_t n_bytes);
