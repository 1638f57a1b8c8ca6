#include "figures/comparison.h"

#include "figures/sweep.h"
#include "run/comparison.h"

#include <glib/gi18n.h>

GPtrArray *
plt_comparison_specs (const PltKind *kind)
{
  static const PltFigureSpec sweep = { .key = "sweep",
                                       .label = N_ ("Results by parameter"),
                                       .build_jointly = plt_sweep_figure };
  const PltPresenter *presenter = plt_presenter_for (kind);
  GPtrArray *specs = g_ptr_array_new ();

  g_ptr_array_add (specs, (void *) &sweep);
  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    if (spec->compared)
      g_ptr_array_add (specs, (void *) spec);
  for (const PltFigureSpec *spec = presenter->comparisons; spec != NULL && spec->key != NULL;
       spec++)
    g_ptr_array_add (specs, (void *) spec);
  return specs;
}

/* Items that are alternatives, of which a run prefers one, stand in for each other, as the fits of
 * two ranks do. */
PltFigure *
plt_comparison_build_part (const PltFigureSpec *spec, const PltRun *run, const char *item_id)
{
  const PltList *items = plt_presenter_for (run->record->kind)->lists[0];

  if (spec->against_time && !(run->record->compute_seconds > 0))
    return NULL;
  if (!spec->per_item)
    return spec->build (run, 0);

  const ptrdiff_t own = item_id != NULL ? plt_list_find (items, PLT_NO_PICKS (run), item_id) : -1;
  if (own >= 0)
    return spec->build (run, (size_t) own);
  return items->preferred != NULL && items->count (PLT_NO_PICKS (run)) > 0
             ? spec->build (run, items->preferred (PLT_NO_PICKS (run)))
             : NULL;
}

static int
compare_parts (const void *a, const void *b)
{
  const ptrdiff_t first = ((const PltComparedPart *) a)->look->order,
                  second = ((const PltComparedPart *) b)->look->order;

  return (first > second) - (first < second);
}

PltFigure *
plt_comparison_join_parts (const PltFigureSpec *spec, GArray *parts)
{
  g_autoptr (PltFigure) overlay = plt_figure_new (_ (spec->label), 1);
  bool is_blank = true;

  g_array_sort (parts, compare_parts);
  for (size_t i = 0; i < parts->len; i++)
    {
      const PltComparedPart *part = &g_array_index (parts, PltComparedPart, i);

      if (part->figure == NULL)
        continue;
      is_blank = false;
      plt_figure_overlay (overlay, part->figure,
                          &(PltOverlay){ part->look->name, part->look->subject, part->look->colour,
                                         spec->against_time ? _ ("Time (s)") : NULL,
                                         part->seconds });
    }
  if (spec->against_time)
    plt_figure_set_note (overlay,
                         _ ("Each run’s whole computing time is spread evenly over its curve."));
  return is_blank ? NULL : g_steal_pointer (&overlay);
}

static GArray *
choose_looks (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (GPtrArray) records = plt_runs_borrow_records (runs, n_runs);
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  const PltParam *param = plt_choose_colour_param (records, varied);

  return param != NULL ? plt_looks_by_param (records, varied, param)
                       : plt_looks_by_run (records, n_runs);
}

PltFigure *
plt_comparison_overlay (const PltFigureSpec *spec, const PltRun *const *runs, const GArray *looks,
                        size_t item)
{
  const PltList *items = plt_presenter_for (runs[0]->record->kind)->lists[0];
  const char *item_id = spec->per_item && item < items->count (PLT_NO_PICKS (runs[0]))
                            ? plt_list_id (items, PLT_NO_PICKS (runs[0]), item)
                            : NULL;
  g_autoptr (GPtrArray) figures = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_figure_free);
  g_autoptr (GArray) parts = g_array_new (false, false, sizeof (PltComparedPart));

  for (size_t i = 0; i < looks->len; i++)
    {
      g_ptr_array_add (figures, plt_comparison_build_part (spec, runs[i], item_id));

      const PltComparedPart part = { figures->pdata[i], &g_array_index (looks, PltRunLook, i),
                                     runs[i]->record->compute_seconds };
      g_array_append_val (parts, part);
    }
  return plt_comparison_join_parts (spec, parts);
}

PltFigure *
plt_comparison_build (const PltFigureSpec *spec, const PltRun *const *runs, size_t n_runs,
                      size_t item)
{
  if (spec->build_jointly != NULL)
    return spec->build_jointly (runs, n_runs);

  g_autoptr (GArray) looks = choose_looks (runs, n_runs);
  return plt_comparison_overlay (spec, runs, looks, item);
}
