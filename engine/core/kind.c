#include "core/kind.h"

#include "error.h"

#include <glib/gi18n.h>

#define DECLARE_KIND(name) extern const PltKind plt_##name##_kind __attribute__ ((weak));
#define LIST_KIND(name) &plt_##name##_kind,

PLT_FOR_EACH_KIND (DECLARE_KIND)

const PltKind *const *
plt_kinds (void)
{
  const PltKind *const declared[] = { PLT_FOR_EACH_KIND (LIST_KIND) };
  static const PltKind *kinds[G_N_ELEMENTS (declared) + 1];
  size_t n_kinds = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (declared); i++)
    if (declared[i] != NULL)
      kinds[n_kinds++] = declared[i];
  return kinds;
}

const PltKind *
plt_kind_find (const char *key)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if (g_str_equal ((*kind)->key, key))
      return *kind;
  return NULL;
}

void *
plt_kind_load (const PltKind *kind, const PltReading *reading, GError **error)
{
  const uint32_t n_paths = g_strv_length ((GStrv) reading->paths);

  if (n_paths == 1 || kind->takes_many_files)
    return kind->load (reading, error);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s takes one file, but got %u. Start a run for each."), _ (kind->label),
               n_paths);
  return NULL;
}

void
plt_reading_notice (const PltReading *reading, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (reading->notices, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}
