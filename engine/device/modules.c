#include "device/modules.h"

#include "error.h"

#include <glib/gi18n.h>
#include <gmodule.h>

/* Looks beside the program first, so that a build folder works wherever it is moved. */
static char *
find_module (const char *file)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *beside = g_path_get_dirname (program != NULL ? program : ".");
  const char *const folders[] = { g_getenv ("PLATEAU_MODULE_DIR"), beside, PLT_MODULE_DIR };

  for (size_t i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *path = folders[i] ? g_build_filename (folders[i], file, NULL) : NULL;

      if (path != NULL && g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

void
plt_module_refuse (const char *file, GError **error)
{
  g_autofree char *path = find_module (file);

  g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE, _ ("%s belongs to another version of Plateau"),
               path);
}

const void *
plt_module_load (const char *file, const char *symbol, GError **error)
{
  g_autofree char *path = find_module (file);
  void *address = NULL;

  if (path == NULL)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("this copy of Plateau lacks its module %s"), file);
      return NULL;
    }

  GModule *module = g_module_open_full (path, G_MODULE_BIND_LOCAL, error);
  if (module == NULL)
    return NULL;
  g_module_make_resident (module);
  if (!g_module_symbol (module, symbol, &address))
    plt_module_refuse (file, error);
  return address;
}
