#include "io/bytes/pipes.h"

#include "io/bytes/reading.h"
#include "io/bytes/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

static GData *copies; /* From a pipe's path to that of its copy. GLib locks it. */

bool
plt_names_pipe (const char *path)
{
  GStatBuf status;

  return g_str_equal (path, PLT_STANDARD_INPUT) || g_str_has_prefix (path, "/dev/fd/")
         || g_str_has_prefix (path, "/proc/self/fd/")
         || (g_stat (path, &status) == 0 && S_ISFIFO (status.st_mode));
}

/* Standard input may be a socket, which cannot be opened by its name. */
static GInputStream *
open_pipe (const char *path, GError **error)
{
  const int fd = g_str_equal (path, PLT_STANDARD_INPUT) ? dup (STDIN_FILENO)
                                                        : g_open (path, O_RDONLY | O_CLOEXEC, 0);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    plt_refuse_input (error, _ ("cannot be read: %s. Check its name and its permissions."),
                      g_strerror (errno));
  else if (S_ISCHR (status.st_mode))
    plt_refuse_input (error, _ ("this is a terminal or a device. Pipe the data in, or give a "
                                "file."));
  else
    return g_unix_input_stream_new (fd, true);
  if (fd >= 0)
    close (fd);
  return NULL;
}

bool
plt_pipe_keep (const char *path, GError **error)
{
  if (plt_pipe_find_copy (path) != NULL)
    return true;

  g_autoptr (GInputStream) source = open_pipe (path, error);
  if (source == NULL)
    return false;

  const int fd = plt_scratch_open ();
  if (fd < 0)
    return plt_scratch_blame (g_strerror (errno), error);

  g_autoptr (GOutputStream) copy = g_unix_output_stream_new (fd, false);
  g_autoptr (GError) failure = NULL;
  if (g_output_stream_splice (copy, source, G_OUTPUT_STREAM_SPLICE_NONE, NULL, &failure) < 0)
    {
      close (fd);
      return plt_scratch_blame (failure->message, error);
    }
  g_datalist_set_data_full (&copies, path, g_strdup_printf ("/proc/self/fd/%d", fd), g_free);
  return true;
}

const char *
plt_pipe_find_copy (const char *path)
{
  return g_datalist_get_data (&copies, path);
}
