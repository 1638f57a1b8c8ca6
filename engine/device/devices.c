#include "device/devices.h"

#include "abi.h"
#include "cuda/config.h"
#include "device/modules.h"

#include <glib/gi18n.h>

#define MODULE_FILE "plateau-cuda.so"

typedef struct
{
  const PltBackend *backend;
  GError *error; /* Why there is none. */
} Module;

static const PltBackend *
open_module (GError **error)
{
  const PltBackend *backend = plt_module_load (MODULE_FILE, "plt_backend", error);

  if (backend == NULL && PLT_NO_CUDA_REASON[0] != '\0')
    {
      g_clear_error (error);
      g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("this copy of Plateau was built without CUDA, as %s"), PLT_NO_CUDA_REASON);
    }
  if (backend == NULL || backend->abi_version == PLT_BACKEND_ABI)
    return backend;
  plt_module_refuse (MODULE_FILE, error);
  return NULL;
}

static void *
load_module (void *data)
{
  Module *module = data;

  module->backend = open_module (&module->error);
  return module;
}

static const Module *
cuda_module (void)
{
  static GOnce once = G_ONCE_INIT;
  static Module module;

  return g_once (&once, load_module, &module);
}

bool
plt_cuda_count (int32_t *n_devices, GError **error)
{
  const Module *module = cuda_module ();
  g_autoptr (GError) reason = module->error != NULL ? g_error_copy (module->error) : NULL;

  if (reason == NULL && module->backend->count (n_devices, &reason))
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE, _ ("No GPU can be used: %s."), reason->message);
  return false;
}

static bool
check_ordinal (int32_t ordinal, GError **error)
{
  int32_t n_devices = 0;

  if (!plt_cuda_count (&n_devices, error))
    return false;
  if (ordinal >= n_devices)
    g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                 _ ("There is no device cuda:%d; the last one is cuda:%d."), ordinal,
                 n_devices - 1);
  return ordinal < n_devices;
}

PltDevice *
plt_cuda_open (int32_t ordinal, GError **error)
{
  return check_ordinal (ordinal, error) ? cuda_module ()->backend->open (ordinal, error) : NULL;
}

bool
plt_cuda_describe (int32_t ordinal, PltCard *card, GError **error)
{
  if (!check_ordinal (ordinal, error))
    return false;

  const PltCards *cards = plt_module_load (MODULE_FILE, "plt_cards", error);
  return cards != NULL && cards->describe (ordinal, card, error);
}

PltDeviceList
plt_device_list (const char *text)
{
  const bool is_cpu = g_str_has_prefix (text, "cpu:");
  PltDeviceList list = { 0 };

  if (!is_cpu && !g_str_has_prefix (text, "cuda:"))
    return list;

  g_auto (GStrv) entries = g_strsplit (strchr (text, ':') + 1, ",", -1);
  for (char **entry = entries; *entry != NULL; entry++)
    {
      uint64_t ordinal = 0;

      if (list.n_entries == PLT_MAX_LISTED_DEVICES
          || !g_ascii_string_to_unsigned (*entry, 10, 0, is_cpu ? 0 : INT32_MAX, &ordinal, NULL))
        return (PltDeviceList){ 0 };
      list.ordinals[list.n_entries++] = (int32_t) ordinal;
    }
  return list;
}
