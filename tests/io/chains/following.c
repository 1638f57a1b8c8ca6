/* Chains that keep up with a sampler that is still writing. */
#include "io/formats/load.h"
#include "io/reading.h"
#include "io/root/file.h"

#include <stdio.h>

#define N_ROWS 1000

static GString *
make_log (int32_t n_rows, double offset)
{
  GString *text = g_string_new ("A title\nstep,x\n");

  for (int32_t i = 0; i < n_rows; i++)
    g_string_append_printf (text, "%d,%g\n", i, offset + i);
  return text;
}

static const char *
write_log (const char *name, int32_t n_rows, double offset)
{
  g_autoptr (GString) text = make_log (n_rows, offset);

  return plt_test_write_bytes (name, text->str, text->len);
}

static PltReading
follow (const char *const *paths)
{
  return plt_test_reading (plt_kind_find ("mcmc"), paths, PLT_LIST ("follow", "true"));
}

static bool
refresh (PltChains *chains, const PltReading *reading)
{
  g_autoptr (GError) error = NULL;
  bool changed = false;

  g_ptr_array_set_size (reading->notices, 0);
  plt_chains_refresh (chains, reading, &changed, &error);
  plt_assert_no_error (error);
  return changed;
}

static void
check_chain (const PltChain *chain, size_t n_draws, double first, double last)
{
  ck_assert_uint_eq (chain->n_draws, n_draws);
  ck_assert_double_eq (plt_test_draw (chain, chain->draws[0], 0), first);
  ck_assert_double_eq (plt_test_draw (chain, chain->draws[0], n_draws - 1), last);
}

START_TEST (a_half_written_line_waits)
{
  const char *const *paths = PLT_LIST (write_log ("a", N_ROWS, 0), write_log ("b", 2, 0));
  g_auto (PltReading) reading = follow (paths);

  plt_test_append ("a", "1000,12");

  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  check_chain (&chains->chains[0], N_ROWS, 0, N_ROWS - 1);
  ck_assert (!refresh (chains, &reading));

  plt_test_append ("a", ".5\n1001,");
  plt_test_append ("b", "2,7\n3,1");
  ck_assert (refresh (chains, &reading));
  check_chain (&chains->chains[0], N_ROWS + 1, 0, 12.5);
  check_chain (&chains->chains[1], 3, 0, 7);
  ck_assert_uint_eq (reading.notices->len, 2);
  plt_assert_notice (&reading, "a: left out line 1");
}
END_TEST

/* The first draw is changed in place, which only reading it again would find. */
START_TEST (only_appended_text_is_parsed)
{
  const char *const *paths = PLT_LIST (write_log ("a", N_ROWS, 0));
  g_auto (PltReading) reading = follow (paths);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  g_autoptr (GString) longer = make_log (2 * N_ROWS, 0);

  g_string_replace (longer, "\n0,0\n", "\n0,9\n", 1);
  plt_test_write_bytes ("a", longer->str, longer->len);
  ck_assert (refresh (chains, &reading));
  check_chain (&chains->chains[0], 2 * N_ROWS, 0, 2 * N_ROWS - 1);

  /* The same text in a file that takes its place is read whole. */
  g_string_append (longer, "2000,-1\n");
  rename (plt_test_write ("new", longer->str), paths[0]);
  ck_assert (refresh (chains, &reading));
  check_chain (&chains->chains[0], 2 * N_ROWS + 1, 9, -1);
}
END_TEST

START_TEST (a_file_that_is_written_anew_is_read_afresh)
{
  const int32_t n_rows = _i == 0 ? N_ROWS / 10 : 2 * N_ROWS;
  const char *const *paths = PLT_LIST (write_log ("a", N_ROWS, 0));
  g_auto (PltReading) reading = follow (paths);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);

  write_log ("a", n_rows, 0.5);
  ck_assert (refresh (chains, &reading));
  check_chain (&chains->chains[0], n_rows, 0.5, n_rows - 0.5);
}
END_TEST

START_TEST (a_bad_new_line_is_named)
{
  const char *const *paths = PLT_LIST (write_log ("a", N_ROWS, 0));
  g_auto (PltReading) reading = follow (paths);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  g_autoptr (GError) error = NULL;
  bool changed = false;

  plt_test_append ("a", _i == 0 ? "1000,1,2\n" : "1000,oops\n");
  ck_assert (!plt_chains_refresh (chains, &reading, &changed, &error));
  plt_assert_refused (error, "a: line 1003");
}
END_TEST

START_TEST (follows_a_root_file)
{
  const char *source = plt_test_path ("reference/chain-files/unclosed.root");
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (source);
  g_autoptr (PltRootFile) root = plt_root_file_open (source, NULL, NULL);
  g_autoptr (GByteArray) early = plt_test_read_bytes (source);

  /* The tree's record comes after the baskets, so the third pair gives way to a gap. */
  const PltRootKey *third = &g_array_index (root->baskets, PltRootKey, 4);
  const int32_t gap = GINT32_TO_BE (third[0].seek - third[2].seek);
  memcpy (early->data + third->seek, &gap, sizeof gap);

  const char *const *paths = PLT_LIST (plt_test_write_bytes ("a", early->data, early->len - 1));
  g_auto (PltReading) reading = follow (paths);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);

  check_chain (&chains->chains[0], 50, -3, 49 / 4.0 - 3);
  plt_test_write_bytes ("a", bytes->data, bytes->len);
  ck_assert (refresh (chains, &reading));
  check_chain (&chains->chains[0], 75, -3, 74 / 4.0 - 3);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_half_written_line_waits, 1);
  plt_test_add (only_appended_text_is_parsed, 1);
  plt_test_add (a_file_that_is_written_anew_is_read_afresh, 2);
  plt_test_add (a_bad_new_line_is_named, 2);
  plt_test_add (follows_a_root_file, 1);
}
