#include "io/matrix/tenx-features.h"

#include "base/format.h"
#include "io/bytes/parts.h"
#include "io/matrix/keep-columns.h"

#include <glib/gi18n.h>

#define GENES "Gene Expression"

bool
plt_tenx_has_several_types (const char *const *types)
{
  for (size_t i = 0; types != NULL && types[i] != NULL; i++)
    if (!g_str_equal (types[i], types[0]))
      return true;
  return false;
}

/* Returns: (transfer container): each of the types whose rows are not @is_kept, once. */
static GPtrArray *
find_others (const char *const *types, const bool *is_kept)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *others = g_ptr_array_new ();

  for (size_t i = 0; types[i] != NULL; i++)
    if ((is_kept == NULL || !is_kept[i]) && g_hash_table_add (seen, (void *) types[i]))
      g_ptr_array_add (others, (void *) types[i]);
  return others;
}

static char *
list_others (const char *const *types, const bool *is_kept)
{
  g_autoptr (GPtrArray) others = find_others (types, is_kept);

  return plt_list_names (others);
}

static void
note_types (const char *const *types)
{
  g_autoptr (GPtrArray) all = find_others (types, NULL);

  plt_note_listable_parts ("feature-types", (const char *const *) all->pdata, all->len);
}

static bool
mark_types (const char *list, const char *const *types, bool *is_kept, GError **error)
{
  g_auto (GStrv) items = g_strsplit (list, ",", -1);

  for (GStrv item = items; *item != NULL; item++)
    {
      bool is_found = false;

      g_strstrip (*item);
      for (size_t i = 0; types[i] != NULL; i++)
        if (g_ascii_strcasecmp (types[i], *item) == 0)
          is_kept[i] = is_found = true;
      if (!is_found)
        {
          g_autofree char *all = list_others (types, NULL);

          return plt_refuse_input (
              error,
              _ ("it has no features of the type “%s”. Give ⟦--feature-types⟧ all, or some "
                 "of these: %s."),
              *item, all);
        }
    }
  return true;
}

static void
keep_rows (PltArray *array, const bool *is_kept, const char **identifiers)
{
  const size_t value_bytes = array->is_single ? sizeof (float) : sizeof (double);
  char *values = (char *) array->values;
  size_t n_rows = 0, n_values = 0;

  for (size_t row = 0; row < array->n_rows; row++)
    {
      const size_t *starts = array->row_starts;
      const size_t first = starts != NULL ? starts[row] : row * array->n_columns;
      const size_t length = starts != NULL ? starts[row + 1] - first : array->n_columns;
      g_autofree char *label = g_steal_pointer (&array->row_labels[row]);

      if (!is_kept[row])
        continue;
      memmove (values + n_values * value_bytes, values + first * value_bytes, length * value_bytes);
      if (starts != NULL)
        {
          memmove (array->columns + n_values, array->columns + first, length * sizeof (uint32_t));
          array->row_starts[n_rows] = n_values;
        }
      identifiers[n_rows] = identifiers[row];
      array->row_labels[n_rows++] = g_steal_pointer (&label);
      n_values += length;
    }
  if (array->row_starts != NULL)
    array->row_starts[n_rows] = n_values;
  array->n_rows = n_rows;
}

/* Returns: (transfer full): whether each of the @n features is wanted; or NULL. */
static bool *
choose_features (const PltArrayLoad *load, const char *const *types, size_t n, GError **error)
{
  const char *wanted = PLT_OPTIONS (PltArrayOptions, load->reading->params).feature_types;
  g_autofree bool *is_kept = g_new0 (bool, n + 1);
  size_t n_kept = 0;

  if (wanted != NULL && *wanted == '\0')
    wanted = NULL;
  if (types != NULL)
    note_types (types);

  const bool keeps_all =
      types == NULL
      || (wanted != NULL ? g_str_equal (wanted, "all") : !g_strv_contains (types, GENES));
  if (!keeps_all && !mark_types (wanted ?: GENES, types, is_kept, error))
    return NULL;
  for (size_t i = 0; i < n; i++)
    {
      is_kept[i] |= keeps_all || (wanted == NULL && *types[i] == '\0');
      n_kept += is_kept[i];
    }
  if (wanted == NULL && n_kept < n)
    {
      g_autofree char *others = list_others (types, is_kept);

      plt_reading_notice (load->reading,
                          _ ("%s: only the %s features of gene expression were read, not the %zu "
                             "others (%s). ⟦--feature-types all⟧ keeps those too."),
                          load->name, plt_format_count (n_kept).text, n - n_kept, others);
    }
  return g_steal_pointer (&is_kept);
}

bool
plt_tenx_keep_columns (const PltArrayLoad *load, PltArray *array, const char *const *types,
                       GError **error)
{
  g_autofree bool *is_kept = choose_features (load, types, array->n_columns, error);
  g_autofree size_t *kept = g_new (size_t, array->n_columns);
  size_t n_kept = 0;

  if (is_kept == NULL)
    return false;
  for (size_t column = 0; column < array->n_columns; column++)
    if (is_kept[column])
      kept[n_kept++] = column;
  plt_array_keep_columns (array, kept, n_kept);
  return true;
}

static void
tell_symbols_apart (PltArray *array, const char *const *identifiers)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) repeated = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GStrv symbols = array->row_labels;

  for (size_t i = 0; i < plt_array_n_all_rows (array); i++)
    if (!g_hash_table_add (seen, symbols[i]))
      g_hash_table_add (repeated, g_strdup (symbols[i]));
  for (size_t i = 0; i < plt_array_n_all_rows (array); i++)
    if (g_hash_table_contains (repeated, symbols[i]) && g_strcmp0 (symbols[i], identifiers[i]) != 0)
      {
        g_autofree char *symbol = symbols[i];

        symbols[i] = g_strdup_printf ("%s (%s)", symbol, identifiers[i]);
      }
}

bool
plt_tenx_settle_features (const PltArrayLoad *load, PltArray *array, PltTenxFeatures features,
                          GError **error)
{
  g_autofree const char **identifiers =
      g_memdup2 (features.identifiers, plt_array_n_all_rows (array) * sizeof (char *));
  const size_t n_rows = plt_array_n_all_rows (array);
  g_autofree bool *is_kept = choose_features (load, features.types, n_rows, error);

  if (is_kept == NULL)
    return false;
  if (memchr (is_kept, false, n_rows) != NULL)
    keep_rows (array, is_kept, identifiers);
  tell_symbols_apart (array, identifiers);
  array->row_heading = g_strdup ("feature");
  return true;
}
