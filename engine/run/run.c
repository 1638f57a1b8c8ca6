#include "run/run.h"

#include "io/bytes/save.h"

PltRun *
plt_run_new (const PltRecord *record)
{
  PltRun *run = g_new0 (PltRun, 1);

  run->record = plt_record_copy (record);
  run->matrices =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) plt_matrix_free);
  run->files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  return run;
}

void
plt_run_free (PltRun *run)
{
  if (run == NULL)
    return;
  plt_record_free (run->record);
  g_hash_table_unref (run->matrices);
  g_hash_table_unref (run->files);
  g_free (run);
}

const PltMatrix *
plt_run_matrix (const PltRun *run, const char *name)
{
  return g_hash_table_lookup (run->matrices, name);
}

GBytes *
plt_run_file (const PltRun *run, const char *name)
{
  return g_hash_table_lookup (run->files, name);
}

bool
plt_run_write_results (const PltRun *run, const char *folder, GError **error)
{
  return plt_make_folder (folder, error) && run->record->kind->write_results (run, folder, error);
}

static void
clear_change (void *data)
{
  PltChange *change = data;

  g_free (change->name);
  plt_matrix_free (change->rows);
  g_clear_pointer (&change->file, g_bytes_unref);
}

PltUpdate *
plt_update_new (void)
{
  PltUpdate *update = g_new0 (PltUpdate, 1);

  update->n_references = 1;
  update->changes = g_array_new (false, false, sizeof (PltChange));
  g_array_set_clear_func (update->changes, clear_change);
  return update;
}

PltUpdate *
plt_update_ref (PltUpdate *update)
{
  g_atomic_int_inc (&update->n_references);
  return update;
}

void
plt_update_unref (PltUpdate *update)
{
  if (!g_atomic_int_dec_and_test (&update->n_references))
    return;
  plt_record_free (update->record);
  g_array_unref (update->changes);
  g_clear_error (&update->refusal);
  g_free (update);
}

static PltChange *
find_or_add_change (PltUpdate *update, const char *name)
{
  for (size_t i = 0; i < update->changes->len; i++)
    if (g_str_equal (g_array_index (update->changes, PltChange, i).name, name))
      return &g_array_index (update->changes, PltChange, i);
  g_array_append_vals (update->changes, &(PltChange){ .name = g_strdup (name) }, 1);
  return &g_array_index (update->changes, PltChange, update->changes->len - 1);
}

/* Takes @matrix, which may be NULL. Results can be large, so rows are copied only to be added to.
 * Returns: (transfer full): the matrix after @change. */
static PltMatrix *
add_rows (PltMatrix *matrix, const PltChange *change)
{
  g_autoptr (PltMatrix) earlier = matrix;

  if (earlier == NULL || change->flags & PLT_ROWS_REPLACE)
    return plt_matrix_share (change->rows);

  PltMatrix *own =
      plt_matrix_is_shared (earlier) ? plt_matrix_copy (earlier) : g_steal_pointer (&earlier);
  plt_matrix_append (own, change->rows);
  return own;
}

static void
absorb_change (PltChange *sum, const PltChange *change)
{
  if (change->rows == NULL)
    {
      g_clear_pointer (&sum->file, g_bytes_unref);
      sum->file = g_bytes_ref (change->file);
      return;
    }
  if (sum->rows == NULL || change->flags & PLT_ROWS_REPLACE)
    sum->flags = change->flags;
  sum->rows = add_rows (sum->rows, change);
}

void
plt_update_absorb (PltUpdate *update, const PltUpdate *later)
{
  plt_record_free (update->record);
  update->record = plt_record_copy (later->record);
  update->starts_afresh |= later->starts_afresh;
  if (later->starts_afresh)
    g_array_set_size (update->changes, 0);
  for (size_t i = 0; i < later->changes->len; i++)
    {
      const PltChange *change = &g_array_index (later->changes, PltChange, i);

      if (!(change->flags & PLT_ROWS_UNSTORED))
        absorb_change (find_or_add_change (update, change->name), change);
    }
}

GArray *
plt_run_borrow_changes (const PltRun *run)
{
  GArray *borrowed = g_array_new (false, false, sizeof (PltChange));
  GHashTableIter each;
  void *name, *value;

  for (g_hash_table_iter_init (&each, run->matrices);
       g_hash_table_iter_next (&each, &name, &value);)
    g_array_append_vals (borrowed, &(PltChange){ .name = name, .rows = value }, 1);
  for (g_hash_table_iter_init (&each, run->files); g_hash_table_iter_next (&each, &name, &value);)
    g_array_append_vals (borrowed, &(PltChange){ .name = name, .file = value }, 1);
  return borrowed;
}

static void
apply_rows (PltRun *run, const PltChange *change)
{
  void *name = NULL, *matrix = NULL;

  g_hash_table_steal_extended (run->matrices, change->name, &name, &matrix);
  g_hash_table_insert (run->matrices, name ?: g_strdup (change->name), add_rows (matrix, change));
}

void
plt_run_apply (PltRun *run, const PltUpdate *update)
{
  plt_record_free (run->record);
  run->record = plt_record_copy (update->record);
  if (update->starts_afresh)
    {
      g_hash_table_remove_all (run->matrices);
      g_hash_table_remove_all (run->files);
    }

  for (size_t i = 0; i < update->changes->len; i++)
    {
      const PltChange *change = &g_array_index (update->changes, PltChange, i);

      if (change->rows != NULL)
        apply_rows (run, change);
      else
        g_hash_table_insert (run->files, g_strdup (change->name), g_bytes_ref (change->file));
    }
}
