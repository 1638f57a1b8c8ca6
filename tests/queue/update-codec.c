#include "queue/update-codec.h"

#include "device/summing.h"
#include "queue/team.h"
#include "run/run-json.h"

static char *
as_json (const PltRecord *record)
{
  g_autoptr (JsonNode) node = plt_record_to_json (record);

  return plt_json_to_text (node);
}

START_TEST (an_encoded_run_is_decoded_whole)
{
  g_autoptr (PltRun) run = plt_test_run (&summing_kind, PLT_LIST (plt_test_write ("caf\xe9", "5")),
                                         PLT_LIST ("seed", "7"));
  PltMatrix *table = plt_matrix_new (2, PLT_LIST ("a", "b"), "row");

  memcpy (plt_matrix_add_row (table, "first"), (double[]){ 0.1, -3 }, 2 * sizeof (double));
  g_hash_table_insert (run->matrices, g_strdup ("table"), table);
  g_hash_table_insert (run->matrices, g_strdup ("empty"), plt_matrix_new (3, NULL, NULL));
  g_hash_table_insert (run->files, g_strdup ("file"), g_bytes_new ("a\0b", 3));
  g_ptr_array_add (run->record->notices, g_strdup ("A notice."));

  g_autoptr (GBytes) encoded = plt_run_encode (run);
  g_autoptr (PltUpdate) update = plt_update_decode (encoded);
  g_autoptr (PltRun) copy = plt_run_new (update->record);
  plt_run_apply (copy, update);

  g_autofree char *want = as_json (run->record), *got = as_json (copy->record);
  const PltMatrix *copied = plt_run_matrix (copy, "table");
  ck_assert_str_eq (got, want);
  ck_assert (plt_params_is_given (copy->record->params, "seed"));
  ck_assert (!plt_params_is_given (copy->record->params, "threads"));
  ck_assert_str_eq (copied->column_names[1], "b");
  ck_assert_str_eq (plt_matrix_label (copied, 0), "first");
  ck_assert_mem_eq (copied->values, table->values, 2 * sizeof (double));
  ck_assert_uint_eq (plt_run_matrix (copy, "empty")->n_columns, 3);
  ck_assert (g_bytes_equal (plt_run_file (copy, "file"), plt_run_file (run, "file")));
}
END_TEST

void
register_update_codec (void)
{
  plt_test_add (an_encoded_run_is_decoded_whole, 1);
}
