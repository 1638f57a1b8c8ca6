#include "run/comparison.h"

#include "error.h"

#include <glib/gi18n.h>

bool
plt_comparison_check (const GPtrArray *records, GError **error)
{
  const PltRecord *first = g_ptr_array_index (records, 0);

  for (size_t i = 1; i < records->len; i++)
    {
      const PltRecord *other = g_ptr_array_index (records, i);

      if (other->kind == first->kind)
        continue;
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("Run %jd is %s and run %jd is %s. Compare runs of one kind."),
                   (intmax_t) first->id, _ (first->kind->label), (intmax_t) other->id,
                   _ (other->kind->label));
      return false;
    }
  return true;
}

const char *
plt_comparison_value (const PltRecord *record, const PltParam *param)
{
  return plt_params_applies (record->params, param) ? plt_params_text (record->params, param->key)
                                                    : NULL;
}

/* A run without a value, such as one that has yet to choose, is no evidence of a difference, unless
 * another was given one. */
static bool
differ_in (const GPtrArray *records, const PltParam *param)
{
  const PltRecord *model = NULL;
  bool some_lack_it = false, some_were_given = false;

  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (records, i);

      if (plt_comparison_value (record, param) == NULL)
        some_lack_it = true;
      else if (model != NULL && !plt_params_agree (model->params, record->params, param))
        return true;
      else
        {
          model = record;
          some_were_given |= plt_params_is_given (record->params, param->key);
        }
    }
  return some_lack_it && some_were_given;
}

GPtrArray *
plt_comparison_differences (const GPtrArray *records)
{
  const PltParams *params = ((const PltRecord *) g_ptr_array_index (records, 0))->params;
  GPtrArray *differences = g_ptr_array_new ();

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (!g_str_equal (param->key, "name") && differ_in (records, param))
        g_ptr_array_add (differences, (void *) param);
    }
  return differences;
}

/* A start or a mask is a setting, and is compared as one. */
static bool
is_setting (const PltRecord *record, const PltInput *input)
{
  for (size_t i = 0; input->is_implied && i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);

      if (param->type == PLT_PARAM_FILE
          && g_strcmp0 (plt_params_text (record->params, param->key), input->path) == 0)
        return true;
    }
  return false;
}

/* Returns: (transfer container): a PltInput for each file of the data. */
static GPtrArray *
list_data (const PltRecord *record, bool with_implied)
{
  GPtrArray *data = g_ptr_array_new ();

  for (size_t i = 0; i < record->inputs->len; i++)
    {
      PltInput *input = &g_array_index (record->inputs, PltInput, i);

      if ((with_implied || !input->is_implied) && !is_setting (record, input))
        g_ptr_array_add (data, input);
    }
  return data;
}

static bool
have_same_data (const PltRecord *a, const PltRecord *b)
{
  g_autoptr (GPtrArray) of_a = list_data (a, b->has_all_inputs);
  g_autoptr (GPtrArray) of_b = list_data (b, a->has_all_inputs);

  if (of_a->len != of_b->len)
    return false;
  for (size_t i = 0; i < of_a->len; i++)
    {
      const PltInput *first = g_ptr_array_index (of_a, i), *second = g_ptr_array_index (of_b, i);

      if (first->sha256 != NULL && second->sha256 != NULL
              ? !g_str_equal (first->sha256, second->sha256)
              : !g_str_equal (first->path, second->path))
        return false;
    }
  return true;
}

GPtrArray *
plt_comparison_caveats (const GPtrArray *records)
{
  g_autoptr (GPtrArray) differences = plt_comparison_differences (records);
  GPtrArray *caveats = g_ptr_array_new ();
  bool data_differ = false, objectives_differ = false;

  for (size_t i = 1; i < records->len; i++)
    data_differ |= !have_same_data (g_ptr_array_index (records, 0), g_ptr_array_index (records, i));
  for (size_t i = 0; i < differences->len; i++)
    objectives_differ |= ((const PltParam *) g_ptr_array_index (differences, i))->alters_objective;

  if (data_differ)
    g_ptr_array_add (caveats, _ ("These runs were made from different data."));
  if (objectives_differ)
    g_ptr_array_add (
        caveats,
        _ ("These runs may minimise different objectives, whose values cannot be compared."));
  return caveats;
}
