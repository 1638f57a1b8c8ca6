#include "figures/presenter.h"

#include "figures/comparison.h"
#include "io/bytes/save.h"

/* A run may have 50,000 variables; a folder gets the figures of those of most concern. */
#define MAX_EXPORTED_ITEMS 50
#define MAX_ITEM_NAME_BYTES 60

#define DECLARE_PRESENTER(name) extern const PltPresenter plt_##name##_presenter;
#define LIST_PRESENTER(name) &plt_##name##_presenter,

PLT_FOR_EACH_KIND (DECLARE_PRESENTER)

const PltPresenter *
plt_presenter_for (const PltKind *kind)
{
  static const PltPresenter *const presenters[] = { PLT_FOR_EACH_KIND (LIST_PRESENTER) NULL };
  size_t index = 0;

  while (presenters[index] != NULL && plt_kinds ()[index] != kind)
    index++;
  return presenters[index];
}

static int
compare_concern (const void *a, const void *b, void *data)
{
  const double *concerns = data;
  const double first = concerns[*(const size_t *) a], second = concerns[*(const size_t *) b];

  return (first < second) - (first > second);
}

GArray *
plt_presenter_order_items (const PltRun *run)
{
  const PltItems *items = plt_presenter_for (run->record->kind)->items;
  const size_t n_items = items != NULL ? items->count (run) : 0;
  GArray *order = g_array_new (false, false, sizeof (size_t));
  g_autofree double *concerns = g_new (double, n_items);

  for (size_t i = 0; i < n_items; i++)
    {
      g_array_append_val (order, i);
      concerns[i] = items->concern != NULL ? items->concern (run, i) : 0;
    }
  g_array_sort_with_data (order, compare_concern, concerns); /* Stable. */
  return order;
}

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
plt_presenter_export_figures (const PltRun *run, const char *folder, PltExportFormat format,
                              GError **error)
{
  bool ok = true;

  for (const PltFigureSpec *spec = plt_presenter_for (run->record->kind)->figures;
       ok && spec->key != NULL; spec++)
    ok = export_figures (&run, 1, spec, folder, format, error);
  return ok;
}

bool
plt_presenter_export_comparison (const PltRun *const *runs, size_t n_runs, const char *folder,
                                 PltExportFormat format, GError **error)
{
  g_autoptr (GPtrArray) specs = plt_comparison_specs (runs[0]->record->kind);
  bool ok = plt_make_folder (folder, error);

  for (size_t i = 0; ok && i < specs->len; i++)
    ok = export_figures (runs, n_runs, specs->pdata[i], folder, format, error);
  return ok;
}
