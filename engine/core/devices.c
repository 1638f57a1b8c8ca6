#include "core/devices.h"

#include <glib/gi18n.h>
#include <gmodule.h>

#define MODULE_FILE "plateau-cuda.so"

typedef struct
{
  const PltBackend *backend;
  GError *error; /* Why there is none. */
} Module;

/* Looks beside the program first, so that a build folder works wherever it is moved. */
static char *
find_module (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *beside = g_path_get_dirname (program != NULL ? program : ".");
  const char *const folders[] = { g_getenv ("PLATEAU_MODULE_DIR"), beside, PLT_MODULE_DIR };

  for (size_t i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *path = folders[i] ? g_build_filename (folders[i], MODULE_FILE, NULL) : NULL;

      if (path != NULL && g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static const PltBackend *
open_module (GError **error)
{
  g_autofree char *path = find_module ();
  const PltBackend *backend = NULL;

  if (path == NULL)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE,
                           _ ("this copy of Plateau has no CUDA module"));
      return NULL;
    }

  GModule *module = g_module_open_full (path, G_MODULE_BIND_LOCAL, error);
  if (module == NULL)
    return NULL;
  g_module_make_resident (module);
  if (!g_module_symbol (module, "plt_backend", (void **) &backend)
      || backend->abi_version != PLT_BACKEND_ABI)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("%s belongs to another version of Plateau"), path);
      return NULL;
    }
  return backend;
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

PltDevice *
plt_cuda_open (int32_t ordinal, GError **error)
{
  int32_t n_devices = 0;

  if (!plt_cuda_count (&n_devices, error))
    return NULL;
  if (ordinal >= n_devices)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("There is no device cuda:%d; the last one is cuda:%d."), ordinal,
                   n_devices - 1);
      return NULL;
    }
  return cuda_module ()->backend->open (ordinal, error);
}
