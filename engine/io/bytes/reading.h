/* What every reader shares: the request that it serves (paths, parameters, notices), how it
 * refuses bad input, and how it allocates a size that a file states. */
#pragma once

#include "base/params.h"

#include <gio/gio.h>

typedef struct PltColumnReport PltColumnReport;
typedef struct PltRun PltRun;
typedef struct PltTeam PltTeam;

/* What a kind needs to read its files, for a run or for a preview. Any thread. */
typedef struct
{
  const char *const *paths;
  const PltParams *params;
  GCancellable *cancellable;
  GPtrArray *notices;   /* Out: a sentence, owned, for each thing dropped or transformed. */
  const PltRun *source; /* The run that the first path names, or NULL. Lasts while it loads. */

  /* The MPI processes, which all read at once and may each keep only a share; or NULL. The threads
   * of one process share what it has read. */
  PltTeam *processes;

  PltColumnReport *columns; /* Out, or NULL: the roles of the first table's columns. */
} PltReading;

typedef struct
{
  const char *encoding; /* As iconv names it. */
} PltTextOptions;

/* Returns: (transfer none): the encoding that the user gave for text files, or "UTF-8". */
const char *plt_reading_encoding (const PltReading *reading);

void plt_reading_notice (const PltReading *reading, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Makes one of the notices that say the same of several files. */
void plt_reading_join_notices (const PltReading *reading);

/* Until it is called with NULL, @on_read hears of each file that this thread reads. */
void plt_watch_files_read (void (*on_read) (const char *path));

/* plt_file_open() calls this. Only a reader that hands a path to a library has to. */
void plt_note_file_read (const char *path);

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
