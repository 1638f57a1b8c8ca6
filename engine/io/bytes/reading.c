#include "io/bytes/reading.h"

#include "base/common-options.h"
#include "error.h"

#include <glib/gi18n.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((size_t) 2 << 20)
#define BYTES_PER_THREAD ((size_t) 1 << 20) /* Less does not repay starting one. */
#define EXCERPT_CHARACTERS 40
#define LISTED_NAMES 8

bool
plt_refuse_input (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (PLT_ERROR, PLT_ERROR_INPUT, format, arguments));
  va_end (arguments);
  return false;
}

void *
plt_input_realloc (void *memory, size_t n_items, size_t item_bytes, GError **error)
{
  const size_t page_bytes = sysconf (_SC_PAGESIZE);
  const size_t limit = sysconf (_SC_PHYS_PAGES) / 2 * page_bytes;
  char *block =
      n_items <= limit / item_bytes ? g_try_realloc_n (memory, n_items, item_bytes) : NULL;

  if (block == NULL)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_MEMORY,
                           _ ("too large for this machine’s memory. Use a part of the data, or a "
                              "larger machine."));
      return NULL;
    }

  /* Faulting a large block in by small pages takes longer than filling it. */
  if (n_items * item_bytes > 2 * HUGE_PAGE_BYTES)
    {
      const size_t lead = (uintptr_t) block % page_bytes;

      madvise (block - lead, n_items * item_bytes + lead, MADV_HUGEPAGE);
    }
  return block;
}

char *
plt_excerpt (const char *text)
{
  const char *end = text;

  for (int32_t i = 0; i < EXCERPT_CHARACTERS && *end != '\0' && *end != '\n'; i++)
    end = g_utf8_next_char (end);

  char *excerpt =
      g_strdup_printf ("%.*s%s", (int) (end - text), text, *end != '\0' && *end != '\n' ? "…" : "");
  for (char *c = excerpt; *c != '\0'; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  return excerpt;
}

char *
plt_list_names (const GPtrArray *names)
{
  GString *list = g_string_new (NULL);

  for (size_t i = 0; i < MIN (names->len, LISTED_NAMES); i++)
    {
      g_autofree char *name = plt_excerpt (names->pdata[i]);

      g_string_append_printf (list, i > 0 ? ", %s" : "%s", name);
    }
  if (names->len > LISTED_NAMES)
    g_string_append_printf (list, _ (" and %u more"), names->len - LISTED_NAMES);
  return g_string_free (list, false);
}

int32_t
plt_reading_threads (const PltReading *reading, size_t n_bytes)
{
  const PltCommonOptions options = PLT_OPTIONS (PltCommonOptions, reading->params);
  const size_t n_allowed = options.gave_threads ? options.n_threads : omp_get_num_procs ();

  return (int32_t) MAX (1, MIN (n_allowed, n_bytes / BYTES_PER_THREAD));
}

const char *
plt_reading_encoding (const PltReading *reading)
{
  return PLT_OPTIONS (PltTextOptions, reading->params).encoding;
}

void
plt_reading_notice (const PltReading *reading, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (reading->notices, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static _Thread_local void (*on_file_read) (const char *path);

void
plt_watch_files_read (void (*on_read) (const char *path))
{
  on_file_read = on_read;
}

void
plt_note_file_read (const char *path)
{
  if (on_file_read != NULL)
    on_file_read (path);
}
