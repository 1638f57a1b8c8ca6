#include "widgets/background.h"

typedef struct
{
  GObject *owner;
  PltWorkFunc work;
  PltDoneFunc done;
  void *request;
  GDestroyNotify free_request;
  void *result;
  GError *error;
} Errand;

static void
work_in_thread (GTask *task, void *source, void *data, GCancellable *cancellable)
{
  Errand *errand = data;

  errand->result = errand->work (errand->request, &errand->error);
  g_task_return_boolean (task, TRUE);
}

/* Everything is freed here, since the task's last reference may be dropped by its thread. */
static void
on_work_done (GObject *source, GAsyncResult *result, void *data)
{
  g_autofree Errand *errand = data;

  errand->done (errand->owner, errand->request, errand->result, errand->error);
  if (errand->free_request != NULL)
    errand->free_request (errand->request);
  g_clear_error (&errand->error);
  g_object_unref (errand->owner);
  g_application_release (g_application_get_default ());
}

void
plt_in_background (void *owner, PltWorkFunc work, PltDoneFunc done, void *request,
                   GDestroyNotify free_request)
{
  Errand *errand = g_new (Errand, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_work_done, errand);

  *errand = (Errand){ g_object_ref (owner), work, done, request, free_request, NULL, NULL };
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, errand, NULL);
  g_task_run_in_thread (task, work_in_thread);
}
