#include "io/bytes/scratch.h"

#include <fcntl.h>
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
