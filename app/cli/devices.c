#include "device/devices.h"

#include "cli/commands.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "cpu/device.h"
#include "device/threads.h"

#include <glib/gi18n.h>

/* Returns: (transfer full): the devices that open. The reason for any other is a notice. */
static GPtrArray *
open_devices (void)
{
  GPtrArray *devices = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_device_close);
  g_autoptr (GError) error = NULL;
  int32_t n_gpus = 0;

  g_ptr_array_add (devices, plt_cpu_open (plt_cpu_best_isa (), plt_default_threads ()));
  if (!plt_cuda_count (&n_gpus, &error))
    plt_print_message (stderr, "%s", error->message);
  for (int32_t i = 0; i < n_gpus; i++)
    {
      g_autoptr (GError) reason = NULL;
      PltDevice *gpu = plt_cuda_open (i, &reason);

      if (gpu != NULL)
        g_ptr_array_add (devices, gpu);
      else
        plt_print_message (stderr, "cuda:%d: %s", i, reason->message);
    }
  return devices;
}

PltExit
plt_command_devices (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GPtrArray) devices = open_devices ();
  g_autoptr (JsonArray) array = json_array_new ();
  g_autoptr (PltTextTable) table = plt_text_table_new (3);

  for (size_t i = 0; i < devices->len; i++)
    {
      const PltDevice *device = g_ptr_array_index (devices, i);
      g_autofree char *memory = g_format_size_full (device->memory_bytes, G_FORMAT_SIZE_IEC_UNITS);
      JsonObject *object = json_object_new ();

      json_object_set_string_member (object, "id", device->id);
      json_object_set_string_member (object, "model", device->model);
      json_object_set_int_member (object, "memory_bytes", (int64_t) device->memory_bytes);
      json_array_add_object_element (array, object);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", device->id);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", device->model);
      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s", memory);
    }
  if (options->json)
    plt_print_json (json_node_init_array (json_node_alloc (), array));
  else
    plt_text_table_print (table);
  return PLT_EXIT_DONE;
}
