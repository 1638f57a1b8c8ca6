#include "run/figure-request.h"

#include "figures/comparison.h"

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

void *
plt_figure_request_build (void *data, GError **error)
{
  PltFigureRequest *request = data;
  const PltRun *first = request->runs[0];

  if (request->spec->per_item && request->subject.item >= items_of (first)->count (first))
    return NULL;
  if (request->entries->len == 1)
    return build_one (request);
  return plt_comparison_build (request->spec, request->runs, request->entries->len,
                               request->subject.item);
}
