#include "recipe/plot-cache.h"

#include "error.h"
#include "recipe/build.h"
#include "recipe/json-path.h"
#include "recipe/references.h"

#include <glib/gi18n.h>

#define MOST_PLOTS ((size_t) 4 * PLT_MAX_PANELS)

struct PltPlotCache
{
  PltHistory *history;
  GPtrArray *runs;
  GHashTable *plots; /* From describe_subject() to PltCachedPlot. */
};

static PltCachedPlot *
new_plot (void)
{
  PltCachedPlot *plot = g_new0 (PltCachedPlot, 1);

  plot->item_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return plot;
}

static void
free_plot (void *data)
{
  PltCachedPlot *plot = data;

  plt_figure_free (plot->figure);
  g_hash_table_unref (plot->item_names);
  g_free (plot);
}

PltPlotCache *
plt_plot_cache_new (PltHistory *history)
{
  PltPlotCache *cache = g_new (PltPlotCache, 1);

  *cache = (PltPlotCache){ history, g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free),
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_plot) };
  return cache;
}

void
plt_plot_cache_free (PltPlotCache *cache)
{
  g_hash_table_unref (cache->plots);
  g_ptr_array_unref (cache->runs);
  g_free (cache);
}

PltHistory *
plt_plot_cache_history (const PltPlotCache *cache)
{
  return cache->history;
}

void
plt_plot_cache_add_run (PltPlotCache *cache, PltRun *run)
{
  g_ptr_array_add (cache->runs, run);
}

void
plt_plot_cache_clear (PltPlotCache *cache)
{
  g_hash_table_remove_all (cache->plots);
  g_ptr_array_set_size (cache->runs, 0);
}

static char *
describe_subject (JsonNode *panel)
{
  static const char *const keys[] = { "run",  "figure", "items",  "picks",
                                      "step", "across", "result", "colour_by" };
  GString *subject = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      JsonNode *value = plt_json_given (panel, keys[i]);
      g_autofree char *text = value != NULL ? json_to_string (value, false) : NULL;

      g_string_append_printf (subject, "%s\n", text ?: "");
    }
  return g_string_free (subject, false);
}

void
plt_plot_cache_lend (PltPlotCache *cache, JsonNode *panel, const PltFigure *figure)
{
  PltCachedPlot *plot = new_plot ();

  plot->figure = plt_figure_ref ((PltFigure *) figure);
  plot->is_lent = true;
  g_hash_table_replace (cache->plots, describe_subject (panel), plot);
}

/* Returns: (transfer none) */
static PltRun *
find_run (PltPlotCache *cache, JsonNode *given, const char *path, GError **error)
{
  g_autofree char *reference = plt_recipe_read_reference (given);
  const bool is_uuid = g_uuid_string_is_valid (reference);
  int64_t id = is_uuid ? 0 : json_node_get_int (given);

  for (size_t i = 0; i < cache->runs->len; i++)
    {
      PltRun *run = cache->runs->pdata[i];

      if (is_uuid ? g_strcmp0 (run->record->uuid, reference) == 0 : run->record->id == id)
        return run;
    }
  if (is_uuid && cache->history != NULL)
    id = plt_history_find_run (cache->history, reference);

  g_autoptr (GError) failure = NULL;
  PltRun *run =
      id != 0 && cache->history != NULL ? plt_history_load (cache->history, id, &failure) : NULL;
  if (run != NULL)
    g_ptr_array_add (cache->runs, run);
  else if (failure == NULL)
    plt_refuse_path (
        error, path,
        _ ("The history has no run %s. Import the history that has it, or name another run."),
        reference);
  else if (g_error_matches (failure, PLT_ERROR, PLT_ERROR_USAGE))
    plt_refuse_path (error, path, "%s", failure->message);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return run;
}

static gboolean
can_be_rebuilt (void *subject, void *plot, void *unused)
{
  return !((const PltCachedPlot *) plot)->is_lent;
}

const PltCachedPlot *
plt_plot_cache_get (PltPlotCache *cache, JsonNode *panel, const char *path, GError **error)
{
  g_autofree char *subject = describe_subject (panel);
  PltCachedPlot *plot = g_hash_table_lookup (cache->plots, subject);

  if (plot != NULL)
    return plot;

  g_autoptr (GPtrArray) runs = plt_json_list_values (plt_json_given (panel, "run"));
  g_autofree char *runs_path = plt_path_member (path, "run");
  for (size_t i = 0; i < runs->len; i++)
    {
      g_autofree char *place =
          runs->len > 1 ? plt_path_element (runs_path, i) : g_strdup (runs_path);

      runs->pdata[i] = find_run (cache, runs->pdata[i], place, error);
      if (runs->pdata[i] == NULL)
        return NULL;
    }

  plot = new_plot ();
  plot->figure = plt_recipe_build_plot (panel, path, (const PltRun *const *) runs->pdata, runs->len,
                                        plot->item_names, error);
  if (plot->figure == NULL)
    {
      free_plot (plot);
      return NULL;
    }
  if (g_hash_table_size (cache->plots) >= MOST_PLOTS)
    g_hash_table_foreach_remove (cache->plots, can_be_rebuilt, NULL);
  g_hash_table_insert (cache->plots, g_steal_pointer (&subject), plot);
  return plot;
}
