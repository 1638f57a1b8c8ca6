/* Everything that a run reads is an input with a checksum. */
#include "run/inputs.h"

#include "queue/queue.h"
#include "run/comparison.h"
#include "support/test.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <hdf5.h>

#define MATRIX "%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n4\n5\n7\n"
#define STEPS "x,y\n0,1\n1,0\n0.5,1\n1,0.5\n"

static void
write_picture (const char *name, uint32_t rgba)
{
  g_autoptr (GdkPixbuf) picture = gdk_pixbuf_new (GDK_COLORSPACE_RGB, false, 8, 8, 8);

  gdk_pixbuf_fill (picture, rgba);
  ck_assert (gdk_pixbuf_save (picture, plt_test_scratch_path (name), "png", NULL, NULL));
}

static PltRun *
fit_folder (void)
{
  g_mkdir (plt_test_scratch_path ("cells"), 0700);
  plt_test_write ("cells/matrix.mtx", MATRIX);
  plt_test_write ("cells/features.tsv", "a\nb\nc\n");
  return plt_test_run (plt_kind_find ("nmf"), PLT_LIST (plt_test_scratch_path ("cells")),
                       PLT_LIST ("rank", "1"));
}

static PltRun *
fit_from_start (void)
{
  return plt_test_run (plt_kind_find ("nmf"), PLT_LIST (plt_test_write ("x.mtx", MATRIX)),
                       PLT_LIST ("rank", "1", "init-w", plt_test_write ("w.csv", "1\n2\n3\n")));
}

static PltRun *
fit_through_link (void)
{
  const hid_t inner = H5Fcreate (plt_test_scratch_path ("in.h5"), 0, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t outer = H5Fcreate (plt_test_scratch_path ("out.h5"), 0, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t space = H5Screate_simple (2, (const hsize_t[]){ 2, 2 }, NULL);
  const hid_t matrix =
      H5Dcreate2 (inner, "X", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);

  H5Dwrite (matrix, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
            (const double[]){ 1, 2, 3, 5 });
  H5Lcreate_external ("in.h5", "X", outer, "X", H5P_DEFAULT, H5P_DEFAULT);
  H5Gclose (H5Gcreate2 (outer, "obs", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  H5Gclose (H5Gcreate2 (outer, "var", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  H5Dclose (matrix);
  H5Sclose (space);
  H5Fclose (inner);
  H5Fclose (outer);
  return plt_test_run (plt_kind_find ("nmf"), PLT_LIST (plt_test_scratch_path ("out.h5")),
                       PLT_LIST ("rank", "1"));
}

static PltRun *
train_on_frames (void)
{
  g_mkdir (plt_test_scratch_path ("film"), 0700);
  write_picture ("film/1.png", 0x101010ff);
  write_picture ("film/2.png", 0x505050ff);
  write_picture ("film/3.png", 0x909090ff);
  write_picture ("film/4.png", 0xd0d0d0ff);
  return plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (plt_test_write ("steps.csv", STEPS)),
                       PLT_LIST ("fast", "3", "slow", "2", "iterations", "2", "frame-iterations",
                                 "1", "frames", plt_test_scratch_path ("film")));
}

static PltRun *
check_chain (const char *name, const char *line_format)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int32_t i = 1; i <= 50; i++)
    g_string_append_printf (text, line_format, i, i * i % 17);
  return plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (plt_test_write (name, text->str)), NULL);
}

static PltRun *
check_coda (void)
{
  plt_test_write ("CODAindex.txt", "mu 1 50\n");
  return check_chain ("CODAchain1.txt", "%d %d\n");
}

static PltRun *
check_getdist (void)
{
  plt_test_write ("fit.paramnames", "mu \\mu\n");
  return check_chain ("fit_1.txt", "1 %d %d\n");
}

static const struct
{
  PltRun *(*run) (void);
  const char *implied[5];
} readers[] = {
  { fit_folder, { "cells/matrix.mtx", "cells/features.tsv" } },
  { fit_from_start, { "w.csv" } },
  { fit_through_link, { "in.h5" } },
  { train_on_frames, { "film/1.png", "film/2.png", "film/3.png", "film/4.png" } },
  { check_coda, { "CODAindex.txt" } },
  { check_getdist, { "fit.paramnames" } },
};

static PltHistory *
open_history (void)
{
  return plt_history_open (plt_test_scratch_path ("history.db"), NULL);
}

START_TEST (what_was_read_is_stored_with_its_checksum)
{
  g_autoptr (PltRun) live = readers[_i].run ();
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltRun) run = plt_history_load (history, 1, NULL);
  g_auto (GStrv) named = plt_record_paths (run->record);
  const uint32_t n_implied = g_strv_length ((GStrv) readers[_i].implied);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  ck_assert_uint_eq (g_strv_length (named), 1);
  ck_assert_uint_eq (run->record->inputs->len, 1 + n_implied);
  for (size_t i = 0; i < n_implied; i++)
    {
      const PltInput *input = &g_array_index (run->record->inputs, PltInput, 1 + i);
      g_autoptr (GFile) file = g_file_new_for_path (input->path);
      g_autoptr (GBytes) contents = g_file_load_bytes (file, NULL, NULL, NULL);
      g_autofree char *sha256 = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, contents);

      ck_assert_str_eq (input->path, plt_test_scratch_path (readers[_i].implied[i]));
      ck_assert_str_eq (input->sha256, sha256);
      ck_assert_uint_eq (input->n_bytes, g_bytes_get_size (contents));
    }
}
END_TEST

