#include "form/device-row.h"

#include "device/devices.h"
#include "widgets/background.h"

#include <glib/gi18n.h>

static void *
count_gpus (void *n_gpus, GError **error)
{
  plt_cuda_count (n_gpus, error);
  return NULL;
}

static void
on_gpus_counted (void *row, void *request, void *result, const GError *error)
{
  const int32_t n_gpus = *(const int32_t *) request;

  if (error != NULL)
    plt_param_row_set_help (row, error->message);
  if (n_gpus < 2)
    return;

  g_autoptr (GString) all = g_string_new ("cuda");
  g_autofree char *all_label = g_strdup_printf (_ ("All %d GPUs"), n_gpus);
  for (int32_t i = 0; i < n_gpus; i++)
    {
      g_autofree char *key = g_strdup_printf ("cuda:%d", i);
      g_autofree char *label = g_strdup_printf (_ ("GPU %d"), i);

      plt_param_row_add_choice (row, key, label);
      g_string_append_printf (all, "%c%d", i == 0 ? ':' : ',', i);
    }
  plt_param_row_add_choice (row, all->str, all_label);
}

PltParamRow *
plt_device_row_new (const PltParams *params, const PltParam *param)
{
  PltParamRow *row = plt_param_row_new (params, param, false);

  plt_in_background (row, count_gpus, on_gpus_counted, g_new0 (int32_t, 1), g_free);
  return row;
}
