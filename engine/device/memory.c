#include "device/memory.h"

#include "base/common-options.h"
#include "base/format.h"
#include "device/control-group.h"
#include "device/devices.h"
#include "device/processes.h"

#include <glib/gi18n.h>
#include <math.h>
#include <unistd.h>

/* Returns: the bytes in "2G", "1.5 GB" or "512MiB", or NaN. */
static double
parse_size (const char *text)
{
  static const char prefixes[] = "KMGT";
  char *rest = NULL;
  const double number = g_ascii_strtod (text, &rest);
  g_autofree char *unit = g_strstrip (g_ascii_strup (rest, -1));
  const char *prefix = *unit != '\0' ? strchr (prefixes, *unit) : NULL;

  if (prefix == NULL || !(number > 0) || isinf (number)
      || !g_strv_contains ((const char *const[]){ "", "B", "IB", NULL }, unit + 1))
    return NAN;
  return number * pow (unit[1] == 'I' ? 1024 : 1000, (double) (prefix - prefixes + 1));
}

bool
plt_accepts_memory_size (const char *text, GError **error)
{
  if (!isnan (parse_size (text)))
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("Give a size with its unit, such as 500MB or 2GB."));
  return false;
}

double
plt_memory_limit (const PltParams *params)
{
  const char *text = PLT_OPTIONS (PltCommonOptions, params).memory_limit;

  return text != NULL ? parse_size (text) : INFINITY;
}

static double
share_of_machine (void)
{
  const double installed = (double) sysconf (_SC_PHYS_PAGES) * (double) sysconf (_SC_PAGESIZE);
  const double n_sharing = plt_processes () != NULL ? plt_processes ()->n_places : 1;

  return fmin (installed, plt_control_group_memory ("/")) / n_sharing;
}

double
plt_memory_on_host (const PltParams *params)
{
  return fmin (plt_memory_limit (params), share_of_machine ());
}

/* Three digits, rounded up so that the figure will do as a limit. */
static char *
format_size (double n_bytes, double (*to_whole) (double))
{
  const char *const units[] = { "kB", "MB", "GB", "TB" };
  const double power = CLAMP (floor (log10 (n_bytes) / 3), 1, 4);
  const double last_digit = pow (10, floor (log10 (n_bytes)) - 2);
  const double shown = to_whole (n_bytes / last_digit) * last_digit / pow (1000, power);

  return g_strconcat (plt_format_rounded (shown, 3).text, " ", units[(size_t) power - 1], NULL);
}

bool
plt_memory_require (const PltParams *params, const PltDevice *device, double n_bytes,
                    GError **error)
{
  const bool is_host = device == NULL || g_str_equal (device->id, "cpu");
  const double available = is_host ? plt_memory_on_host (params) : (double) device->memory_bytes;

  if (n_bytes <= available)
    return true;

  g_autofree char *needed = format_size (n_bytes, ceil), *had = format_size (available, round);
  const char *format;
  if (available >= floor (plt_memory_limit (params)))
    format = _ ("This run needs %s of memory, and ⟦--memory-limit⟧ allows %s. Raise the limit.");
  else if (is_host)
    format = _ ("This run needs %s of memory, and the machine has %s for it. Use less data, a "
                "smaller model or more machines.");
  else
    format = _ ("This run needs %s of memory, and the GPU has %s free. Close other programs that "
                "use it, or use more GPUs or the CPU.");
  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY, format, needed, had);
  return false;
}

static bool
may_use_gpu (const PltParams *params)
{
  int32_t n_gpus = 0;

  return !g_str_has_prefix (PLT_OPTIONS (PltCommonOptions, params).device, "cpu")
         && plt_cuda_count (&n_gpus, NULL);
}

bool
plt_memory_require_for_input (const PltParams *params, double n_bytes, GError **error)
{
  if (n_bytes <= plt_memory_on_host (params)
      || (n_bytes <= share_of_machine () && may_use_gpu (params)))
    return true;

  g_autofree char *needed = format_size (n_bytes, ceil);
  g_autofree char *had = format_size (plt_memory_on_host (params), round);
  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("its numbers alone need %s of memory, and this run may use %s. Allow it more, or "
                  "share it among more machines."),
               needed, had);
  return false;
}
