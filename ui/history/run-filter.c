#include "history/run-filter.h"

#include "prepare/expression.h"
#include "run/comparison.h"

#include <math.h>

struct PltRunFilter
{
  PltExpression *expression;
  GStrv known;
  GPtrArray *names; /* That it uses, with underscores, */
  GPtrArray *keys;  /* and with dashes. */
};

static void
add_name (GPtrArray *names, const char *key)
{
  g_autofree char *name = g_strdelimit (g_strdup (key), "-", '_');

  if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
    g_ptr_array_add (names, g_steal_pointer (&name));
}

static void
add_params (GPtrArray *names, const PltKind *kind)
{
  g_autoptr (PltParams) params = plt_params_new (kind);

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL
          || param->type == PLT_PARAM_SWITCH || param->min < param->max)
        add_name (names, param->key);
    }
}

GStrv
plt_run_filter_list_names (const PltKind *kind)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, true);

  for (const PltKind *const *each = plt_kinds (); *each != NULL; each++)
    for (const PltMetric *metric = (*each)->metrics; metric->key != NULL; metric++)
      if (kind == NULL || *each == kind)
        add_name (names, metric->key);
  add_name (names, "id");
  add_name (names, "seconds");
  add_name (names, "bytes");
  for (const PltKind *const *each = plt_kinds (); *each != NULL; each++)
    if (kind == NULL || *each == kind)
      add_params (names, *each);
  return (GStrv) g_ptr_array_free (names, false);
}

static ptrdiff_t
find_name (const char *name, void *data)
{
  PltRunFilter *filter = data;

  if (!g_strv_contains ((const char *const *) filter->known, name))
    return -1;
  g_ptr_array_add (filter->keys, g_strdelimit (g_strdup (name), "_", '-'));
  g_ptr_array_add (filter->names, g_strdup (name));
  return (ptrdiff_t) filter->names->len - 1;
}

/* A parameter may be written as its key is, where "tau-slow" would otherwise be a subtraction. */
static char *
join_keys (const char *line, GStrv known)
{
  char *joined = g_strdup (line);

  for (char *word = joined; *word != '\0';)
    {
      const size_t length = strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
      g_autofree char *name = g_strdelimit (g_strndup (word, length), "-", '_');

      if (g_strv_contains ((const char *const *) known, name))
        memcpy (word, name, length);
      word += MAX (length, 1);
    }
  return joined;
}

PltRunFilter *
plt_run_filter_new (const char *line, GError **error)
{
  g_auto (GStrv) known = plt_run_filter_list_names (NULL);
  g_autofree char *joined = join_keys (line, known);
  PltExpression *expression = plt_expression_parse (joined, false, error);

  if (expression == NULL)
    return NULL;

  PltRunFilter *filter = g_new (PltRunFilter, 1);
  *filter =
      (PltRunFilter){ expression, g_steal_pointer (&known), g_ptr_array_new_with_free_func (g_free),
                      g_ptr_array_new_with_free_func (g_free) };
  if (!plt_expression_bind (expression, find_name, filter, (const char *const *) filter->known,
                            error))
    g_clear_pointer (&filter, plt_run_filter_free);
  return filter;
}

void
plt_run_filter_free (PltRunFilter *filter)
{
  plt_expression_free (filter->expression);
  g_strfreev (filter->known);
  g_ptr_array_unref (filter->names);
  g_ptr_array_unref (filter->keys);
  g_free (filter);
}

/* What a run came to, such as its iterations, stands before what it was asked for. */
static double
look_up (const PltRecord *record, const char *name, const char *key)
{
  const double metric = plt_record_metric (record, name);
  const PltParam *param = isnan (metric) ? plt_params_find (record->params, key) : NULL;

  if (g_str_equal (name, "id"))
    return (double) record->id;
  if (g_str_equal (name, "seconds"))
    return record->total_seconds;
  if (g_str_equal (name, "bytes"))
    return (double) record->n_stored_bytes;
  if (param == NULL)
    return metric;
  return param->type == PLT_PARAM_SWITCH
             ? g_strcmp0 (plt_comparison_value (record, param), "true") == 0
             : plt_comparison_number (record, param);
}

bool
plt_run_filter_passes (PltRunFilter *filter, const PltRecord *record)
{
  g_autofree double *row = g_new (double, filter->names->len);

  for (guint i = 0; i < filter->names->len; i++)
    row[i] = look_up (record, filter->names->pdata[i], filter->keys->pdata[i]);

  const double verdict = plt_expression_evaluate (filter->expression, row);
  return !isnan (verdict) && verdict != 0;
}
