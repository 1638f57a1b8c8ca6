/* libFuzzer's entry points. PLATEAU_FUZZ_TARGET names the target. */
#include "targets.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *bytes, size_t n_bytes);

static const char *target;
static char *folder;

static void
remove_folder (void)
{
  g_rmdir (folder);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  target = g_getenv ("PLATEAU_FUZZ_TARGET");
  if (!plt_fuzz_has_target (target))
    g_error ("Set PLATEAU_FUZZ_TARGET to the name of a folder in tests/fuzz/seeds.");
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  folder = g_dir_make_tmp ("plateau-fuzz-XXXXXX", NULL);
  return atexit (remove_folder);
}

int
LLVMFuzzerTestOneInput (const uint8_t *bytes, size_t n_bytes)
{
  plt_fuzz_try (target, folder, bytes, n_bytes);
  return 0;
}
