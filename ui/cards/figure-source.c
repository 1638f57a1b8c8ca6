#include "cards/figure-source.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

G_DEFINE_ABSTRACT_TYPE (PltFigureSource, plt_figure_source, G_TYPE_OBJECT)

static guint changed_signal;

void
plt_figure_source_changed (PltFigureSource *self)
{
  g_signal_emit (self, changed_signal, 0);
}

const char *
plt_figure_source_explain_absence (PltFigureSource *self, bool is_building)
{
  const GPtrArray *entries = PLT_FIGURE_SOURCE_GET_CLASS (self)->get_entries (self);

  for (guint i = 0; i < entries->len; i++)
    if (plt_run_entry_get_load_error (entries->pdata[i]) != NULL)
      return plt_run_entry_get_load_error (entries->pdata[i]);
  if (!plt_run_entries_are_over (entries))
    return _ ("Plots appear here as the run produces them");
  if (is_building)
    return _ ("Loading…");

  const PltRecord *record = entries->len == 1 ? plt_run_entry_get_record (entries->pdata[0]) : NULL;
  return record != NULL && record->status == PLT_STATUS_STOPPED && record->total_seconds == 0
             ? _ ("This run was stopped before it began")
             : _ ("There are no plots for this page");
}

static void
plt_figure_source_class_init (PltFigureSourceClass *klass)
{
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_figure_source_init (PltFigureSource *self)
{
}
