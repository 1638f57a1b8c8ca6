#include "cards/figure-request.h"

PltFigureRequest *
plt_figure_request_new (const GPtrArray *entries, const PltFigureSpec *spec, PltBuildFunc build,
                        void *data, GDestroyNotify free_data)
{
  PltFigureRequest *request = g_new (PltFigureRequest, 1);

  *request = (PltFigureRequest){ .entries = g_ptr_array_new_with_free_func (g_object_unref),
                                 .runs = g_new (const PltRun *, entries->len),
                                 .spec = spec,
                                 .build = build,
                                 .data = data,
                                 .free_data = free_data };
  for (guint i = 0; i < entries->len; i++)
    {
      g_ptr_array_add (request->entries, g_object_ref (entries->pdata[i]));
      request->runs[i] = plt_run_entry_freeze (entries->pdata[i]);
    }
  return request;
}

void
plt_figure_request_free (PltFigureRequest *request)
{
  for (guint i = 0; i < request->entries->len; i++)
    plt_run_entry_thaw (request->entries->pdata[i]);
  if (request->free_data != NULL)
    request->free_data (request->data);
  g_ptr_array_unref (request->entries);
  g_free (request->runs);
  g_free (request);
}
