#include "io/bytes/scratch.h"

#include "error.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

const char *
plt_scratch_folder (void)
{
  const char *folder = g_getenv ("TMPDIR");

  return folder != NULL && folder[0] != '\0' ? folder : "/var/tmp";
}

int
plt_scratch_open (void)
{
  g_autofree char *path = g_build_filename (plt_scratch_folder (), "plateau-XXXXXX", NULL);
  const int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);

  if (fd >= 0)
    g_unlink (path);
  return fd;
}

bool
plt_scratch_blame (const char *reason, GError **error)
{
  g_autofree char *folder = g_filename_display_name (plt_scratch_folder ());

  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("cannot be copied to %s: %s. Set TMPDIR to a folder with room for it."), folder,
               reason);
  return false;
}
