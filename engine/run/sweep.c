#include "run/sweep.h"

#include "error.h"
#include "run/run.h"

#include <glib/gi18n.h>

static GPtrArray *
new_combinations (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) plt_params_free);
}

static bool
check_axis (const PltParams *base, const char *const *sides, GHashTable *swept, GError **error)
{
  if (sides[0] == NULL || sides[1] == NULL || *sides[1] == '\0')
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                         _ ("Give a key and its values, such as seed=1,2,3."));
  else if (plt_params_find (base, sides[0]) == NULL || g_str_equal (sides[0], "name")
           || g_str_equal (sides[0], "follow"))
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("%s has no parameter “%s” to sweep."),
                 _ (plt_params_kind (base)->label), sides[0]);
  else if (!g_hash_table_add (swept, g_strdup (sides[0])))
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Give all the values of %s in one list."),
                 sides[0]);
  else
    return true;
  return false;
}

/* Returns: (transfer full): each of @combinations with each value of @key. */
static GPtrArray *
multiply (const GPtrArray *combinations, const char *key, const char *list, GError **error)
{
  g_auto (GStrv) values = g_strsplit (list, ",", -1);
  g_autoptr (GPtrArray) product = new_combinations ();

  if ((size_t) combinations->len * g_strv_length (values) > PLT_MAX_SWEEP_RUNS)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("A sweep may have up to %d runs. Give fewer values."), PLT_MAX_SWEEP_RUNS);
      return NULL;
    }
  for (size_t i = 0; i < combinations->len; i++)
    for (char **value = values; *value != NULL; value++)
      {
        PltParams *params = plt_params_copy (g_ptr_array_index (combinations, i));
        g_autofree char *name = g_strdup_printf (
            "%s, %s %s", PLT_OPTIONS (PltCommonOptions, params).name, key, g_strstrip (*value));

        g_ptr_array_add (product, params);
        if (!plt_params_set (params, key, *value, error)
            || !plt_params_set (params, "name", name, error))
          return NULL;
      }
  return g_steal_pointer (&product);
}

GPtrArray *
plt_sweep_expand (const PltParams *base, const char *const *axes, const char *const *paths,
                  GError **error)
{
  g_autoptr (GHashTable) swept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (PltRecord) plain = plt_record_new (base, paths);
  g_autoptr (GPtrArray) combinations = new_combinations ();

  plt_params_set (plain->params, "name", plain->name, NULL);
  g_ptr_array_add (combinations, plt_params_copy (plain->params));
  for (const char *const *axis = axes; *axis != NULL; axis++)
    {
      g_auto (GStrv) sides = g_strsplit (*axis, "=", 2);
      g_autoptr (GPtrArray) fewer = g_steal_pointer (&combinations);

      if (!check_axis (base, (const char *const *) sides, swept, error)
          || (combinations = multiply (fewer, sides[0], sides[1], error)) == NULL)
        {
          g_prefix_error (error, "%s: ", *axis);
          return NULL;
        }
    }

  for (size_t i = 0; i < combinations->len; i++)
    if (!plt_params_check (g_ptr_array_index (combinations, i), NULL, error))
      {
        g_prefix_error (error, "%s: ",
                        PLT_OPTIONS (PltCommonOptions, g_ptr_array_index (combinations, i)).name);
        return NULL;
      }
  return g_steal_pointer (&combinations);
}
