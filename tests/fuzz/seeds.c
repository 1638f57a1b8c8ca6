/* Keeps the fuzzer's seeds sound, and replays what it once found. A file that must be refused is
 * named refused-*. */
#include "support/test.h"
#include "targets.h"

static void
check_seeds (const char *target)
{
  g_autoptr (GDir) seeds = g_dir_open (plt_test_path ("fuzz/seeds/%s", target), 0, NULL);

  for (const char *name; (name = g_dir_read_name (seeds)) != NULL;)
    {
      g_autofree char *bytes = NULL;
      size_t n_bytes = 0;

      ck_assert (g_file_get_contents (plt_test_path ("fuzz/seeds/%s/%s", target, name), &bytes,
                                      &n_bytes, NULL));

      const bool is_read = plt_fuzz_try (target, plt_test_scratch_path ("."), bytes, n_bytes);
      ck_assert_msg (is_read != g_str_has_prefix (name, "refused-"), "%s/%s was %s", target, name,
                     is_read ? "read" : "refused");
    }
}

START_TEST (each_seed_is_read_or_refused)
{
  g_autoptr (GDir) targets = g_dir_open (plt_test_path ("fuzz/seeds"), 0, NULL);

  ck_assert_ptr_nonnull (targets);
  for (const char *target; (target = g_dir_read_name (targets)) != NULL;)
    {
      ck_assert_msg (plt_fuzz_has_target (target), "%s is no target", target);
      check_seeds (target);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (each_seed_is_read_or_refused, 1);
}
