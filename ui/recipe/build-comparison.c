#include "recipe/build-comparison.h"

#include "figures/comparison.h"
#include "figures/sweep.h"
#include "recipe/json-path.h"
#include "run/comparison.h"

#include <glib/gi18n.h>

#define COMPUTING_TIME "time" /* As a `result`. */
#define EACH_RUN "run"        /* As `colour_by`. */

bool
plt_recipe_check_comparing (JsonNode *panel, const char *path, const PltFigureSpec *spec,
                            GError **error)
{
  const bool is_sweep = spec != NULL && spec->build_jointly == plt_sweep_figure;
  const bool is_overlay = spec != NULL && spec->build_jointly == NULL;
  const struct
  {
    const char *key;
    bool is_taken;
    const char *fault;
  } keys[] = {
    { "across", is_sweep, _ ("Only “sweep” takes this.") },
    { "result", is_sweep, _ ("Only “sweep” takes this.") },
    { "colour_by", is_overlay, _ ("Only a plot that compares runs by their curves takes this.") },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if (!keys[i].is_taken && plt_json_given (panel, keys[i].key) != NULL)
      {
        g_autofree char *place = plt_path_member (path, keys[i].key);

        return plt_refuse_path (error, place, "%s", keys[i].fault);
      }
  return true;
}

/* Finds the panel's @key, which it has, among the @choices. */
static bool
choose (JsonNode *panel, const char *path, const char *key, GPtrArray *choices, guint *index,
        GError **error)
{
  if (g_ptr_array_find_with_equal_func (choices, json_node_get_string (plt_json_given (panel, key)),
                                        g_str_equal, index))
    return true;

  g_autofree char *place = plt_path_member (path, key), *list = plt_list_choices (choices);
  return choices->len > 0 ? plt_refuse_path (error, place, _ ("Choose from %s."), list)
                          : plt_refuse_path (error, place, _ ("The runs differ in no parameter."));
}

static GPtrArray *
list_keys (const GPtrArray *params)
{
  GPtrArray *keys = g_ptr_array_new ();

  for (size_t i = 0; i < params->len; i++)
    g_ptr_array_add (keys, (void *) ((const PltParam *) params->pdata[i])->key);
  return keys;
}

static PltFigure *
build_sweep (JsonNode *panel, const char *path, const GPtrArray *records, const GPtrArray *varied,
             GError **error)
{
  const PltMetric *metrics = ((const PltRecord *) records->pdata[0])->kind->metrics;
  const PltMetric *metric = plt_record_key_metric (records->pdata[0]);
  const PltParam *param = plt_find_main_param (records, varied);
  g_autoptr (GPtrArray) params = list_keys (varied);
  g_autoptr (GPtrArray) results = g_ptr_array_new ();
  guint index = 0;

  for (size_t i = 0; metrics[i].key != NULL; i++)
    g_ptr_array_add (results, (void *) metrics[i].key);
  g_ptr_array_add (results, COMPUTING_TIME);
  if (plt_json_given (panel, "across") != NULL)
    {
      if (!choose (panel, path, "across", params, &index, error))
        return NULL;
      param = varied->pdata[index];
    }
  if (plt_json_given (panel, "result") != NULL)
    {
      if (!choose (panel, path, "result", results, &index, error))
        return NULL;
      metric = metrics[index].key != NULL ? &metrics[index] : NULL;
    }
  return param != NULL ? plt_sweep_figure_of (records, param, metric) : NULL;
}

PltFigure *
plt_recipe_build_comparison (JsonNode *panel, const char *path, const PltFigureSpec *spec,
                             const PltRun *const *runs, size_t n_runs, size_t item, GError **error)
{
  g_autoptr (GPtrArray) records = plt_runs_borrow_records (runs, n_runs);
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  g_autoptr (GPtrArray) choices = list_keys (varied);
  guint index = 0;

  if (plt_json_given (panel, "across") != NULL || plt_json_given (panel, "result") != NULL)
    return build_sweep (panel, path, records, varied, error);
  if (plt_json_given (panel, "colour_by") == NULL)
    return plt_comparison_build (spec, runs, n_runs, item);
  g_ptr_array_add (choices, EACH_RUN);
  if (!choose (panel, path, "colour_by", choices, &index, error))
    return NULL;

  g_autoptr (GArray) looks = index < varied->len
                                 ? plt_looks_by_param (records, varied, varied->pdata[index])
                                 : plt_looks_by_run (records, n_runs);
  return plt_comparison_overlay (spec, runs, looks, item);
}
