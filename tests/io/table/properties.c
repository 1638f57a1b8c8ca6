/* Seeded random tables, written and read back. */
#include "io/bytes/csv-writer.h"
#include "io/reading.h"
#include "io/table/styles.h"

#include <math.h>

#define N_TABLES 1000

/* Large enough for several threads, which must each put every bit in its place. */
START_TEST (numbers_survive_a_round_trip)
{
  const size_t n_rows = 20011, n_columns = 9;
  const char *path = plt_test_scratch_path ("random.csv");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (PltMatrix) matrix = plt_matrix_new (n_columns, NULL, NULL);

  for (size_t row = 0; row < n_rows; row++)
    {
      double *values = plt_matrix_add_row (matrix, NULL);

      for (size_t i = 0; i < n_columns; i++)
        values[i] = ldexp (g_rand_double (random) - 0.5, g_rand_int_range (random, -1070, 1020));
    }
  ck_assert (plt_csv_write_matrix (matrix, path, NULL));

  g_auto (PltReading) reading =
      plt_test_reading (NULL, NULL, PLT_LIST ("threads", _i == 0 ? "1" : "3", "header", "yes"));
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, NULL);
  size_t n_equal = 0;

  ck_assert_uint_eq (table->n_rows, n_rows);
  for (size_t row = 0; row < n_rows; row++)
    for (size_t i = 0; i < n_columns; i++)
      n_equal += table->columns[i].numbers[row] == plt_matrix_row (matrix, row)[i];
  ck_assert_uint_eq (n_equal, n_rows * n_columns);
}
END_TEST

static void
append_digits (GString *text, GRand *random, int32_t most)
{
  for (int32_t n = g_rand_int_range (random, 1, most + 1); n > 0; n--)
    g_string_append_c (text, (char) g_rand_int_range (random, '0', '9' + 1));
}

/* Lengths on both sides of what the quick path takes. */
static void
append_number (GString *text, GRand *random)
{
  if (g_rand_boolean (random))
    g_string_append_c (text, '-');
  append_digits (text, random, g_rand_boolean (random) ? 1 : 10);
  if (g_rand_int_range (random, 0, 4) > 0)
    append_digits (g_string_append_c (text, '.'), random, 10);
  if (g_rand_int_range (random, 0, 10) == 0)
    append_digits (g_string_append (text, "e-"), random, 2);
}

START_TEST (numbers_are_rounded_as_strtod_does)
{
  const size_t n_rows = 200000;
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GString) text = g_string_new ("x\n");
  g_autofree double *expected = g_new (double, n_rows);

  for (size_t row = 0; row < n_rows; row++)
    {
      const size_t start = text->len;

      append_number (text, random);
      expected[row] = g_ascii_strtod (text->str + start, NULL);
      g_string_append_c (text, '\n');
    }

  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table =
      plt_table_load (plt_test_write ("a.csv", text->str), PLT_TABLE_COMPLETE, &reading, NULL);

  ck_assert_uint_eq (table->n_rows, n_rows);
  ck_assert_mem_eq (table->columns[0].numbers, expected, n_rows * sizeof (double));
}
END_TEST

/* Returns: (transfer full): a clean table, perhaps with labels and missing values. */
static char *
make_up_table (GRand *random)
{
  const int32_t n_rows = g_rand_int_range (random, 3, 80);
  const int32_t n_columns = g_rand_int_range (random, 2, 7);
  const bool has_labels = g_rand_boolean (random);
  GString *text = g_string_new (has_labels ? "name," : "");

  for (int32_t column = 0; column < n_columns; column++)
    g_string_append_printf (text, "x%d%c", column, column + 1 < n_columns ? ',' : '\n');
  for (int32_t row = 0; row < n_rows; row++)
    {
      if (has_labels)
        g_string_append_printf (text, g_rand_boolean (random) ? "gène %d," : "g%d,", row);
      for (int32_t column = 0; column < n_columns; column++)
        {
          if (column > 0 && g_rand_int_range (random, 0, 20) == 0)
            g_string_append (text, "nan");
          else
            append_number (text, random);
          g_string_append_c (text, column + 1 < n_columns ? ',' : '\n');
        }
    }
  return g_string_free (text, false);
}

/* Returns: (transfer full): the table as rendered, or else the refusal. */
static char *
read_back (const char *clean, PltStyle style)
{
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = plt_table_load (plt_test_write_styled ("a.csv", clean, style),
                                               PLT_TABLE_COMPLETE, &reading, &error);

  return table != NULL ? plt_test_render_table (table) : g_strdup (error->message);
}

START_TEST (any_mix_of_styles_gives_the_clean_table)
{
  static const char *const delimiters[] = { ",", ";", "\t", "|", " " };
  static const char *const missing[] = { "nan", "NA", "" };

  for (uint32_t seed = 0; seed < N_TABLES; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree char *clean = make_up_table (random);
      const PltStyle style = { .delimiter = delimiters[seed % G_N_ELEMENTS (delimiters)],
                               .flags = g_rand_int (random) & PLT_STYLE_ALL,
                               .missing = missing[seed % G_N_ELEMENTS (missing)] };
      g_autofree char *expected = read_back (clean, (PltStyle){ 0 });
      g_autofree char *rendered = read_back (clean, style);

      ck_assert_msg (!g_str_has_prefix (expected, "a.csv") && g_str_equal (rendered, expected),
                     "seed %u: %.200s, not %.200s", seed, rendered, expected);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (numbers_survive_a_round_trip, 2);
  plt_test_add (numbers_are_rounded_as_strtod_does, 1);
  plt_test_add (any_mix_of_styles_gives_the_clean_table, 1);
}
