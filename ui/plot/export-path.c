/* The formats' endings, and which files an export may replace. */
#include "plot/export.h"

#include "error.h"

#include <glib/gi18n.h>
#include <stdio.h>

const char *
plt_export_extension (PltExportFormat format)
{
  static const char *const extensions[PLT_N_EXPORT_FORMATS] = { "pdf", "svg", "png", "csv" };

  return extensions[format];
}

bool
plt_export_format_of_path (const char *path, PltExportFormat *format, GError **error)
{
  const char *dot = strrchr (path, '.');

  for (*format = 0; dot != NULL && *format < PLT_N_EXPORT_FORMATS; (*format)++)
    if (g_ascii_strcasecmp (dot + 1, plt_export_extension (*format)) == 0)
      return true;

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s: End the name in .pdf, .svg, .png or .csv."), name);
  return false;
}

/* An empty file, as `mktemp` makes, holds nothing to lose. */
static bool
is_empty_or_of_format (const char *path, PltExportFormat format)
{
  static const char *const magics[] = { "%PDF", "<", "\x89PNG" };
  FILE *stream = fopen (path, "rbe");
  char start[64] = { 0 };

  if (stream == NULL)
    return false;

  const size_t n_bytes = fread (start, 1, sizeof start - 1, stream);
  fclose (stream);
  if (format == PLT_EXPORT_CSV)
    return strlen (start) == n_bytes; /* Text has no zero byte. */
  return n_bytes == 0 || g_str_has_prefix (start, magics[format]);
}

bool
plt_export_check_path (const char *path, PltExportFormat format, GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_EXISTS)
      || (g_file_test (path, G_FILE_TEST_IS_REGULAR) && is_empty_or_of_format (path, format)))
    return true;

  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *type = g_ascii_strup (plt_export_extension (format), -1);
  g_set_error (
      error, PLT_ERROR, PLT_ERROR_USAGE,
      _ ("%s is there already and is no %s file, so it is not replaced. Choose another name."),
      name, type);
  return false;
}
