#include "cli/exit-status.h"

#include "cli/terminal.h"
#include "error.h"

PltExit
plt_complain (const GError *error)
{
  plt_print_message (stderr, "plateau-cli: %s", error->message);
  return g_error_matches (error, PLT_ERROR, PLT_ERROR_USAGE)
                 || g_error_matches (error, PLT_ERROR, PLT_ERROR_INPUT)
             ? PLT_EXIT_REFUSED
             : PLT_EXIT_FAILED;
}
