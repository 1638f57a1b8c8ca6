#include "figures/figure-files.h"

#include "figures/comparison.h"
#include "io/bytes/save.h"

/* A run may have 50,000 variables; a folder gets the figures of those of most concern. */
#define MAX_EXPORTED_ITEMS 50
#define MAX_ITEM_NAME_BYTES 60

/* "trace-3-theta_1": the number keeps apart names that differ only in punctuation. */
static char *
item_stem (const PltRun *run, const PltFigureSpec *spec, size_t item)
{
  const PltItems *items = plt_presenter_for (run->record->kind)->items;

  if (!spec->per_item || items->count (run) == 1)
    return g_strdup (spec->key);

  g_autofree char *ascii = g_str_to_ascii (items->name (run, item), "C");
  g_strcanon (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
  return g_strdup_printf ("%s-%zu-%.*s", spec->key, item + 1, MAX_ITEM_NAME_BYTES, ascii);
}

/* Of one run, or of several compared. */
static bool
export_figures (const PltRun *const *runs, size_t n_runs, const PltFigureSpec *spec,
                const char *folder, PltExportFormat format, GError **error)
{
  g_autoptr (GArray) order = spec->per_item ? plt_presenter_order_items (runs[0]) : NULL;
  const size_t n_figures = order != NULL ? MIN (order->len, MAX_EXPORTED_ITEMS) : 1;

  for (size_t i = 0; i < n_figures; i++)
    {
      const size_t item = order != NULL ? g_array_index (order, size_t, i) : 0;
      g_autoptr (PltFigure) figure = n_runs > 1 ? plt_comparison_build (spec, runs, n_runs, item)
                                                : spec->build (runs[0], item);
      g_autofree char *stem = item_stem (runs[0], spec, item);
      g_autofree char *path =
          g_strdup_printf ("%s/%s.%s", folder, stem, plt_export_extension (format));

      if (figure != NULL && !plt_figure_export (figure, format, PLT_TWO_COLUMNS_MM, path, error))
        return false;
    }
  return true;
}

bool
plt_export_run_figures (const PltRun *run, const char *folder, PltExportFormat format,
                        GError **error)
{
  bool ok = true;

  for (const PltFigureSpec *spec = plt_presenter_for (run->record->kind)->figures;
       ok && spec->key != NULL; spec++)
    ok = export_figures (&run, 1, spec, folder, format, error);
  return ok;
}

bool
plt_export_comparison_figures (const PltRun *const *runs, size_t n_runs, const char *folder,
                               PltExportFormat format, GError **error)
{
  g_autoptr (GPtrArray) specs = plt_comparison_specs (runs[0]->record->kind);
  bool ok = plt_make_folder (folder, error);

  for (size_t i = 0; ok && i < specs->len; i++)
    ok = export_figures (runs, n_runs, specs->pdata[i], folder, format, error);
  return ok;
}
