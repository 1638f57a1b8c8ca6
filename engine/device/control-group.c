#include "device/control-group.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Returns: word @index of a file as a number, or INFINITY for "max", -1 or no such file. */
static double
read_limit (const char *folder, const char *name, size_t index)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return INFINITY;

  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  return index < g_strv_length (words) && g_ascii_isdigit (*words[index])
             ? g_ascii_strtod (words[index], NULL)
             : INFINITY;
}

/* Returns: (transfer full): the path of this process's group, or NULL. Lines are
 * "ID:CONTROLLER,...:PATH", and version 2's @controller is "". */
static char *
find_group (const char *root, const char *controller)
{
  g_autofree char *path = g_build_filename (root, "proc/self/cgroup", NULL);
  g_autofree char *wanted = g_strconcat (",", controller, ",", NULL);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return NULL;

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);
      g_autofree char *listed =
          g_strv_length (fields) == 3 ? g_strconcat (",", fields[1], ",", NULL) : NULL;

      if (listed != NULL && strstr (listed, wanted) != NULL)
        return g_strdup (fields[2]);
    }
  return NULL;
}

static double
find_least (const char *root, const char *controller, double (*read) (const char *folder))
{
  g_autofree char *group = find_group (root, controller);
  double least = INFINITY;

  for (char *end = group != NULL ? strchr (group, '\0') : NULL; end != NULL;
       end = strrchr (group, '/'))
    {
      *end = '\0';

      g_autofree char *folder = g_build_filename (root, "sys/fs/cgroup", controller, group, NULL);
      least = fmin (least, read (folder));
    }
  return least;
}

static double
read_memory (const char *folder)
{
  return read_limit (folder, "memory.max", 0);
}

/* With no such files, either quota is NaN, which fmin() passes over. */
static double
read_quota (const char *folder)
{
  return read_limit (folder, "cpu.max", 0) / read_limit (folder, "cpu.max", 1);
}

static double
read_version_1_quota (const char *folder)
{
  return read_limit (folder, "cpu.cfs_quota_us", 0) / read_limit (folder, "cpu.cfs_period_us", 0);
}

double
plt_control_group_memory (const char *root)
{
  return find_least (root, "", read_memory);
}

double
plt_control_group_processors (const char *root)
{
  return fmin (find_least (root, "", read_quota), find_least (root, "cpu", read_version_1_quota));
}