START_TEST (the_command_names_only_what_the_user_named)
{
  g_autoptr (PltRun) run = fit_folder ();
  g_autofree char *command = plt_record_command (run->record);

  ck_assert_msg (g_str_has_suffix (command, "/cells --rank 1"), "%s", command);
}
END_TEST

static void
take_last_update (const PltUpdate *update, void *last)
{
  if (plt_status_is_over (update->record->status))
    *(PltUpdate **) last = plt_update_ref ((PltUpdate *) update);
}

/* Returns: (transfer full): why the run was not resumed, or NULL if it was. */
static char *
resume (const PltRun *run)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltUpdate) last = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, take_last_update, &last);

  ck_assert (plt_queue_resume (queue, run->record, run->record->params, NULL));
  while (last == NULL)
    g_main_context_iteration (NULL, true);
  return last->refusal != NULL ? g_strdup (last->refusal->message) : NULL;
}

static const struct
{
  PltRun *(*run) (void);
  const char *name, *contents; /* NULL contents remove the file. */
  const char *refusal;
} changes[] = {
  { fit_folder, "cells/matrix.mtx",
    "%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n4\n5\n8\n", "matrix.mtx has changed" },
  { fit_folder, "cells/features.tsv", "b\na\nc\n", "features.tsv has changed" },
  { fit_folder, "cells/features.tsv", NULL, "features.tsv has left the inputs" },
  { fit_folder, "cells/barcodes.tsv", "A\nC\n", "barcodes.tsv has joined the inputs" },
  { fit_folder, "cells/README", "Not read.\n", NULL },
  { fit_from_start, "w.csv", "3\n2\n1\n", "w.csv has changed" },
  { train_on_frames, "film/3.png", "", "3.png has changed" },
};

START_TEST (a_run_is_resumed_only_from_what_it_read)
{
  g_autoptr (PltRun) run = changes[_i].run ();

  if (changes[_i].contents == NULL)
    g_remove (plt_test_scratch_path (changes[_i].name));
  else if (g_str_has_suffix (changes[_i].name, ".png"))
    write_picture (changes[_i].name, 0xffffffff);
  else
    plt_test_write (changes[_i].name, changes[_i].contents);

  g_autofree char *refusal = resume (run);
  if (changes[_i].refusal != NULL)
    plt_assert_contains (refusal ?: "resumed", changes[_i].refusal);
  else
    ck_assert_pstr_eq (refusal, NULL);
}
END_TEST

