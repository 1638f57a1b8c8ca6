#include "figures/comparison.h"

#include "figures/run-words.h"
#include "figures/sweep.h"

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
 * two ranks do. Returns: (transfer full): the figure of @run for the first run's @item, or NULL. */
static PltFigure *
build_counterpart (const PltFigureSpec *spec, const PltRun *run, const PltRun *first, size_t item)
{
  const PltList *items = plt_presenter_for (run->record->kind)->lists[0];

  if (!spec->per_item)
    return spec->build (run, 0);
  for (size_t own = 0;
       item < items->count (PLT_NO_PICKS (first)) && own < items->count (PLT_NO_PICKS (run)); own++)
    if (g_str_equal (items->name (PLT_NO_PICKS (run), own),
                     items->name (PLT_NO_PICKS (first), item)))
      return spec->build (run, own);
  return items->preferred != NULL && items->count (PLT_NO_PICKS (run)) > 0
             ? spec->build (run, items->preferred (PLT_NO_PICKS (run)))
             : NULL;
}

PltFigure *
plt_comparison_build (const PltFigureSpec *spec, const PltRun *const *runs, size_t n_runs,
                      size_t item)
{
  if (spec->build_jointly != NULL)
    return spec->build_jointly (runs, n_runs);

  g_autoptr (PltFigure) overlay = plt_figure_new (_ (spec->label), 1);
  bool is_blank = true;

  for (size_t i = 0; i < n_runs; i++)
    {
      const double seconds = runs[i]->record->compute_seconds;
      g_autofree char *name = plt_word_numbered_name (runs[i]->record);
      g_autoptr (PltFigure) figure = !spec->against_time || seconds > 0
                                         ? build_counterpart (spec, runs[i], runs[0], item)
                                         : NULL;

      is_blank &= figure == NULL;
      if (figure != NULL && spec->against_time)
        plt_figure_overlay_stretched (overlay, figure, name, (int32_t) i, _ ("Time (s)"), seconds);
      else if (figure != NULL)
        plt_figure_overlay (overlay, figure, name, (int32_t) i);
    }
  if (spec->against_time)
    plt_figure_set_note (overlay,
                         _ ("Each run’s whole computing time is spread evenly over its curve."));
  return is_blank ? NULL : g_steal_pointer (&overlay);
}
