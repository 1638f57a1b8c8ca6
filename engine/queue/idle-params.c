#include "queue/idle-params.h"

#include "io/formats/table.h"
#include "io/roles/settings.h"

#define ANY_DATA (PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES)

static bool
takes_option (const PltFormat *format, const char *key)
{
  for (size_t i = 0; i < PLT_FORMAT_MAX_OPTIONS; i++)
    if (g_strcmp0 (format->options[i], key) == 0)
      return true;
  return false;
}

static bool
is_option_of_container (const char *key)
{
  for (const PltFormat *const *format = plt_formats (); *format != NULL; format++)
    if (!(*format)->is_table && takes_option (*format, key))
      return true;
  return false;
}

static bool
needs_roles (const PltParams *params, const char *key)
{
  return takes_option (&plt_table_format, key)
         || g_strcmp0 (key, plt_column_role_param (params, PLT_COLUMN_LABEL)) == 0
         || g_strcmp0 (key, plt_column_role_param (params, PLT_COLUMN_GROUP)) == 0
         || g_strcmp0 (key, plt_column_role_param (params, PLT_COLUMN_ORDER)) == 0;
}

/* Files that were refused have not shown all that they use. */
static bool
is_idle (const char *key, const PltFormat *format, const PltParams *params,
         const PltPreview *preview)
{
  const bool was_read = preview->refusal == NULL;
  const bool is_no_table = was_read && !preview->has_roles;

  if (plt_parts_find (preview->parts, key) != NULL)
    return false;
  if (g_str_equal (key, "sheet"))
    return true;

  /* An archive passes for a table, whatever it holds. */
  if (is_option_of_container (key))
    return !takes_option (format, key) && !(format->is_table && is_no_table);
  if (g_str_equal (key, "encoding") || g_str_equal (key, "delimiter"))
    return format != &plt_table_format && (was_read || format->is_table);
  if (g_str_equal (key, "header") || g_str_equal (key, "decimal"))
    return was_read && !format->is_table;
  return is_no_table && needs_roles (params, key);
}

GPtrArray *
plt_list_idle_params (const PltReading *reading, const PltPreview *preview)
{
  GPtrArray *idle = g_ptr_array_new ();
  const PltFormat *format = plt_format_find (reading->paths[0], ANY_DATA, reading, NULL);

  /* Such a kind's first file is not its data. */
  if (plt_params_kind (reading->params)->source_kind != NULL)
    return idle;
  for (size_t i = 0; i < plt_params_count (reading->params); i++)
    {
      const PltParam *param = plt_params_nth (reading->params, i);

      if (is_idle (param->key, format, reading->params, preview))
        g_ptr_array_add (idle, (void *) param);
    }
  return idle;
}