static size_t
count_caveats (const PltRun *a, const PltRun *b)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new ();

  g_ptr_array_add (records, a->record);
  g_ptr_array_add (records, b->record);

  g_autoptr (GPtrArray) caveats = plt_comparison_caveats (records);
  return caveats->len;
}

START_TEST (a_changed_folder_is_other_data_but_a_start_is_not)
{
  const PltKind *nmf = plt_kind_find ("nmf");
  g_autoptr (PltRun) first = fit_folder ();
  g_autoptr (PltRun) started =
      plt_test_run (nmf, PLT_LIST (plt_test_scratch_path ("cells")),
                    PLT_LIST ("rank", "1", "init-w", plt_test_write ("w.csv", "1\n2\n3\n")));

  plt_test_write ("cells/features.tsv", "c\nb\na\n");

  g_autoptr (PltRun) second =
      plt_test_run (nmf, PLT_LIST (plt_test_scratch_path ("cells")), PLT_LIST ("rank", "1"));
  ck_assert_uint_eq (count_caveats (first, started), 0);
  ck_assert_uint_eq (count_caveats (first, second), 1);
}
END_TEST

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

START_TEST (a_followed_run_ends_with_the_checksum_of_what_it_last_read)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);
  g_autoptr (GString) text = g_string_new ("x\n");

  ck_assert (plt_params_set (params, "follow", "true", NULL)
             && plt_params_set (params, "burn-in", "0", NULL));
  for (int32_t n_draws = 0; n_draws < 50 * (_i + 1);)
    {
      for (int32_t i = 0; i < 50; i++, n_draws++)
        g_string_append_printf (text, "%d\n", i * i % 17);

      const char *path = plt_test_write ("chain.csv", text->str);
      if (run == NULL)
        run = plt_queue_add (queue, params, PLT_LIST (path), NULL);
      while (!run->record->progress.is_following
             || plt_record_metric (run->record, "draws") != n_draws)
        g_main_context_iteration (NULL, true);
    }
  plt_queue_stop (queue, 1);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);

  g_autoptr (PltRun) stored = plt_history_load (history, 1, NULL);
  g_autofree char *sha256 = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text->str, -1);
  ck_assert_pstr_eq (g_array_index (stored->record->inputs, PltInput, 0).sha256, sha256);
}
END_TEST

static const struct
{
  const char *paths[3], *name;
} namings[] = {
  { { "/a/planck_1.txt", "/a/planck_12.txt.gz" }, "planck" },
  { { "/a/fit2.run1.p", "/a/fit2.run2.p" }, "fit2" },
  { { "/a/chain1.h5", "/a/chain2.h5" }, "chain" },
  { { "/a/planck_1.txt" }, "planck_1.txt" },
  { { "/a/1.csv", "/a/2.csv" }, "1.csv and 1 more" },
  { { "/a/left_1.csv", "/a/right_1.csv" }, "left_1.csv and 1 more" },
};

START_TEST (numbered_files_give_a_run_their_stem)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_autoptr (PltRecord) record = plt_record_new (params, namings[_i].paths);

  ck_assert_str_eq (record->name, namings[_i].name);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_followed_run_ends_with_the_checksum_of_what_it_last_read, 2);
  plt_test_add (what_was_read_is_stored_with_its_checksum, G_N_ELEMENTS (readers));
  plt_test_add (the_command_names_only_what_the_user_named, 1);
  plt_test_add (a_run_is_resumed_only_from_what_it_read, G_N_ELEMENTS (changes));
  plt_test_add (numbered_files_give_a_run_their_stem, G_N_ELEMENTS (namings));
  plt_test_add (a_changed_folder_is_other_data_but_a_start_is_not, 1);
}
