#include "device/memory.h"

#include "device/summing.h"
#include "queue/team.h"

START_TEST (a_limit_is_a_size_with_its_unit)
{
  static const struct
  {
    const char *text;
    double n_bytes;
  } sizes[] = { { "2G", 2e9 }, { "1.5 GB", 1.5e9 }, { "512MiB", 512 << 20 }, { "300kb", 3e5 } };
  const char *const refused[] = { "2000", "", "G", "0GB", "-1GB", "1,5GB", "2GBs", "infGB" };
  g_autoptr (PltParams) params = plt_params_new (&summing_kind);

  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      ck_assert (plt_params_set (params, "memory-limit", sizes[i].text, NULL));
      ck_assert_double_eq (plt_memory_limit (params), sizes[i].n_bytes);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++)
    ck_assert_msg (!plt_params_set (params, "memory-limit", refused[i], NULL), "%s", refused[i]);
}
END_TEST

START_TEST (a_refusal_gives_a_figure_that_would_do)
{
  g_autoptr (PltParams) params = plt_params_new (&summing_kind);
  g_autoptr (GError) by_machine = NULL, by_limit = NULL;

  ck_assert (!plt_memory_require (params, NULL, 9e14, &by_machine));
  plt_assert_contains (by_machine->message, "needs 900 TB of memory, and the machine has");

  plt_params_set (params, "memory-limit", "1MB", NULL);
  ck_assert (!plt_memory_require (params, NULL, 12301e3, &by_limit));
  plt_assert_contains (by_limit->message,
                       "needs 12.4 MB of memory, and --memory-limit allows 1 MB");
  plt_params_set (params, "memory-limit", "12.4 MB", NULL);
  ck_assert (plt_memory_require (params, NULL, 12301e3, NULL));
}
END_TEST

void
register_memory (void)
{
  plt_test_add (a_limit_is_a_size_with_its_unit, 1);
  plt_test_add (a_refusal_gives_a_figure_that_would_do, 1);
}
