#include "run/figure-request.h"

#include "history/run-words.h"

#include <glib/gi18n.h>

PltFigureRequest *
plt_figure_request_new (GPtrArray *entries, const PltFigureSpec *spec, PltFigureSubject subject)
{
  PltFigureRequest *request = g_new (PltFigureRequest, 1);

  *request = (PltFigureRequest){ g_ptr_array_ref (entries), g_new (const PltRun *, entries->len),
                                 spec, subject, 0 };
  for (guint i = 0; i < entries->len; i++)
    request->runs[i] = plt_run_entry_freeze (entries->pdata[i]);
  return request;
}

void
plt_figure_request_free (void *data)
{
  g_autofree PltFigureRequest *request = data;

  for (guint i = 0; i < request->entries->len; i++)
    plt_run_entry_thaw (request->entries->pdata[i]);
  g_ptr_array_unref (request->entries);
  g_free (request->runs);
}

static const PltItems *
items_of (const PltRun *run)
{
  return plt_presenter_for (run->record->kind)->items;
}

static PltFigure *
build_one (PltFigureRequest *request)
{
  const PltFigureSpec *spec = request->spec;
  const PltRun *run = request->runs[0];
  const PltFigureSubject *subject = &request->subject;

  if (spec->build_step == NULL)
    return spec->build (run, subject->item);
  request->n_steps = spec->count_steps (run, subject->item);
  return request->n_steps > 0
             ? spec->build_step (run, subject->item, MIN (subject->step, request->n_steps - 1))
             : NULL;
}

/* A run with only one item is compared whatever that is called, as fits of two ranks are. */
static PltFigure *
build_for_item_called (const PltFigureSpec *spec, const PltRun *run, const char *name)
{
  const size_t n_items = items_of (run)->count (run);

  for (size_t item = 0; item < n_items; item++)
    if (n_items == 1 || g_str_equal (items_of (run)->name (run, item), name))
      return spec->build (run, item);
  return NULL;
}

static PltFigure *
build_overlay (const PltFigureRequest *request)
{
  const PltFigureSpec *spec = request->spec;
  const PltRun *first = request->runs[0];
  const char *item_name =
      spec->per_item ? items_of (first)->name (first, request->subject.item) : "";
  PltFigure *overlay = NULL;

  for (guint i = 0; i < request->entries->len; i++)
    {
      const PltRun *run = request->runs[i];
      g_autofree char *name = plt_word_numbered_name (run->record);
      g_autoptr (PltFigure) figure =
          spec->per_item ? build_for_item_called (spec, run, item_name) : spec->build (run, 0);

      if (figure == NULL)
        continue;
      if (overlay == NULL)
        overlay = plt_figure_new (_ (spec->label), 1);
      plt_figure_overlay (overlay, figure, name, (int32_t) i);
    }
  return overlay;
}

void *
plt_figure_request_build (void *data, GError **error)
{
  PltFigureRequest *request = data;
  const PltRun *first = request->runs[0];

  if (request->spec->per_item && request->subject.item >= items_of (first)->count (first))
    return NULL;
  return request->entries->len > 1 ? build_overlay (request) : build_one (request);
}
