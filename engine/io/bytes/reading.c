#include "io/bytes/reading.h"

#include "device/threads.h"
#include "error.h"

#include <glib/gi18n.h>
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
  const size_t n_allowed = (size_t) plt_params_threads (reading->params);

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

/* Notices that start with a file's name, and differ after it in their digits at most. */
typedef struct
{
  const char *first;
  size_t n_notices;
  bool are_same;
} LikeNotices;

/* Returns: (transfer none): those that @notice is one of, or NULL if it is not about a file. */
static LikeNotices *
find_like (GHashTable *by_wording, GHashTable *file_names, const char *notice)
{
  const char *rest = strstr (notice, ": ");
  g_autofree char *file = rest != NULL ? g_strndup (notice, rest - notice) : NULL;

  if (file == NULL || !g_hash_table_contains (file_names, file))
    return NULL;

  g_autofree char *wording = g_strdup (rest);
  char *out = wording;
  for (const char *c = rest; *c != '\0'; c++)
    if (!g_ascii_isdigit (*c))
      *out++ = *c;
  *out = '\0';

  LikeNotices *like = g_hash_table_lookup (by_wording, wording);
  if (like == NULL)
    {
      like = g_memdup2 (&(LikeNotices){ notice, 0, true }, sizeof *like);
      g_hash_table_insert (by_wording, g_steal_pointer (&wording), like);
    }
  return like;
}

static char *
word_joined (const LikeNotices *like)
{
  const char *rest = strstr (like->first, ": ");
  const size_t n_more = like->n_notices - 1;

  if (!like->are_same)
    return g_strdup_printf (_ ("%s There are %zu more notices like this one."), like->first,
                            n_more);
  return g_strdup_printf (
      ngettext ("%.*s and %zu other file%s", "%.*s and %zu other files%s", n_more),
      (int) (rest - like->first), like->first, n_more, rest);
}

void
plt_reading_join_notices (const PltReading *reading)
{
  GPtrArray *notices = reading->notices;

  if (reading->paths[0] == NULL || reading->paths[1] == NULL || notices == NULL)
    return;

  g_autoptr (GHashTable) file_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) by_wording =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func (g_free);
  g_autofree LikeNotices **likes = g_new0 (LikeNotices *, notices->len);

  for (const char *const *path = reading->paths; *path != NULL; path++)
    g_hash_table_add (file_names, g_filename_display_basename (*path));
  for (size_t i = 0; i < notices->len; i++)
    {
      char *notice = g_steal_pointer (&notices->pdata[i]);

      g_ptr_array_add (before, notice);
      likes[i] = find_like (by_wording, file_names, notice);
      if (likes[i] == NULL)
        continue;
      likes[i]->n_notices++;
      likes[i]->are_same &= g_str_equal (strstr (notice, ": "), strstr (likes[i]->first, ": "));
    }
  g_ptr_array_set_size (notices, 0);
  for (size_t i = 0; i < before->len; i++)
    if (likes[i] == NULL || likes[i]->n_notices <= (likes[i]->are_same ? 1 : LISTED_NAMES))
      g_ptr_array_add (notices, g_strdup (before->pdata[i]));
    else if (likes[i]->first == before->pdata[i])
      g_ptr_array_add (notices, word_joined (likes[i]));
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
