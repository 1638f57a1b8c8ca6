#include "window/size.h"

#include "window/window-private.h"

#define GROUP "Window"
#define LARGEST_SIDE_PX 16384

static char *
state_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "plateau", "window.ini", NULL);
}

void
plt_window_restore_size (PltWindow *self)
{
  g_autofree char *path = state_path ();
  g_autoptr (GKeyFile) state = g_key_file_new ();

  if (!g_key_file_load_from_file (state, path, G_KEY_FILE_NONE, NULL))
    return;

  const int width = g_key_file_get_integer (state, GROUP, "width", NULL);
  const int height = g_key_file_get_integer (state, GROUP, "height", NULL);
  if (MIN (width, height) > 0 && MAX (width, height) <= LARGEST_SIDE_PX)
    gtk_window_set_default_size (GTK_WINDOW (self), width, height);
  if (g_key_file_get_boolean (state, GROUP, "maximised", NULL))
    gtk_window_maximize (GTK_WINDOW (self));
}

void
plt_window_save_size (PltWindow *self)
{
  g_autofree char *path = state_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GKeyFile) state = g_key_file_new ();
  int width = 0, height = 0;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_key_file_set_integer (state, GROUP, "width", width);
  g_key_file_set_integer (state, GROUP, "height", height);
  g_key_file_set_boolean (state, GROUP, "maximised", gtk_window_is_maximized (GTK_WINDOW (self)));
  if (g_mkdir_with_parents (folder, 0700) == 0)
    g_key_file_save_to_file (state, path, NULL);
}
